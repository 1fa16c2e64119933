"""`--since` names the modules that a wheel has lost."""

import pytest

from tests.support.real import build, python_files
from tests.support.trees import commit_all, git, nslint_json, pyproject, write

SOURCES = dict.fromkeys(["tax/src/tax/__init__.py", "tax/src/rates/__init__.py", "tax/src/rates/france.py"], "x = 1\n")
SETTINGS = "tax/pyproject.toml"


def excluding(*patterns):
    return pyproject(
        "tax", "setuptools", tail=f"[tool.setuptools.packages.find]\nwhere = ['src']\nexclude = {list(patterns)}"
    )


def committed(root, files):
    return commit_all(write(root, SOURCES | {SETTINGS: excluding()} | files))


def lost(root, *arguments):
    findings = nslint_json(root, "check", "--since", "HEAD", *arguments)["findings"]
    return [(finding["severity"], finding["message"]) for finding in findings if finding["rule"] == "lost-module"]


def test_a_change_of_backend_that_drops_a_package_is_an_error(tmp_path):
    root = write(committed(tmp_path / "root", {}), {SETTINGS: pyproject("tax")})
    assert python_files(build(root / "tax", tmp_path / "dist")) == {"tax/__init__.py"}
    assert lost(root) == [("error", "the wheel has lost 2 modules since HEAD: rates")]
    assert lost(root, "--ignore", "lost-module") == []
    git(root, "mv", "tax", "moved")
    assert len(lost(root)) == 1


def test_an_exclusion_is_a_warning_that_an_ignore_covers(tmp_path):
    write(committed(tmp_path, {}), {SETTINGS: excluding("rates")})
    assert [severity for severity, _ in lost(tmp_path)] == ["warning"]
    write(tmp_path, {"nslint.toml": "[[ignore-findings]]\nrule = 'lost-module'\npath = 'tax'\nreason = 'Meant.'\n"})
    assert lost(tmp_path) == []
    assert nslint_json(tmp_path, "check")["findings"] == []


@pytest.mark.parametrize("change", ["deleted", "moved to a sibling", "tests excluded", "collision mended"])
def test_these_are_no_loss(tmp_path, change):
    sibling = {"other/pyproject.toml": pyproject("other", "setuptools", ["tax"]), "other/src/other.py": "x = 1\n"}
    if change == "collision mended":
        sibling |= {"other/src/rates/__init__.py": "y = 2\n", "other/src/rates/france.py": "y = 2\n"}
    committed(tmp_path, sibling | {"tax/src/tests/helpers.py": "x = 1\n"})
    if change == "deleted":
        git(tmp_path, "rm", "-r", "tax/src/rates")
    else:
        write(tmp_path, {SETTINGS: excluding("tests" if change == "tests excluded" else "rates")})
    if change == "moved to a sibling":
        write(tmp_path, {path.replace("tax/", "other/"): text for path, text in SOURCES.items() if "rates" in path})
    assert lost(tmp_path) == []
