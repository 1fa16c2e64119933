"""What a lock that uv really wrote tells nslint."""

import subprocess
import sys

import pytest
from uv import find_uv_bin

import nslint
from nslint.files.tree import memory_tree
from nslint.files.working_tree import working_tree
from nslint.model.limits import MAX_FILE_BYTES
from nslint.requirements.uv_lock import UvLocks
from tests.environments.random_projects import publish
from tests.environments.support import OFFLINE, environments_of, modes, part
from tests.support.trees import write

DYNAMIC = """
[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"
[project]
name = "app"
version = "1"
requires-python = ">=3.10"
dynamic = ["dependencies", "optional-dependencies"]
[tool.uv.sources]
a = { path = "../a", editable = true }
b = { path = "../b", editable = true }
"""
SETUP = """
import subprocess, sys, setuptools
names = subprocess.check_output([sys.executable, "-c", "print('a>=1 outside')"], text=True).split()
setuptools.setup(py_modules=["app"], install_requires=names, extras_require=dict.fromkeys(names[1:], ["b"]))
"""


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    base = tmp_path_factory.mktemp("locked")
    files = {"app/pyproject.toml": DYNAMIC, "app/setup.py": SETUP, "app/app.py": "", **part("a"), **part("b")}
    root = write(base / "repository", files)
    index = publish(base / "index", [], "b")
    options = ["--no-build-isolation", "--no-index", "--find-links", index, "--python", sys.executable]
    subprocess.run([find_uv_bin(), "lock", *options], cwd=root / "app", env=OFFLINE, check=True, capture_output=True)
    return root


def test_lock_settles_dynamic_dependencies(locked):
    [app] = [member for member in nslint.list_distributions(locked) if member.name == "app"]
    assert sorted(app.requires) == ["a", "outside"]
    assert modes(environments_of(locked)["uv:app"]) == {"app": "editable", "a": "editable", "b": "editable"}


def test_what_a_project_brings_includes_outside_packages(locked):
    locks = UvLocks(working_tree(locked))
    assert locks.brought_by("app", ["a", "outside"]) == {"a", "b", "outside"}
    assert locks.project("app").extras == {"outside": ("b",)}


@pytest.mark.parametrize(
    "save",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: b"# padding\n" * (MAX_FILE_BYTES // 10) + data,
    ],
    ids=["CRLF", "BOM", "large"],
)
def test_lock_as_it_may_be_saved(locked, tmp_path, save):
    write(tmp_path, {"app/uv.lock": save((locked / "app/uv.lock").read_bytes())})
    assert UvLocks(working_tree(tmp_path)).brought_by("app", ["a", "outside"]) == {"a", "b", "outside"}


def test_lock_with_a_merge_conflict_tells_nothing(locked):
    data = (locked / "app/uv.lock").read_bytes().replace(b"\ndependencies = [", b"\n<<<<<<< HEAD\ndependencies = [")
    locks = UvLocks(memory_tree({"app/uv.lock": data}))
    assert (locks.project("app"), locks.brought_by("app", ["outside"])) == (None, None)
    assert [error.path for error in locks.errors] == ["app/uv.lock"]
