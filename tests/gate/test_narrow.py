"""Ignores and `--only`."""

import pytest

from tests.support.acme import BROKEN, HEALTHY, STRAY, found
from tests.support.trees import nslint, nslint_json, project, write

OTHER_STRAY = "tools/x/src/zeta/__init__.py"
ZETA = project("tools/x", {"zeta/__init__.py": "", "zeta/x.py": "x = 1"}) | project("tools/y", {"zeta/y.py": "y = 1"})


def ignoring(path, rule="stray-init"):
    return f"[[ignore-findings]]\nrule = '{rule}'\npath = '{path}'\nreason = 'On its way out.'\n"


def paths(root, *arguments):
    return [path for _, _, path in found(root, *arguments)]


@pytest.mark.parametrize("path", [STRAY, ".\\" + STRAY.replace("/", "\\"), "libs/b/", "libs/*", "**/acme/__init__.py"])
def test_an_ignore_takes_a_file_a_folder_or_a_glob(tmp_path, path):
    assert paths(write(tmp_path, BROKEN | ZETA | {"nslint.toml": ignoring(path)})) == [OTHER_STRAY]


@pytest.mark.parametrize(("path", "rule"), [("__init__.py", "stray-init"), (STRAY, "mixed-styles")])
def test_an_ignore_covers_no_other_path_or_rule(tmp_path, path, rule):
    assert paths(write(tmp_path, BROKEN | {"nslint.toml": ignoring(path, rule)})) == [STRAY, "nslint.toml"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f"{ignoring(STRAY)}# [[ignore-findings]]\n{ignoring('gone')}", 6),
        (
            f"ignore-findings = [\n{{ rule = 'stray-init', path = '{STRAY}', reason = '{{' }},\n"
            "{ rule = 'stray-init', path = 'gone', reason = 'x' },\n]",
            3,
        ),
    ],
)
def test_an_unused_ignore_is_a_warning_at_its_line(tmp_path, text, line):
    [finding] = nslint_json(write(tmp_path, BROKEN | {"nslint.toml": text}), "check")["findings"]
    assert (finding["rule"], finding["severity"], finding["line"]) == ("unused-ignore", "warning", line)


def test_an_ignore_is_not_called_unused_where_that_cannot_be_known(tmp_path):
    environment = '[environments.one]\ninstall = [{ mode = "wheel", path = "libs/a" }]\n'
    write(tmp_path, HEALTHY | {"nslint.toml": ignoring(STRAY) + environment})
    assert paths(tmp_path) == ["nslint.toml"]
    for arguments in (("--ignore", "stray-init"), ("--ignore", "unused-ignore"), ("--env", "one")):
        assert paths(tmp_path, *arguments) == []


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        (["libs/b"], [STRAY]),
        (["./libs/c/"], [STRAY]),
        (["Acme_A"], [STRAY]),
        (["acme-*"], [STRAY]),
        (["tools"], [OTHER_STRAY]),
        (["libs/*", "y"], [STRAY, OTHER_STRAY]),
        (["!libs"], [OTHER_STRAY]),
        (["!libs/b"], [STRAY, OTHER_STRAY]),
        (["!tools/*", "*"], [STRAY]),
    ],
)
def test_only_keeps_a_finding_whose_culprit_or_victim_matches(tmp_path, patterns, expected):
    assert paths(write(tmp_path, BROKEN | ZETA), *(f"--only={pattern}" for pattern in patterns)) == expected


def test_only_decides_the_exit_status_and_refuses_a_pattern_that_matches_nothing(tmp_path):
    write(tmp_path, HEALTHY | ZETA)
    assert nslint(tmp_path, "check", "--only", "libs").returncode == 0
    done = nslint(tmp_path, "check", "--only", "tols/x")
    assert done.returncode == 2
    assert "did you mean 'tools/x'?" in done.stderr
