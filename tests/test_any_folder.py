"""`check` in a member, or given some folders and files: the whole repository takes part, and that part is reported."""

import json
import tempfile
import zipfile
from pathlib import Path

import pytest

import nslint as api
from nslint.cli import main
from tests.support.acme import BROKEN, HEALTHY, STRAY, plugin
from tests.support.real import build, python_files
from tests.support.trees import commit_all, git, nslint, nslint_json, project, write

OWN_STRAY = ("stray-init", "error", "src/acme/__init__.py")
SIBLINGS_STRAY = ("stray-init", "error", "../b/src/acme/__init__.py")
# A second family, with a fault that does not concern the first.
SHOP = (
    project("shop/cart", {"shop/cart/__init__.py": "", "shop/__init__.py": ""}, name="shop-cart")
    | project("shop/till", {"shop/till/__init__.py": ""}, name="shop-till")
    | project("shop/stock", {"shop/stock/__init__.py": ""}, name="shop-stock")
)
SHOP_STRAY = "shop/cart/src/shop/__init__.py"


def found(folder, *arguments, **variables):
    """(rule, severity, path) of each finding. The command runs in this process, since there are many runs."""
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory() as scratch:
        patch.chdir(folder)
        for name, value in variables.items():
            patch.setenv(name, value)
        output = Path(scratch, "report.json")
        assert main(["check", *arguments, "--format", "json", "--output", str(output)]) in (0, 1)
        findings = json.loads(output.read_text())["findings"]
    return [(finding["rule"], finding["severity"], finding["path"]) for finding in findings]


@pytest.fixture
def root(tmp_path):
    return commit_all(write(tmp_path, BROKEN | SHOP | {"docs/index.md": ""}))


def test_the_culprits_folder_gets_its_finding_with_paths_from_there(root):
    report = nslint_json(root / "libs/b", "check")
    (finding,) = report["findings"]
    assert (finding["path"], finding["distribution"], report["checked"]) == ("src/acme/__init__.py", ".", 6)
    victims = [(claim["distribution"], claim["source"]) for claim in finding["hidden"]]
    assert victims == [("../a", "../a/src/acme/a/__init__.py"), ("../c", "../c/src/acme/c/__init__.py")]
    assert sorted(folder for _, folder in finding["hidden"][0]["install"]) == [".", "../a"]
    assert "at ../.. were read" in report["notes"][0]
    assert "Not shown: 1 finding" in report["notes"][0]


@pytest.mark.parametrize(
    ("folder", "arguments", "expected"),
    [
        ("libs/a", [], [SIBLINGS_STRAY]),
        (".", ["libs/b"], [OWN_STRAY]),
        ("shop", ["../libs/b"], [OWN_STRAY]),
        ("libs/b/src/acme", [], [("stray-init", "error", "__init__.py")]),
        ("libs", [], [("stray-init", "error", "b/src/acme/__init__.py")]),
        (".", [STRAY], [("stray-init", "error", STRAY)]),
        ("libs/b", ["pyproject.toml", "src/acme/b/__init__.py"], [OWN_STRAY]),
        (".", ["libs/b", "shop/till"], [("stray-init", "error", STRAY), ("stray-init", "error", SHOP_STRAY)]),
        (".", ["shop/*/pyproject.toml"], [("stray-init", "error", SHOP_STRAY)]),
        (".", ["docs/index.md"], []),
        ("docs", [], [("stray-init", "error", f"../{STRAY}"), ("stray-init", "error", f"../{SHOP_STRAY}")]),
        ("libs/b", ["--isolated"], []),
        ("libs/b", ["--no-git"], [OWN_STRAY]),
        ("libs", ["--exclude", "./b"], []),
        ("libs", ["--only", "./a"], [("stray-init", "error", "b/src/acme/__init__.py")]),
    ],
)
def test_what_concerns_a_path(root, folder, arguments, expected):
    assert found(root / folder, *arguments) == expected


def test_a_named_folder_without_a_distribution_is_refused(root):
    done = nslint(root, "check", "docs")
    assert (done.returncode, "no distribution found" in done.stderr) == (2, True)


def test_a_healthy_member_passes_and_does_not_vouch_for_the_others(tmp_path):
    done = nslint(commit_all(write(tmp_path, HEALTHY | SHOP)) / "libs/a", "check")
    assert done.returncode == 0
    assert done.stdout.endswith("No problems found in 1 of 6 distributions.\n")


@pytest.mark.parametrize(
    "mark", [{"nslint.toml": ""}, {"pyproject.toml": '[tool.uv.workspace]\nmembers = ["libs/*"]\n'}], ids=str
)
def test_the_root_is_found_without_git(tmp_path, mark):
    assert found(write(tmp_path, BROKEN | mark) / "libs/b") == [OWN_STRAY]


