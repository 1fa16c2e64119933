"""Every plan is held against what `uv sync` really installs."""

import subprocess
import sys

import pytest
from uv import find_uv_bin

from nslint.model.errors import NslintError
from tests.environments.support import OFFLINE, environments_of, installed, modes, part
from tests.support.trees import pyproject, write

BARE = '[project]\nname = "{}"\nversion = "1"\ndependencies = [{}]\n'
MEMBERS = '[tool.uv.workspace]\nmembers = ["libs/*"]\n'


def sources(**specs):
    return "[tool.uv.sources]\n" + "".join(f"{name} = {spec}\n" for name, spec in specs.items())


MEMBER = "{ workspace = true }"

WORKSPACE = {
    "pyproject.toml": BARE.format("root", '"a[More]", "old; python_version < \'3\'"')
    + '[dependency-groups]\ndev = [{ include-group = "Lint" }]\nlint = ["lint"]\ndocs = ["docs"]\n'
    + MEMBERS
    + 'exclude = ["libs/out*"]\n'
    + sources(a=MEMBER, b=MEMBER, lint=MEMBER, docs=MEMBER, old=MEMBER, more=MEMBER),
    **part(
        "libs/a",
        ["b", "near"],
        '[project.optional-dependencies]\nmore = ["more"]\n[dependency-groups]\ndev = ["tool"]\n'
        + sources(near='{ path = "../../near" }', tool='{ path = "../../tool", editable = true }'),
    ),
    **part("near", ["far"], sources(far='{ path = "../far", editable = true }')),
    "libs/app/pyproject.toml": BARE.format("app", '"b"'),
    "libs/app/app.py": "",
    **{
        path: text
        for name in ("b", "lint", "docs", "old", "more", "outside")
        for path, text in part(f"libs/{name}").items()
    },
    **part("far"),
    **part("tool"),
}
PLAIN = {**part("libs/a", ["b"]), **part("libs/b"), **part("libs/c")}

CASES = {
    "root": (WORKSPACE, "uv"),
    "all packages": (WORKSPACE, "uv-all"),
    "one member": (WORKSPACE, "uv:libs/a"),
    "a root that is no project": (PLAIN | {"pyproject.toml": MEMBERS + sources(b=MEMBER)}, "uv"),
    "a member as a wheel": (
        PLAIN
        | {
            "pyproject.toml": BARE.format("root", '"a"')
            + MEMBERS
            + sources(a=MEMBER, b="{ workspace = true, editable = false }")
        },
        "uv-all",
    ),
    "default groups": (
        PLAIN
        | {
            "pyproject.toml": BARE.format("root", "")
            + '[dependency-groups]\ndev = ["a"]\nother = ["c"]\n[tool.uv]\ndefault-groups = ["other"]\n'
            + MEMBERS
            + sources(a=MEMBER, b=MEMBER, c=MEMBER)
        },
        "uv",
    ),
    "members without a build system": (
        {
            "pyproject.toml": MEMBERS,
            "libs/service/pyproject.toml": BARE.format("service", '"shared"') + sources(shared=MEMBER),
            "libs/service/src/main.py": "",
            "libs/shared/pyproject.toml": BARE.format("shared", ""),
            "libs/shared/src/shared.py": "",
        },
        "uv",
    ),
    "a member of another workspace": (
        {
            **part("other/libs/a", ["b"], sources(b=MEMBER)),
            **part("other/libs/b"),
            "other/pyproject.toml": MEMBERS,
            **part("app", ["a"], sources(a='{ workspace = "../other" }')),
        },
        "uv:app",
    ),
    "no workspace": (
        {
            **part(
                "app",
                ["a", "bare", "virtual"],
                '[tool.uv]\ndev-dependencies = ["c"]\n'
                + sources(
                    a='[{ path = "../libs/a", marker = "python_version > \'3\'" }]',
                    b='{ path = "../libs/b" }',
                    c='{ path = "../libs/c", editable = true }',
                    bare='{ path = "../bare" }',
                    virtual='{ path = "../virtual", package = false }',
                ),
            ),
            **part("libs/a"),
            **part("libs/b"),
            **part("libs/c"),
            **part("virtual", ["b"], sources(b='{ path = "../libs/b" }')),
            "bare/pyproject.toml": BARE.format("bare", ""),
            "bare/bare.py": "",
        },
        "uv:app",
    ),
}


