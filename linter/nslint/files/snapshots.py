"""The index, or a commit, as a tree: read from git's objects, with no checkout."""

from __future__ import annotations

import os
import subprocess
import weakref
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from nslint.files.disk import size_limit, too_large
from nslint.files.git import GitError, output_of, records, run_git, start_git, top_of_checkout
from nslint.files.links import ABSENT_SUBMODULE, linked_tree
from nslint.files.tree import ListedTree
from nslint.files.working_tree import LINK_MODE, SUBMODULE_MODE
from nslint.files.worktrees import is_other_worktree
from nslint.model.errors import NslintError
from nslint.model.paths import ROOT, prefix

_GitEntry = tuple[str, str, str]  # path, mode, object


def index_tree(root: Path) -> ListedTree:
    """What `git commit` would record below `root`."""
    root = _in_checkout(root, "--staged")
    return _Snapshot(root).tree(_index_entries(root))


def commit_tree(root: Path, ref: str) -> ListedTree:
    """What was below `root` where the current branch left `ref`: at their merge base."""
    root = _in_checkout(root, "--since")
    return _Snapshot(root).tree(_commit_entries(root, _merge_base(root, ref)))


def _in_checkout(root: Path, flag: str) -> Path:
    if not root.is_dir():
        raise NslintError(f"{root}: there is no such folder")
    if top_of_checkout(root.resolve()) is None:
        raise NslintError(f"{flag} needs a git repository, and {root.resolve()} is not in one")
    return root.resolve()


def _answer(root: Path, *arguments: str) -> str | None:
    """One line from git; None where its answer is no, which it gives with status 1."""
    process = start_git(root, *arguments)
    if process.wait() == 1:
        process.communicate()
        return None
    return output_of(process).decode().strip()


def _commit(root: Path, ref: str) -> str | None:
    return _answer(root, "rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}")


def _merge_base(root: Path, ref: str) -> str:
    commit = _commit(root, ref)
    if commit is None:
        raise GitError(f"--since: git knows no commit {ref!r}", "In CI, fetch that branch first, with its history.")
    # In the middle of a merge, the files already hold the other side's work.
    heads = filter(None, ("HEAD", _commit(root, "MERGE_HEAD")))
    if base := _answer(root, "merge-base", commit, *heads):
        return base
    # A shallow clone hides HEAD's parents from merge-base, but the commit itself still names them.
    if f"parent {commit}".encode() in run_git(root, "cat-file", "commit", "HEAD").partition(b"\n\n")[0].split(b"\n"):
        return commit
    shallow = _answer(root, "rev-parse", "--is-shallow-repository") == "true"
    advice = "The clone is shallow: run `git fetch --unshallow`, or check out with `fetch-depth: 0`." * shallow
    raise GitError(f"--since: {ref!r} and HEAD have no commit in common", advice)


def _index_entries(root: Path) -> Iterator[_GitEntry]:
    # Unlike ls-files, a comparison with the empty tree can leave out what `git add -N` only announced.
    nothing = run_git(root, "hash-object", "-t", "tree", "--stdin").decode().strip()
    options = ("--cached", "--raw", "-z", "--relative", "--ita-invisible-in-index", "--ignore-submodules=none")
    fields = records(run_git(root, "diff-index", *options, nothing, "--"))
    for description, path in zip(fields[::2], fields[1::2], strict=True):
        _, mode, _, name, status = description.split(" ")
        if status == "U":
            raise GitError(f"--staged: {path} has a merge conflict", "Resolve it and stage it first.")
        yield path, mode, name


def _commit_entries(folder: Path, commit: str) -> Iterator[_GitEntry]:
    for record in records(run_git(folder, "ls-tree", "-r", "-z", commit)):
        description, _, path = record.partition("\t")
        mode, _, name = description.split(" ")
        yield path, mode, name


class _Snapshot:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._blobs: dict[str, tuple[_Objects, str]] = {}
        self._link_texts: dict[str, str] = {}
        self._unlisted: dict[str, str] = {}

    def tree(self, entries: Iterable[_GitEntry]) -> ListedTree:
        self._add(ROOT, entries)
        tree = linked_tree(list(self._blobs), self._link_texts, self._read, self._unlisted, from_git=True)
        tree.root_on_disk = self._root
        return tree

    def _read(self, path: str) -> bytes:
        objects, name = self._blobs[path]
        return objects.read(name, path)

    def _add(self, folder: str, entries: Iterable[_GitEntry]) -> None:
        objects, above = _Objects(self._root / folder), prefix(folder)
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


class _Objects:
    """The contents of one repository's files, through one `git cat-file` that starts when it is first needed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, name: str, path: str) -> bytes:
        if self._process is None:
            self._process = start_git(self._folder, "cat-file", "--batch")
            weakref.finalize(self, _stop, self._process)
        questions, answers = self._process.stdin, self._process.stdout
        assert questions and answers
        with suppress(OSError):  # if git has gone, the missing answer says so
            os.write(questions.fileno(), f"{name}\n".encode())
        header = answers.readline().split()
        if header[1:2] != [b"blob"]:
            raise GitError(f"{path}: git does not have this file's contents", "In CI, clone without --filter.")
        size = int(header[2])
        if size > size_limit(path):
            _stop(self._process)
            self._process = None
            raise too_large(path, size_limit(path))
        return answers.read(size + 1)[:-1]


def _stop(process: subprocess.Popen[bytes]) -> None:
    with process:
        process.kill()
