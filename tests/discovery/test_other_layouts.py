"""Polylith, Pants and Bazel, whose code is not described by one project file for each folder."""

import subprocess

import pytest

from tests.support.real import build, install, make_environment
from tests.support.trees import nslint, nslint_json, project, pyproject, write

BRICKS = {
    "workspace.toml": '[tool.polylith]\nnamespace = "acme"\n',
    "bases/acme/api/__init__.py": "from acme import log\n",
    "components/acme/log/__init__.py": "LEVEL = 1\n",
}
HATCH_ROOT = pyproject("workspace", tail='[tool.hatch.build]\ndev-mode-dirs = ["components", "bases", "."]\n')
POETRY_PACKAGES = '[{ include = "acme/api", from = "bases" }, { include = "acme/log", from = "components" }]'
POETRY_ROOT = pyproject("workspace", "poetry", tail=f"[tool.poetry]\npackages = {POETRY_PACKAGES}\n")


def errors(root, *arguments):
    return [
        finding["path"]
        for finding in nslint_json(root, "check", *arguments)["findings"]
        if finding["severity"] == "error"
    ]


def names(root):
    return {record["path"]: record["name"] for record in nslint_json(root, "list")["distributions"]}


@pytest.mark.parametrize("root_project", [HATCH_ROOT, POETRY_ROOT], ids=["hatchling", "poetry"])
def test_stray_among_bricks_is_an_error_where_the_real_install_breaks(tmp_path, root_project):
    root = write(tmp_path / "repository", BRICKS | {"pyproject.toml": root_project})
    python = make_environment(tmp_path / "venv")
    install(python, build(root, tmp_path / "dist", "editable"))

    def imports():
        return subprocess.run([python, "-I", "-B", "-c", "import acme.api"], capture_output=True).returncode == 0

    assert (imports(), errors(root)) == (True, [])
    for stray, text in (("bases/acme/__init__.py", ""), ("components/acme/__init__.py", "def helper(): pass\n")):
        write(root, {stray: text})
        assert (imports(), errors(root)) == (False, [stray])
        (root / stray).unlink()


def test_bricks_of_a_root_that_is_never_installed(tmp_path):
    files = {
        "pyproject.toml": '[tool.poetry]\npackage-mode = false\n[tool.polylith]\nnamespace = "acme"\n',
        "bases/api/src/acme/api/__init__.py": "X = 1\n",
        "components/log/src/acme/log/__init__.py": "X = 1\n",
    }
    assert errors(write(tmp_path, files)) == []
    assert errors(write(tmp_path, {"bases/api/src/acme/__init__.py": ""})) == ["bases/api/src/acme/__init__.py"]


def target(name):
    return f'python_sources()\npython_distribution(name="dist", provides=python_artifact(name="{name}"))\n'


PANTS = {
    "pants.toml": '[source]\nroot_patterns = ["/src", "/plugins/*"]\n',
    "pyproject.toml": '[project]\nname = "acme"\nversion = "1"\n',
    "src/acme/core/__init__.py": "X = 1\n",
    "src/acme/core/BUILD": target("acme-core"),
    "plugins/tax/acme/tax/__init__.py": "X = 1\n",
    "plugins/tax/acme/tax/BUILD": target("acme-tax"),
}
STRAY = "plugins/tax/acme/__init__.py"


def test_pants_targets_are_the_distributions(tmp_path):
    write(tmp_path, PANTS | {"plugins/lint/checker/__init__.py": ""})
    assert names(tmp_path) == {"src/acme/core": "acme-core", "plugins/tax/acme/tax": "acme-tax"}
    assert nslint_json(tmp_path, "check")["findings"] == []


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"src/acme/core/BUILD": "python_sources()", "plugins/tax/acme/tax/BUILD": "python_sources()"},
        {"plugins/tax/acme/tax/BUILD": "acme_python_distribution(NAME)"},
        {"pants.toml": '[source]\nroot_patterns.add = ["plugins/*"]\n'},
        {"pants.toml": '[source]\nmarker_filenames = ["SOURCE_ROOT"]\n', "plugins/tax/SOURCE_ROOT": ""},
        {"pants.toml": "\ufeff" + PANTS["pants.toml"].replace("\n", "\r\n")},
    ],
    ids=["targets", "no targets", "a macro", "added patterns", "a marker file", "saved on Windows"],
)
def test_stray_in_a_pants_source_root(tmp_path, changes):
    assert errors(write(tmp_path, PANTS | changes)) == []
    assert errors(write(tmp_path, {STRAY: ""})) == [STRAY]


def test_fix_leaves_no_pants_target_without_sources(tmp_path):
    write(tmp_path, PANTS | {STRAY: "", "plugins/tax/acme/BUILD": "python_sources()"})
    nslint(tmp_path, "check", "--fix")
    assert (tmp_path / STRAY).exists()
    write(tmp_path, {STRAY: ""}).joinpath("plugins/tax/acme/BUILD").unlink()
    assert nslint(tmp_path, "check", "--fix").returncode == 0
    assert not (tmp_path / STRAY).exists()


def test_broken_pants_files_are_named(tmp_path):
    write(tmp_path, PANTS | {"src/acme/core/BUILD": "python_distribution("})
    assert [finding["path"] for finding in nslint_json(tmp_path, "check")["findings"]] == ["src/acme/core/BUILD"]
    done = nslint(write(tmp_path, {"pants.toml": "[source]\nroot_patterns = 1\n"}), "check")
    assert done.returncode == 2
    assert "pants.toml:2: source.root_patterns must be a list of strings" in done.stderr


def test_bazel_targets_are_said_to_be_unread(tmp_path):
    write(tmp_path, {"MODULE.bazel": "", "lib/BUILD.bazel": 'py_library(name = "lib")', "lib/a.py": ""})
    assert "Bazel's Python targets were not read" in nslint(tmp_path, "check").stderr
    write(tmp_path, project("core", {"core.py": ""}))
    assert "--inventory" in " ".join(nslint_json(tmp_path, "check")["notes"])
    write(tmp_path, {"lib/BUILD.bazel": 'cc_library(name = "lib")'})
    assert nslint_json(tmp_path, "check")["notes"] == []