def sync(root, name):
    command, _, folder = name.partition(":")
    options = ["--no-build-isolation", "--python", sys.executable, *["--all-packages"] * (command == "uv-all")]
    variables = OFFLINE | {"UV_PROJECT_ENVIRONMENT": str(root / ".venv")}
    return subprocess.run(
        [find_uv_bin(), "sync", *options], cwd=root / folder, env=variables, capture_output=True, text=True
    )


@pytest.mark.parametrize(("files", "name"), CASES.values(), ids=CASES)
def test_plan_is_what_uv_installs(tmp_path, files, name):
    predicted = modes(environments_of(write(tmp_path, files)).named(name))
    done = sync(tmp_path, name)
    assert done.returncode == 0, done.stderr
    assert predicted == installed(tmp_path / ".venv", tmp_path)


@pytest.mark.parametrize(
    ("file", "text", "mode", "line"),
    [
        ("pyproject.toml", '[tool.uv]\nconfig-settings = { editable_mode = "compat" }\n', "compat", "libs/a"),
        ("pyproject.toml", '[tool.uv.config-settings-package]\nA = { editable-mode = "strict" }\n', "strict", "build"),
        ("uv.toml", 'config-settings = { editable_mode = "compat" }\n', "compat", "libs/a"),
    ],
)
def test_editable_mode(tmp_path, file, text, mode, line):
    files = {"pyproject.toml": MEMBERS, "libs/a/pyproject.toml": pyproject("a", "setuptools"), "libs/a/a.py": ""}
    write(tmp_path, files | part("libs/b") | {file: files.get(file, "") + text})
    assert modes(environments_of(tmp_path)["uv"]) == {"libs/a": mode, "libs/b": "editable"}
    assert sync(tmp_path, "uv").returncode == 0
    [pth] = tmp_path.glob(".venv/**/__editable__.a-*.pth")
    assert line in pth.read_text().replace("\\", "/")


def test_all_packages_is_no_environment_where_members_conflict(tmp_path):
    conflicts = '[tool.uv]\nconflicts = [[{ package = "b" }, { package = "c" }]]\n'
    write(tmp_path, PLAIN | {"pyproject.toml": BARE.format("root", "") + conflicts + MEMBERS + sources(b=MEMBER)})
    with pytest.raises(NslintError, match="no environment named"):
        environments_of(tmp_path).named("uv-all")
    assert "incompatible with the declared conflicts" in sync(tmp_path, "uv-all").stderr


def test_members_of_an_all_editable_workspace_are_tried_only_together(tmp_path):
    environments = environments_of(write(tmp_path, PLAIN | {"pyproject.toml": MEMBERS + sources(b=MEMBER)}))
    assert list(environments) == ["uv-all", "uv"]
    assert modes(environments.named("uv:libs/a")) == {"libs/a": "editable", "libs/b": "editable"}


def test_sibling_from_an_index_counts_as_its_wheel(tmp_path):
    write(tmp_path, PLAIN | {"libs/a/uv.lock": ""})
    assert environments_of(tmp_path)["uv:libs/a"].plan == (("wheel", "libs/b"), ("editable", "libs/a"))


def test_name_of_a_workspace_that_does_not_parse_gives_the_cause(tmp_path):
    with pytest.raises(NslintError, match="not valid TOML"):
        environments_of(write(tmp_path, PLAIN | {"pyproject.toml": MEMBERS + "="})).named("uv")


def test_broken_source_is_a_doubt_and_costs_no_other_environment(tmp_path):
    write(tmp_path, PLAIN | part("libs/a", ["b"], sources(b="{ path = 1 }")) | {"libs/c/uv.lock": ""})
    environments = environments_of(tmp_path)
    assert {name: len(environment.plan) for name, environment in environments.items()} == {
        "uv:libs/a": 0,
        "uv:libs/c": 1,
    }
    assert [doubt.reason for doubt in environments.doubts] == ["tool.uv.sources.b.path must be a string"]
    assert environments_of(tmp_path).doubts == environments.doubts  # also before any plan is asked for


def test_samples_are_not_installed_together_for_being_members(tmp_path):
    root = '[tool.uv.workspace]\nmembers = ["libs/*", "examples/*"]\n' + sources(b=MEMBER)
    virtual = {"examples/bare/pyproject.toml": BARE.format("bare", '"b"'), "examples/bare/src/main.py": ""}
    write(tmp_path, PLAIN | virtual | part("examples/built") | {"pyproject.toml": root})
    environments = environments_of(tmp_path)
    assert modes(environments["uv-all"]).keys() == {"libs/a", "libs/b", "libs/c"}
    assert modes(environments.named("uv-all")).keys() == {"libs/a", "libs/b", "libs/c", "examples/built"}
