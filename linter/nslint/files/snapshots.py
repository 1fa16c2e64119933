"""The index, or a commit, as a tree: read from git's objects, with no checkout."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from nslint.files.git import GitError, output_of, records, run_git, start_git, top_of_checkout
from nslint.files.git_objects import GitObjects
from nslint.files.links import ABSENT_SUBMODULE, linked_tree
from nslint.files.tree import ListedTree
from nslint.files.working_tree import LINK_MODE, SUBMODULE_MODE
from nslint.files.worktrees import is_other_worktree
from nslint.model.errors import NslintError
from nslint.model.paths import ROOT, prefix

GitEntry = tuple[str, str, str]  # path, mode, object


def index_tree(root: Path) -> ListedTree:
    """What `git commit` would record below `root`."""
    root = _in_checkout(root, "--staged")
    return _Snapshot(root).tree(_index_entries(root))


def commit_tree(root: Path, ref: str) -> ListedTree:
    """What was below `root` where the current branch left `ref`: at their merge base."""
    root = _in_checkout(root, "--since")
    return _Snapshot(root).tree(_commit_entries(root, branch_point(root, ref)))


def tree_of_entries(root: Path, entries: Iterable[GitEntry], objects: GitObjects) -> ListedTree:
    """For many commits of one repository, which are then all read through one process."""
    return _Snapshot(root).tree(entries, objects)


def _in_checkout(root: Path, flag: str) -> Path:
    if not root.is_dir():
        raise NslintError(f"{root}: there is no such folder")
    if top_of_checkout(root.resolve()) is None:
        raise NslintError(f"{flag} needs a git repository, and {root.resolve()} is not in one")
    return root.resolve()


def git_answer(root: Path, *arguments: str) -> str | None:
    """None where git's answer is no, which it gives with status 1."""
    process = start_git(root, *arguments)
    try:
        return os.fsdecode(output_of(process)).strip()
    except GitError:
        if process.returncode == 1:
            return None
        raise


def is_shallow(root: Path) -> bool:
    return git_answer(root, "rev-parse", "--is-shallow-repository") == "true"


def _commit(root: Path, ref: str) -> str | None:
    return git_answer(root, "rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}")


def branch_point(root: Path, ref: str) -> str:
    commit = _commit(root, ref)
    if commit is None:
        raise GitError(f"--since: git knows no commit {ref!r}", "In CI, fetch that branch first, with its history.")
    # In the middle of a merge, the files already hold the other side's work.
    heads = filter(None, ("HEAD", _commit(root, "MERGE_HEAD")))
    if base := git_answer(root, "merge-base", commit, *heads):
        return base
    # A shallow clone hides HEAD's parents from merge-base, but the commit itself still names them.
    if f"parent {commit}".encode() in run_git(root, "cat-file", "commit", "HEAD").partition(b"\n\n")[0].split(b"\n"):
        return commit
    advice = "The clone is shallow: run `git fetch --unshallow`, or check out with `fetch-depth: 0`." * is_shallow(root)
    raise GitError(f"--since: {ref!r} and HEAD have no commit in common", advice)


def _index_entries(root: Path) -> Iterator[GitEntry]:
    # Unlike ls-files, a comparison with the empty tree can leave out what `git add -N` only announced.
    nothing = run_git(root, "hash-object", "-t", "tree", "--stdin").decode().strip()
    options = ("--cached", "--raw", "-z", "--relative", "--ita-invisible-in-index", "--ignore-submodules=none")
    fields = records(run_git(root, "diff-index", *options, nothing, "--"))
    for description, path in zip(fields[::2], fields[1::2], strict=True):
        _, mode, _, name, status = description.split(" ")
        if status == "U":
            raise GitError(f"--staged: {path} has a merge conflict", "Resolve it and stage it first.")
        yield path, mode, name


def _commit_entries(folder: Path, commit: str) -> Iterator[GitEntry]:
    for record in records(run_git(folder, "ls-tree", "-r", "-z", commit)):
        description, _, path = record.partition("\t")
        mode, _, name = description.split(" ")
        yield path, mode, name


class _Snapshot:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._blobs: dict[str, tuple[GitObjects, str]] = {}
        self._link_texts: dict[str, str] = {}
        self._unlisted: dict[str, str] = {}

    def tree(self, entries: Iterable[GitEntry], objects: GitObjects | None = None) -> ListedTree:
        self._add(ROOT, entries, objects)
        tree = linked_tree(list(self._blobs), self._link_texts, self._read, self._unlisted, from_git=True)
        tree.root_on_disk = self._root
        return tree

    def _read(self, path: str) -> bytes:
        objects, name = self._blobs[path]
        return objects.read(name, path)

    def _add(self, folder: str, entries: Iterable[GitEntry], objects: GitObjects | None = None) -> None:
        objects, above = objects or GitObjects(self._root / folder), prefix(folder)
        for path, mode, name in entries:
            path = above + path
            if mode == LINK_MODE:
                self._link_texts[path] = os.fsdecode(objects.read(name, path))
            elif mode == SUBMODULE_MODE:
                self._add_submodule(path, name)
            else:
                self._blobs[path] = objects, name

    def _add_submodule(self, folder: str, commit: str) -> None:
        location = self._root / folder
        is_checked_out = os.path.realpath(location) == str(location) and os.path.lexists(location / ".git")
        if not is_checked_out:
            self._unlisted[folder] = ABSENT_SUBMODULE
        elif not is_other_worktree(location):  # `git add -A` records a worktree as a submodule
            if _commit(location, commit) is None:
                raise GitError(f"{folder}: the submodule lacks the commit {commit}", "Run `git fetch` in it.")
            self._add(folder, _commit_entries(location, commit))
