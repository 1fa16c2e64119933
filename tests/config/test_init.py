"""`nslint init`."""

import pytest
import tomli

from tests.support.acme import BROKEN, HEALTHY, STRAY, found, plugin
from tests.support.trees import EXTEND_PATH, commit_all, nslint, project, write

NATIVE = {"extend-select": ["missing-init"], "top-level-names": ["acme"], "namespaces": {"acme": {"style": "native"}}}


def init(root, file="nslint.toml"):
    done = nslint(root, "init")
    assert done.returncode == 0, done.stderr
    values = tomli.loads((root / file).read_text(encoding="utf-8-sig"))
    return values["tool"]["nslint"] if "tool" in values else values


def test_the_majority_sets_the_style_and_a_second_run_changes_nothing(tmp_path):
    assert init(write(tmp_path, BROKEN)) == NATIVE
    assert found(tmp_path) == [("stray-init", "error", STRAY)]
    before = (tmp_path / "nslint.toml").read_bytes()
    assert "Nothing to add" in nslint(tmp_path, "init").stdout
    assert (tmp_path / "nslint.toml").read_bytes() == before


@pytest.mark.parametrize("header", ["# Licence\n", '"""Say \\\\ and \'\'\'."""\n\n', "\n# coding: latin-1\n"])
def test_the_usual_stub_becomes_the_template(tmp_path, header):
    stubs = {"a": EXTEND_PATH, "b": header + EXTEND_PATH, "c": header + EXTEND_PATH}
    write(tmp_path, HEALTHY | {f"libs/{name}/src/acme/__init__.py": stub for name, stub in stubs.items()})
    declared = {"style": "pkgutil", "stub-shipped": True, "template": header + EXTEND_PATH}
    assert init(tmp_path)["namespaces"] == {"acme": declared}
    (tmp_path / "libs/a/src/acme/__init__.py").unlink()
    assert [rule for rule, _, _ in found(tmp_path)] == ["namespace-style"]


def test_a_host_is_named_and_is_no_departure(tmp_path):
    files = project("core", {"acme/__init__.py": EXTEND_PATH + "def run(): ...\n", "acme/core.py": ""}, name="acme")
    for name in "ab":
        files |= project(name, {f"acme/{name}.py": "x = 1\n"}, requires=["acme"])
    before = found(write(tmp_path, files))
    assert init(tmp_path)["namespaces"] == {"acme": {"style": "native", "host": "acme"}}
    assert found(tmp_path) == before


def test_a_stray_top_level_name_is_not_made_the_rule(tmp_path):
    write(
        tmp_path, HEALTHY | {f"libs/{name}/src/{top}/{name}.py": "x = 1" for name in "ab" for top in ("docs", "tests")}
    )
    assert init(tmp_path) == NATIVE


def test_missing_init_only_warns_while_a_few_fail(tmp_path):
    for name in "defghij":
        write(tmp_path, plugin(name))
    init(write(tmp_path, HEALTHY | {"libs/a/src/acme/a/sub/x.py": ""}))
    assert found(tmp_path) == [("missing-init", "warning", "libs/a/src/acme/a/sub/__init__.py")]


def test_missing_init_stays_off_where_many_would_fail(tmp_path):
    assert "extend-select" not in init(write(tmp_path, HEALTHY | {"libs/a/src/acme/a/sub/x.py": ""}))


@pytest.mark.parametrize(
    "before",
    [
        "# ours\n[tool.ruff]\nx = nan  # odd\n\n# about the next\n[dependency-groups]\ndev = []",
        "\ufeff[tool.ruff]\r\nx = '''\r\na\r\n'''\r\n",
        "[tool.ruff]\r\nx = 1\n",
        "[tool.nslint]\n# why\nstrict = false  # for now\n\n[tool.ruff]\nx = 1\n",
        "[tool.nslint.environments]\n[tool.ruff]\nx = 1\n[tool.nslint.distributions]\n",
    ],
)
def test_every_line_of_the_project_file_survives(tmp_path, before):
    written = init(write(tmp_path, HEALTHY | {"pyproject.toml": before}), "pyproject.toml")
    assert written.items() >= NATIVE.items()
    after = (tmp_path / "pyproject.toml").read_bytes().decode()
    remaining = iter(after.splitlines(keepends=True))
    assert all(any(line.startswith(old) for line in remaining) for old in before.splitlines(keepends=True))
    if before.count("\r\n") == before.count("\n"):
        assert after.count("\r\n") == after.count("\n")


