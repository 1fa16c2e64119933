"""What a file system can hold besides files and folders. Each test puts many such things into one repository."""

import os
import sys

import pytest

from nslint.model.limits import MAX_FILE_BYTES, MAX_FOLDER_DEPTH
from tests.discovery.hostile import assert_causes, capped, doubts, repository, without_privilege
from tests.support.trees import BACKENDS, commit_all, git, project, pyproject, write

listings = pytest.mark.parametrize("listing", ["walked", "untracked", "tracked"])


def listed(root, listing):
    if listing == "untracked":
        git(root, "init", "-q")
    return commit_all(root) if listing == "tracked" else root


def own(name, backend="hatchling"):
    return {f"{name}/pyproject.toml": pyproject(name, backend), f"{name}/src/{name}/__init__.py": ""}


@listings
def test_links(tmp_path, listing):
    write(tmp_path, {"outside/pyproject.toml": pyproject("secret"), "outside/secret.py": ""})
    causes = {"..": "back to itself", "self": "back to itself", "nowhere": "missing", "../../../../outside": "leaves"}
    causes |= {str(tmp_path / "outside"): "leaves"}
    root, expected = repository(tmp_path), {}
    for backend in BACKENDS:
        for number, (target, cause) in enumerate(causes.items()):
            name = f"{backend}{number}"
            write(root, own(name, backend))
            (root / f"{name}/src/{name}/self").symlink_to(target)
            expected[f"{name}/src/{name}/self"] = cause
    write(root, {"linked/x.py": ""})
    (root / "linked/pyproject.toml").symlink_to("../../outside/pyproject.toml")
    for name, target in {"result": "../outside", "loop": ".", "victim/LICENSE": "gone", "a": "b", "b": "a"}.items():
        (root / name).symlink_to(target)
    assert_causes(doubts(listed(root, listing)), expected | {"linked/pyproject.toml": "leaves"})
    assert b"secret" not in capped(root, "list", "--format", "json").stdout


def test_links_that_multiply(tmp_path):
    root = repository(tmp_path, own("bomb") | {f"levels/{level}/x.py": "" for level in range(41)})
    for level in range(40):
        for name in "ab":
            (root / f"levels/{level}/{name}").symlink_to(f"../{level + 1}")
    (root / "bomb/src/bomb/deep").symlink_to("../../../levels/0")
    assert_causes(doubts(root), {"bomb/src/bomb/deep": "which is the limit"})


@pytest.mark.parametrize("listing", ["walked", "tracked"])
def test_fifos(tmp_path, listing):
    names = ["a/pyproject.toml", "b/setup.py", "c/setup.cfg", "requirements.txt", "d/src/d/__init__.py"]
    root = listed(repository(tmp_path, dict.fromkeys(names, "") | own("d")), listing)
    for name in names:
        (root / name).unlink()
        os.mkfifo(root / name)
    assert_causes(doubts(root), dict.fromkeys(names, "not a regular file"))


@listings
def test_unreadable(tmp_path, listing):
    files = own("a") | own("b") | own("c") | {"a/src/a/shut/x.py": "", "a/docs/x.md": ""}
    root = listed(repository(tmp_path, files), listing)
    shut = ["a/src/a/shut", "b", "c/pyproject.toml"]
    for path in [*shut, "a/docs"]:
        (root / path).chmod(0)
    try:
        assert_causes(doubts(root, without_privilege()), dict.fromkeys(shut, "cannot be read"))
    finally:
        for path in [*shut, "a/docs"]:
            (root / path).chmod(0o700)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@listings
def test_odd_names(tmp_path, listing):
    names = [os.fsdecode(b"\xff\xfe"), "new\nline", "tab\tand space", "\x1b[31m", "quote\"'", "back\\slash", "[*]", "é"]
    files = {f"victim/src/acme/{name}.py": "" for name in names[:-1]}
    for number, name in enumerate(names):
        files |= project(name, {f"acme/part{number}.py": "", f"acme/{name}/x.txt": ""}, name=f"part{number}")
    root = listed(repository(tmp_path, files), listing)
    assert doubts(root) == {}
    for command in ("check", "list"):
        assert b"\x1b" not in capped(root, command).stdout


@listings
def test_deep_nesting(tmp_path, listing):
    root = repository(tmp_path, own("a") | {"a/src/a/" + "d/" * 300 + "x.py": ""})
    deepest = "a/src/a" + "/d" * (MAX_FOLDER_DEPTH - 2)
    assert_causes(doubts(listed(root, listing)), {deepest: "which is the limit"})


def test_huge_files(tmp_path):
    names = ["a/pyproject.toml", "b/setup.py", "c/setup.cfg", "requirements.txt"]
    root = repository(tmp_path, dict.fromkeys(names, "") | own("d") | {"d/src/d/data.py": ""})
    for name in [*names, "d/src/d/data.py"]:
        os.truncate(root / name, 1000 * MAX_FILE_BYTES)
    assert_causes(doubts(root), dict.fromkeys(names, "which is the limit"))


def test_sparse_checkout(tmp_path):
    root = commit_all(repository(tmp_path, own("absent")))
    git(root, "sparse-checkout", "set", "stray", "victim")
    assert doubts(root) == {}


def test_nothing_of_the_repository_runs(tmp_path):
    mark = tmp_path / "ran"
    code = f"open({str(mark)!r}, 'w').close()\n"
    files = dict.fromkeys(["conftest.py", "a/hatch_build.py", "a/src/a/__init__.py", "b/backend.py"], code)
    files["a/pyproject.toml"] = pyproject("a", tail="[tool.hatch.build.hooks.custom]")
    files["b/pyproject.toml"] = '[build-system]\nbuild-backend = "backend"\nbackend-path = ["."]\n[project]\nname = "b"'
    files["c/setup.py"] = f"from setuptools import setup\n{code}setup(name='c', packages=[])"
    root = commit_all(repository(tmp_path, files | {".gitattributes": "* filter=x diff=x"}))
    program = write(tmp_path, {"program": f"#!/bin/sh\ntouch '{mark}'\n"}) / "program"
    program.chmod(0o755)
    keys = ("core.fsmonitor", "core.pager", "pager.ls-files", "filter.x.clean", "filter.x.smudge", "diff.x.textconv")
    for key in (*keys, "diff.external"):
        git(root, "config", key, program)
    write(root, {"victim/src/acme/victim.py": "CHANGED = 1\n"})
    doubts(root)
    for option in (["--staged"], ["--since", "HEAD"]):
        capped(root, "check", *option)
    assert not mark.exists()
    git(root, "status")
    assert mark.exists()
