"""Which finding comes first, how a code host knows it again, and what the last line says of those not shown."""

import json

import pytest

from tests.reports.support import CODE, with_undeclared_imports
from tests.support.trees import commit_all, nslint, project, write


@pytest.mark.parametrize("format", ["text", "concise", "markdown", "github"])
def test_the_most_harmful_finding_comes_first(tmp_path, format):
    output = nslint(write(tmp_path, with_undeclared_imports("first")), "check", "--format", format).stdout

    assert output.index("stray-init") < output.index("undeclared-sibling")


@pytest.mark.parametrize(
    ("flags", "last_line"),
    [
        (("--baseline", "known.json"), "Left out: 2 findings that known.json already has. Nothing else was found in"),
        (("--since", "HEAD"), "Left out: 2 findings that HEAD already has. Nothing else was found in"),
        (("--only", "store"), "Left out: 1 finding outside --only. Found 1 error in"),
        (("--config", "ignores.toml"), "Left out: 1 finding that the configuration ignores. Found 1 error in"),
    ],
)
def test_the_last_line_says_what_was_left_out(tmp_path, flags, last_line):
    ignores = {"ignores.toml": 'ignore-findings = [{ rule = "stray-init", path = "stray", reason = "Known." }]'}
    root = commit_all(write(tmp_path, with_undeclared_imports("first") | ignores))
    nslint(root, "check", "--baseline", "known.json", "--update-baseline")

    assert nslint(root, "check", *flags).stdout.splitlines()[-1].startswith(last_line)


def fingerprints(root, *flags):
    entries = json.loads(nslint(root, "check", "--format", "gitlab", *flags).stdout)
    return {entry["description"]: entry["fingerprint"] for entry in entries}


def test_a_new_finding_takes_no_fingerprint_from_an_old_one(tmp_path):
    before = fingerprints(write(tmp_path, with_undeclared_imports("first")))
    after = fingerprints(write(tmp_path, with_undeclared_imports("second", "first")))

    assert before.items() < after.items()


def test_only_keeps_the_fingerprint_of_a_finding_that_it_narrows(tmp_path):
    files = project("a", {"acme/shared.py": CODE}) | project("b", {"acme/shared.py": CODE + "x = 1"})
    root = write(tmp_path, files)

    assert len(fingerprints(root)) == 1
    assert fingerprints(root, "--only", "b") == fingerprints(root)