def test_the_roots_configuration_applies_with_paths_from_the_root(root):
    write(
        root, {"nslint.toml": f'ignore-findings = [{{ rule = "stray-init", path = "{STRAY}", reason = "Known." }}]\n'}
    )
    assert found(root / "libs/b") == found(root / "libs/b", "--config", "../../nslint.toml") == []
    assert "nslint.toml" in nslint(root / "libs/b", "config").stdout
    write(root, {"nslint.toml": "strict = 3\n"})
    assert "../../nslint.toml:1: " in nslint(root / "libs/b", "check").stderr


@pytest.mark.parametrize("own", ["libs/nslint.toml", "libs/pyproject.toml"])
def test_a_folder_with_its_own_configuration_is_its_own_root(root, own):
    write(root, {own: "[tool.nslint]\n"})
    assert [nslint_json(root / folder, "check")["checked"] for folder in ("libs", "libs/b")] == [3, 3]


@pytest.mark.parametrize("folder", ["examples/demo", "ignored"])
def test_what_the_root_leaves_out_is_checked_alone(root, folder):
    write(root / folder, BROKEN)
    write(root, {".gitignore": "ignored/\n"})
    report = nslint_json(root, "check", folder)
    assert ([finding["path"] for finding in report["findings"]], report["checked"]) == ([STRAY], 3)
    assert nslint_json(root / folder / "libs/b", "check")["checked"] == 1


def test_a_checkout_of_dotfiles_is_no_root(tmp_path):
    home = commit_all(write(tmp_path, BROKEN))
    assert found(home / "libs/b", HOME=str(home), USERPROFILE=str(home)) == []


def test_a_members_own_requirements_file_names_an_environment(root):
    write(root, {"libs/a/requirements.txt": "-e .\n-e ../b\n"})
    assert found(root / "libs/a", "--env", "requirements.txt") == [SIBLINGS_STRAY]


@pytest.mark.parametrize("format", ["text", "concise", "markdown", "html"])
def test_formats_for_people_give_paths_from_the_checked_folder(root, format):
    output = nslint(root / "libs/a", "check", "--format", format).stdout
    assert "../b/src/acme/__init__.py" in output
    assert SHOP_STRAY not in output


@pytest.mark.parametrize("format", ["github", "sarif", "gitlab"])
def test_formats_for_code_hosts_give_paths_from_the_top(root, format):
    output = nslint(root / "libs/a", "check", "--format", format).stdout
    assert (STRAY in output, "../b" in output, SHOP_STRAY in output) == (True, False, False)


def test_a_fix_changes_only_the_checked_folder(root):
    assert not nslint_json(root / "libs/a", "check")["findings"][0]["fixable"]
    assert nslint(root / "libs/a", "check", "--fix").returncode == 1
    assert git(root, "status", "--short").stdout == ""
    assert nslint(root / "libs/b", "check", "--fix").returncode == 0
    assert git(root, "status", "--short").stdout == f" D {STRAY}\n"


def test_the_patch_of_a_member_applies_there(root):
    nslint(root / "libs/b", "check", "--diff", "--output", root / ".git/fix.patch")
    git(root / "libs/b", "apply", root / ".git/fix.patch")
    assert git(root, "status", "--short").stdout == f" D {STRAY}\n"


def test_since_and_staged_compare_the_whole_repository(tmp_path):
    root = write(commit_all(write(tmp_path, HEALTHY)), {STRAY: ""})
    assert found(root / "libs/a", "--staged") == []
    assert found(root / "libs/a", "--since", "HEAD") == [SIBLINGS_STRAY]
    git(root, "add", "-A")
    assert found(root / "libs/a", "--staged") == [SIBLINGS_STRAY]
    assert found(commit_all(root) / "libs/a", "--since", "HEAD") == []


def test_a_member_updates_only_its_share_of_the_roots_baseline(root):
    write(root, {"nslint.toml": 'baseline = "known.json"\n'})
    nslint(root / "libs/b", "check", "--update-baseline")
    assert found(root) == [("stray-init", "error", SHOP_STRAY)]
    nslint(root / "shop/cart", "check", "--update-baseline")
    assert found(root) == found(root / "libs/b") == []


def test_a_flags_baseline_has_paths_from_the_folder_that_it_was_written_for(root):
    nslint(root, "check", "libs", "--isolated", "--baseline", "libs.json", "--update-baseline")
    nslint(root, "check", "libs", "--baseline", "again.json", "--update-baseline")
    assert (root / "again.json").read_text() == (root / "libs.json").read_text()
    assert found(root, "libs", "--baseline", "libs.json") == []
    nslint(root, "check", "--baseline", "all.json", "--update-baseline")
    assert found(root / "libs/b", "--baseline", "../../all.json") == []
    nslint(root / "libs/b", "check", "--baseline", "../../all.json", "--update-baseline")
    assert found(root, "--baseline", "all.json") == []


def test_the_api_checks_a_member_as_the_command_does(root):
    (finding,) = api.check(root / "libs/a").findings
    assert (finding.path, finding.distribution) == ("../b/src/acme/__init__.py", "../b")
    assert {folder for _, folder in finding.hidden[0].install} == {".", "../b"}
    assert api.check(root / "libs/a", isolated=True).findings == ()


