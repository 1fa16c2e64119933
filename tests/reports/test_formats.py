"""The formats that programs read, and Markdown."""

import json
import os

import pytest

from nslint.reports import FORMATS
from tests.reports.support import (
    CODE,
    STRAY,
    healthy_repository,
    stray_at_every_level,
    stray_repository,
    with_unjudged_import,
)
from tests.support.trees import commit_all, nslint, nslint_json, project, write


def check(root, format, *arguments, **variables):
    return nslint(root, "check", "--format", format, *arguments, **variables).stdout


def test_json_has_the_fixed_keys_and_the_evidence(tmp_path):
    document = nslint_json(write(tmp_path, stray_repository()), "check")
    (finding,) = document["findings"]
    (claim,) = finding["hidden"]

    expected = {"rule": "stray-init", "severity": "error", "path": STRAY, "line": 1, "skipped": []}
    assert finding.items() >= (expected | {"level": "acme", "distribution": "a", "hidden_count": 1}).items()
    assert (claim["module"], claim["distribution"], claim["source"]) == ("acme.v0", "v0", "v0/src/acme/v0/__init__.py")
    assert claim["install"] == [["editable", "a"], ["editable", "v0"]]
    assert document["checked"] == 2


def test_concise_has_a_line_for_each_finding(tmp_path):
    *lines, summary = check(write(tmp_path, stray_at_every_level(6)), "concise").splitlines()

    starts = [f"a{number}/src/acme/level{number}/__init__.py:1: error[stray-init]" for number in range(6)]
    assert [line.partition("]")[0] + "]" for line in lines] == starts
    assert summary.startswith("Found 6 errors")


def test_github_escapes_properties_and_messages(tmp_path):
    annotation = check(write(tmp_path, stray_repository(folder="50%, a")), "github").splitlines()[0]

    place = "file=50%25%2C a/src/acme/__init__.py,line=1,title=nslint (stray-init)"
    assert annotation.startswith(f"::error {place}::50%25, a/src/acme/__init__.py: ")
    assert "%0AHidden: acme.v0%0AFix: " in annotation


def test_github_shows_every_kind_of_error_among_the_first_ten(tmp_path):
    collision = project("y", {"zeta.py": "Y = 1\n" + CODE}) | project("z", {"zeta.py": "Z = 2\n" + CODE}, ["y"])
    lines = check(write(tmp_path, stray_at_every_level(12) | collision), "github").splitlines()

    assert any("zeta.py" in line for line in lines[:10])


def test_sarif_has_what_github_requires(tmp_path):
    log = json.loads(check(write(tmp_path, stray_repository(folder="a b#é")), "sarif"))
    (run,) = log["runs"]
    (result,) = run["results"]
    rules = run["tool"]["driver"]["rules"]

    assert (log["version"], run["tool"]["driver"]["name"]) == ("2.1.0", "nslint")
    assert log["$schema"].endswith("sarif-schema-2.1.0.json")
    assert run["columnKind"] == "unicodeCodePoints"
    for rule in rules:
        assert rule["id"] and rule["help"]["text"]
        assert all(0 < len(rule[key]["text"]) <= 1024 for key in ("shortDescription", "fullDescription"))
    assert rules[result["ruleIndex"]]["id"] == result["ruleId"] == "stray-init"
    assert result["level"] == "error"
    assert "acme.v0" in result["message"]["text"]
    assert list(result["partialFingerprints"]) == ["nslintFinding/v1"]  # GitHub's uploader adds its own
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b%23%C3%A9/src/acme/__init__.py"},
        "region": {"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 1},
    }


def test_gitlab_fingerprints_are_unique_and_outlive_new_victims(tmp_path):
    before = json.loads(check(write(tmp_path, stray_at_every_level(3)), "gitlab"))
    after = json.loads(check(write(tmp_path, project("c", {"acme/level0/c.py": CODE})), "gitlab"))

    assert len({entry["fingerprint"] for entry in before}) == 3
    assert [entry["fingerprint"] for entry in before] == [entry["fingerprint"] for entry in after]
    assert before[0]["description"] != after[0]["description"]
    assert (before[0]["check_name"], before[0]["severity"]) == ("stray-init", "major")
    assert before[0]["location"] == {"path": "a0/src/acme/level0/__init__.py", "lines": {"begin": 1}}


@pytest.mark.parametrize(("format", "before"), [("github", "file="), ("sarif", '"uri": "'), ("gitlab", '"path": "')])
def test_code_hosts_get_paths_from_the_top_of_the_checkout(tmp_path, format, before):
    write(tmp_path / "python", stray_repository())
    commit_all(tmp_path)

    assert f"{before}python/{STRAY}" in check(tmp_path / "python", format)
    assert f"{before}python/{STRAY}" in check(tmp_path, format, "python")


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_code_hosts_get_the_target_of_a_link(tmp_path):
    write(tmp_path, stray_repository())
    (tmp_path / STRAY).rename(tmp_path / "a/real.py")
    (tmp_path / STRAY).symlink_to("../../real.py")

    assert [entry["location"]["path"] for entry in json.loads(check(tmp_path, "gitlab"))] == ["a/real.py"]


def test_markdown_has_the_finding_and_its_reproduction(tmp_path):
    page = check(write(tmp_path, stray_repository()), "markdown")

    assert f"\n`{STRAY}` (stray-init)\n" in page
    assert "- **Hidden:** `acme.v0`\n" in page
    assert '```sh\npip install --no-deps -e ./a -e ./v0\npython -I -c "import acme.v0"\n```' in page


@pytest.mark.parametrize("format", FORMATS)
def test_output_does_not_depend_on_the_hash_seed(tmp_path, format):
    write(tmp_path, stray_at_every_level(6))

    assert check(tmp_path, format, PYTHONHASHSEED="1") == check(tmp_path, format, PYTHONHASHSEED="2") != ""


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_has_something_to_say_of_a_clean_run(tmp_path, format):
    done = nslint(write(tmp_path, healthy_repository()), "check", "--format", format)

    assert done.returncode == 0
    assert done.stdout.endswith("\n")


@pytest.mark.parametrize("format", ["text", "concise", "github", "markdown", "sarif"])
def test_imports_that_could_not_be_judged_are_counted_and_listed_on_request(tmp_path, format):
    root = write(tmp_path, with_unjudged_import())
    plain, verbose = (nslint(root, "check", "--format", format, *flags).stdout for flags in ((), ("--verbose",)))

    assert "1 import could not be judged" in plain and "acme.lazy.RATE" not in plain
    assert ("acme.lazy.RATE" in verbose) == (format != "sarif")
