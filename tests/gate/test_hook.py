"""The hooks, under real pre-commit and real `git commit`."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from pre_commit.clientlib import load_manifest

from tests.support.acme import BROKEN, HEALTHY, STRAY
from tests.support.trees import EXTEND_PATH, clean_environment, commit_all, git, write

MANIFEST = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"
PKGUTIL = HEALTHY | {f"libs/{name}/src/acme/__init__.py": EXTEND_PATH for name in "abc"}


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    """Makes a repository with one hook installed. The hook is as published, but runs the nslint that is at hand."""
    home = tmp_path_factory.mktemp("pre-commit")
    manifest = MANIFEST.read_text(encoding="utf-8").replace("language: python", "language: system")
    hooks = commit_all(write(home / "hooks", {MANIFEST.name: manifest}))
    revision = git(hooks, "rev-parse", "HEAD").stdout.strip()

    def make(root, files, hook="nslint"):
        settings = f"repos:\n- repo: {hooks.as_uri()}\n  rev: '{revision}'\n  hooks:\n  - id: {hook}\n"
        commit_all(write(root, files | {".pre-commit-config.yaml": settings, "notes.txt": ""}))
        subprocess.run([sys.executable, "-m", "pre_commit", "install"], cwd=root, env=clean_environment(), check=True)
        return root

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PRE_COMMIT_HOME", str(home / "store"))
        patch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
        yield make


def commit(root, *arguments):
    """None if the commit is made, or else what the hook printed."""
    done = git(root, "commit", "-m", "Change", *arguments, check=False)
    return done.stderr if done.returncode else None


def test_the_manifest_is_valid():
    hooks = {hook["id"]: hook["language"] for hook in load_manifest(str(MANIFEST))}
    assert hooks == {"nslint": "python", "nslint-fix": "python"}


def test_a_file_counts_once_it_is_staged(guarded, tmp_path):
    write(guarded(tmp_path, HEALTHY), {STRAY: "", "notes.txt": "new"})
    assert commit(tmp_path, "-a") is None
    git(tmp_path, "add", STRAY)
    (tmp_path / STRAY).unlink()
    assert STRAY in commit(tmp_path)


def test_a_commit_that_only_deletes_a_file(guarded, tmp_path):
    guarded(tmp_path, PKGUTIL | {"nslint.toml": 'strict = true\nnamespaces.acme.style = "pkgutil"'})
    git(tmp_path, "rm", "--cached", STRAY)
    assert "namespace-style" in commit(tmp_path)


@pytest.mark.parametrize("arguments", [["-a"], [STRAY]])
@pytest.mark.parametrize("linked", [False, True], ids=["checkout", "linked worktree"])
def test_a_commit_from_a_temporary_index(guarded, tmp_path, arguments, linked):
    root = guarded(tmp_path / "main", PKGUTIL)
    if linked:
        git(root, "worktree", "add", tmp_path / "linked")
        root = tmp_path / "linked"
    assert STRAY in commit(write(root, {STRAY: ""}), *arguments)
    assert commit(write(root, {STRAY: "# Licence\n" + EXTEND_PATH}), *arguments) is None


def test_a_root_below_the_top_of_a_linked_worktree(guarded, tmp_path):
    files = {f"python/{path}": text for path, text in HEALTHY.items()}
    git(guarded(tmp_path / "main", files, "nslint\n    args: [python]"), "worktree", "add", tmp_path / "linked")
    git(write(tmp_path / "linked/python", {STRAY: ""}), "add", STRAY)
    assert STRAY in commit(tmp_path / "linked/python")


def test_the_fix_stops_the_commit_until_it_is_staged(guarded, tmp_path):
    write(guarded(tmp_path, BROKEN, "nslint-fix"), {"notes.txt": "new"})
    assert commit(tmp_path, "-a")
    assert not (tmp_path / STRAY).exists()
    assert commit(tmp_path, "-a") is None
    assert STRAY not in git(tmp_path, "ls-files").stdout


def test_a_fix_that_only_creates_a_file_stops_the_commit_too(guarded, tmp_path):
    guarded(tmp_path, PKGUTIL | {"nslint.toml": 'namespaces.acme.style = "pkgutil"'}, "nslint-fix")
    git(tmp_path, "rm", STRAY)
    assert commit(tmp_path)
    assert "extend_path" in (tmp_path / STRAY).read_text()