def write_wheel(folder, name, files):
    folder.mkdir(exist_ok=True)
    about = {"METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n", "WHEEL": "Wheel-Version: 1.0\n"}
    about["RECORD"] = "".join(f"{path},,\n" for path in files)
    with zipfile.ZipFile(folder / f"{name}-1-py3-none-any.whl", "w") as wheel:
        for path, text in (files | {f"{name}-1.dist-info/{key}": text for key, text in about.items()}).items():
            wheel.writestr(path, text)


@pytest.mark.parametrize(("folder", "given"), [(".", "dist"), (".", "dist/*"), (".", "**/*.whl"), ("dist", ".")])
def test_a_folder_or_pattern_of_archives(tmp_path, folder, given):
    write(tmp_path, HEALTHY | {"dist/SHA256SUMS": ""})
    write_wheel(tmp_path / "dist", "one", {"acme/one.py": ""})
    write_wheel(tmp_path / "dist", "two", {"acme/two.py": ""})
    assert nslint_json(tmp_path / folder, "check", given)["checked"] == 2


def test_an_added_archive_keeps_its_path_and_is_reported(root):
    write_wheel(root / "shop/till/upstream", "other", {"shop/till/__init__.py": "x = 1\n"})
    report = json.dumps(nslint_json(root / "shop/till", "check", "--with", "upstream/*.whl"))
    assert "upstream/other-1-py3-none-any.whl" in report
    assert "../upstream" not in report


def test_a_repository_with_a_wheel_lying_about_is_still_a_repository(tmp_path):
    write_wheel(write(tmp_path, HEALTHY | plugin("d")), "vendored", {"vendored.py": ""})
    assert nslint_json(tmp_path, "check")["checked"] == 4


def test_a_pattern_that_matches_nothing_is_refused(tmp_path):
    done = nslint(write(tmp_path, HEALTHY), "check", "dist/*")
    assert (done.returncode, "no file or folder matches" in done.stderr) == (2, True)


def test_samples_among_the_paths_are_never_passed_in_silence(root):
    write(root, plugin("x", "examples/x") | plugin("y", "examples/y"))
    assert nslint(root, "check", "examples/x", "examples/y").returncode == 2
    assert "leaves out examples/x" in nslint_json(root, "check", "examples/x", "shop/till")["notes"][-1]


def test_an_application_gets_the_findings_that_break_its_environment(root):
    sources = "".join(f'acme-{name} = {{ path = "../libs/{name}", editable = true }}\n' for name in "ab")
    settings = '[project]\nname = "web"\nversion = "1"\ndependencies = ["acme-a", "acme-b"]\n'
    write(root, {"web/pyproject.toml": f"{settings}[tool.uv.sources]\n{sources}"})
    assert found(root / "web") == [("stray-init", "error", f"../{STRAY}")]


def test_other_commands_say_that_they_read_only_the_member(root):
    assert "run this in ../.." in nslint(root / "libs/b", "tree").stderr.replace("\\", "/")
    assert nslint(root, "tree").stderr == nslint(root / "libs/b", "check").stderr == ""


@pytest.mark.parametrize("flags", [(), ("--staged",)])
def test_hatchling_reads_a_gitignore_above_a_root_with_its_own_configuration(tmp_path, flags):
    files = project("python/tax", {"tax/__init__.py": "import tax.lib\n", "tax/lib/__init__.py": "RATE = 1\n"})
    commit_all(write(tmp_path, files | {"python/nslint.toml": ""}))
    write(tmp_path, {".gitignore": "lib/\n"})

    assert python_files(build(tmp_path / "python/tax", tmp_path / "dist")) == {"tax/__init__.py"}
    [finding] = nslint_json(tmp_path / "python", "check", *flags)["findings"]
    assert finding["message"] == "the wheel lacks tax.lib"


def test_sentences_name_files_from_the_checked_folder(tmp_path):
    core = project("libs/core", {"acme/core/__init__.py": ""})
    sources = {
        "acme/web/__init__.py": "from acme.web.views import absent\n",
        "acme/web/views.py": "",
        "acme/web/fast.py": "import acme.web._speedups\n",
        "acme/web/_speedups.pyi": "",
        "acme/web/shop.py": "import acme.core\n",
    }
    root = commit_all(write(tmp_path, core | project("libs/web", sources)))
    report = nslint_json(root / "libs/web", "check")
    remedies = {finding["rule"]: finding["fix"] for finding in report["findings"]}
    assert remedies["missing-name"].endswith("define absent in src/acme/web/views.py")
    assert remedies["undeclared-sibling"].endswith("to project.dependencies in pyproject.toml")
    assert [entry["reason"] for entry in report["unjudged"]] == ["it may be generated from src/acme/web/_speedups.pyi"]
