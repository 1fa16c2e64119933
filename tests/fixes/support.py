"""Run a fix, and see what it did."""

from pathlib import Path

from nslint.cli import main
from tests.support.trees import nslint


def snapshot(root):
    """Every file and link below a folder, but git's own."""
    paths = (path for path in Path(root).rglob("*") if ".git" not in path.parts)
    return {
        path.relative_to(root).as_posix(): f"-> {path.readlink()}".encode() if path.is_symlink() else path.read_bytes()
        for path in paths
        if path.is_symlink() or path.is_file()
    }


def changes_between(before, after):
    """Path -> new contents, or None where it is gone."""
    return {path: after.get(path) for path in before | after if before.get(path) != after.get(path)}


def fixed(root, *arguments):
    """What `--fix` changes. A second run has to change nothing."""
    before = snapshot(root)
    done = nslint(root, "check", "--fix", *arguments)
    assert done.returncode in (0, 1), done.stderr
    after = snapshot(root)
    nslint(root, "check", "--fix", *arguments)
    assert snapshot(root) == after
    return changes_between(before, after)


def fix_in_process(root):
    """For the tests that fix hundreds of trees."""
    assert main(["check", "--fix", "--no-git", "--output", str(Path(root).parent / "report"), str(root)]) in (0, 1)
