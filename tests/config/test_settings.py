"""Where settings come from, and what they do to a check."""

import pytest

from tests.support.acme import BROKEN, HEALTHY, STRAY, found, plugin
from tests.support.trees import commit_all, nslint, nslint_json, write

ERROR = [("stray-init", "error", STRAY)]


def effective(root, *arguments, **variables):
    return nslint_json(root, "config", *arguments, **variables)


@pytest.mark.parametrize(
    ("file", "text", "arguments"),
    [
        ("pyproject.toml", '[tool.nslint]\nignore = ["stray-init"]\n', ()),
        ("pyproject.toml", "\ufeff[ tool . 'nslint' ]\r\n\tignore = ['stray-init',]\r\n", ()),
        ("pyproject.toml", 'tool.nslint = { ignore = ["stray-init"] }', ()),
        ("nslint.toml", 'ignore = ["stray-init"]\n', ()),
        ("nslint.toml", '[tool.nslint]\nignore = ["stray-init"]\n', ()),
        ("ci/own.toml", 'ignore = ["stray-init"]\n', ("--config", "ci/own.toml")),
        ("ci/pyproject.toml", '[tool.nslint]\nignore = ["stray-init"]\n', ("--config", "ci/pyproject.toml")),
    ],
)
def test_each_place_and_spelling_of_the_file(tmp_path, file, text, arguments):
    shown = effective(write(tmp_path, {file: text}), *arguments)
    assert shown["settings"]["ignore"] == {"value": ["stray-init"], "layer": "file", "origin": file}


def test_a_flag_beats_a_variable_beats_the_file_beats_the_default(tmp_path):
    def origin(*arguments, **variables):
        return tuple(effective(tmp_path, *arguments, **variables)["settings"]["target-python"].values())

    assert origin()[1:] == ("default", "default")
    write(tmp_path, {"nslint.toml": 'target-python = "3.10"'})
    assert origin(NSLINT_TARGET_PYTHON="", NSLINT_UNHEARD_OF="1") == ("3.10", "file", "nslint.toml")
    assert origin(NSLINT_TARGET_PYTHON="3.12") == ("3.12", "variable", "NSLINT_TARGET_PYTHON")
    assert origin("--target-python", "3.14", NSLINT_TARGET_PYTHON="3.12") == ("3.14", "flag", "--target-python")


def test_config_prints_each_value_with_its_origin(tmp_path):
    write(tmp_path, {"nslint.toml": 'only = ["\\u001b[2J"]\n\n[namespaces."acme.ext"]\nstyle = "native"\n'})
    printed = nslint(tmp_path, "config", NSLINT_STRICT="Yes", NSLINT_EXCLUDE="a, b").stdout
    lines = {" ".join(line.split()) for line in printed.splitlines()}
    assert lines >= {
        'only = ["\\u001b[2J"] # nslint.toml:1',
        'namespaces."acme.ext".style = "native" # nslint.toml:4',
        "strict = true # NSLINT_STRICT",
        'exclude = ["a", "b"] # NSLINT_EXCLUDE',
        'format = "text" # default',
    }


def test_choosing_rules(tmp_path):
    usual = set(effective(tmp_path)["rules"])
    assert "missing-init" not in usual
    write(tmp_path, {"nslint.toml": 'extend-select = ["missing-init"]\nignore = ["stray-init"]'})
    assert set(effective(tmp_path)["rules"]) == usual - {"stray-init"} | {"missing-init"}
    assert effective(tmp_path, "--select", "stray-init,undetermined")["rules"] == ["stray-init", "undetermined"]


def test_severity_and_strict_decide_the_exit_status(tmp_path):
    write(tmp_path, BROKEN | {"nslint.toml": 'severity.stray-init = "warning"'})
    assert found(tmp_path) == [("stray-init", "warning", STRAY)]
    assert nslint(tmp_path, "check").returncode == 0
    assert nslint(tmp_path, "check", NSLINT_STRICT="1").returncode == 1


def test_the_format_may_be_set_in_the_file(tmp_path):
    write(tmp_path, BROKEN | {"nslint.toml": 'format = "github"'})
    assert nslint(tmp_path, "check").stdout.startswith("::error ")
    assert found(tmp_path) == ERROR
    assert nslint(tmp_path, "list").returncode == nslint(tmp_path, "config").returncode == 0


def test_a_file_that_git_ignores_is_read_except_for_a_commit(tmp_path):
    commit_all(write(tmp_path, BROKEN | {".gitignore": "nslint.toml", "nslint.toml": 'ignore = ["stray-init"]'}))
    assert found(tmp_path) == []
    assert found(tmp_path, "--staged") == ERROR


def test_exclude_and_include(tmp_path):
    stray = "examples/d/src/acme/__init__.py"
    write(tmp_path, BROKEN | plugin("d", "examples/d") | {stray: "", "nslint.toml": 'exclude = ["libs/b"]'})
    assert found(tmp_path) == []
    assert found(tmp_path, "--include", "examples") == [("stray-init", "error", stray)]


def test_stated_packages_settle_an_undetermined_distribution(tmp_path):
    setup = "from setuptools import setup\nfrom tools import discover\nsetup(name='d', packages=discover())\n"
    write(tmp_path, HEALTHY | {"d/setup.py": setup, "d/lib/acme/__init__.py": "", "d/lib/acme/d.py": "x = 1\n"})
    assert ("undetermined", "warning", "d/setup.py") in found(tmp_path)
    write(tmp_path, {"nslint.toml": '[distributions."./d/"]\npackages = ["acme"]\nroot = "lib/"'})
    assert found(tmp_path) == [("stray-init", "error", "d/lib/acme/__init__.py")]


def test_a_named_environment_is_checked_as_it_is_installed(tmp_path):
    text = "".join(
        f'[environments.{mode}]\ninstall = [{{ mode = "{mode}", path = "libs/*" }}]\n' for mode in ("wheel", "editable")
    )
    write(tmp_path, BROKEN | {"nslint.toml": text})
    assert found(tmp_path, "--env", "editable") == ERROR
    assert nslint(tmp_path, "check", "--env", "wheel").returncode == 0


def test_a_broken_project_file_that_does_not_mention_nslint_is_a_finding_among_the_others(tmp_path):
    write(tmp_path, BROKEN | {"pyproject.toml": "[project\n"})
    assert found(tmp_path) == [("does-not-build", "error", "pyproject.toml"), *ERROR]