def test_an_inline_table_is_extended(tmp_path):
    write(tmp_path, HEALTHY | {"pyproject.toml": "[tool]\nnslint = { strict = true }\n"})
    assert init(tmp_path, "pyproject.toml") == NATIVE | {"strict": True}


def test_a_file_that_cannot_take_the_settings_is_left_alone(tmp_path):
    text = "[tool]\nnslint.strict = false\n"
    done = nslint(write(tmp_path, HEALTHY | {"pyproject.toml": text}), "init")
    assert done.returncode == 2
    assert '[tool.nslint.namespaces.acme]\nstyle = "native"' in done.stderr
    assert (tmp_path / "pyproject.toml").read_text() == text


def test_another_configuration_file_is_found_from_the_working_directory(tmp_path):
    write(tmp_path / "root", HEALTHY | {"ci/own.toml": ""})
    assert nslint(tmp_path, "init", "root", "--config", "root/ci/own.toml").returncode == 0
    assert tomli.loads((tmp_path / "root/ci/own.toml").read_text()) == NATIVE


def test_existing_settings_are_kept(tmp_path):
    text = 'ignore = ["missing-init"]\n\n[namespaces.acme]\nstyle = "pkgutil"\n'
    assert init(write(tmp_path, HEALTHY | {"nslint.toml": text})) == tomli.loads(text) | {"top-level-names": ["acme"]}


def test_a_helper_that_slipped_in_is_not_allowed_and_init_says_that_the_check_fails(tmp_path):
    accidents = {"libs/c/src/tests/test_c.py": "x = 1", "libs/c/src/utils/__init__.py": "x = 1"}
    meant = project("tool", {"tool.py": "x = 1", "_speedups.py": "x = 1"}) | project("pillow", {"PIL.py": "x = 1"})
    write(tmp_path, HEALTHY | accidents | meant)
    assert nslint(tmp_path, "check").returncode == 0
    assert "`nslint check` fails, with 1 new finding (1 of stray-top-level)" in nslint(tmp_path, "init").stdout
    assert init(tmp_path)["top-level-names"] == ["PIL", "_speedups", "acme", "tool"]
    assert found(tmp_path) == [("stray-top-level", "error", "libs/c/pyproject.toml")]


def test_init_counts_what_it_causes_also_where_it_ends_as_many(tmp_path):
    """Declaring the names makes an error of one stray, and ends the warning on another."""
    strays = {"libs/c/src/PIL.py": "x = 1"} | project("docs", {"docs/a.py": "x = 1", "acme/docs.py": "x = 1"})
    write(tmp_path, HEALTHY | strays | {"nslint.toml": "strict = true"})
    before = found(tmp_path)
    told = nslint(tmp_path, "init").stdout
    caused = set(found(tmp_path)) - set(before)
    assert len(found(tmp_path)) - len(before) < len(caused) == 1
    assert "fails, with 1 new finding (1 of stray-top-level)" in told
    assert nslint(tmp_path, *told.split("`nslint ")[-1].partition("`")[0].split()).returncode == 0


def test_init_names_the_file_to_commit(tmp_path):
    assert "Commit nslint.toml" in nslint(commit_all(write(tmp_path, HEALTHY)), "init").stdout
    assert "Commit" not in nslint(commit_all(tmp_path), "init").stdout


def test_init_speaks_of_no_failure_where_the_check_passes(tmp_path):
    assert "fails" not in nslint(write(tmp_path, HEALTHY), "init").stdout


def test_a_name_that_services_have_by_accident_is_not_declared_a_namespace(tmp_path):
    for name in ("billing", "search"):
        write(tmp_path, project(name, {f"utils/{name}_helpers.py": "x = 1", f"{name}.py": "x = 1"}))
    assert init(tmp_path) == {"extend-select": ["missing-init"]}
