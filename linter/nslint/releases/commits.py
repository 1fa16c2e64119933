"""What git knows of earlier commits. Paths start at the checked root, which may lie below the top of the checkout."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from nslint.backends.project import PROJECT_FILES
from nslint.files.git import GitError, start_git, top_of_checkout
from nslint.files.git_objects import GitObjects, TreeEntry
from nslint.files.snapshots import GitEntry, git_answer, tree_of_entries
from nslint.files.tree import Tree
from nslint.files.working_tree import LINK_MODE, SUBMODULE_MODE
from nslint.model.paths import ROOT, ancestors, basename, join, parent, prefix

FolderTest = Callable[[str, Mapping[str, TreeEntry]], bool]  # given its path, and what is directly in it


class LoggedCommit(NamedTuple):
    commit: str
    parent: str | None
    files: dict[str, str]  # each with git's letter for what happened: A, D, M or T
    emptied_folders: list[str]  # those that lose a project file


class Commits:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.from_top = root.relative_to(top_of_checkout(root) or root).as_posix()
        self._objects = GitObjects(root)
        self._listing = cache(self._objects.listing)  # neighbouring commits share most of their folders
        self._blobs: dict[tuple[str | None, str], str | None] = {}  # by commit and path, those that the log has named
        self.read = cache(self._objects.read)  # for project files, which many commits share
        self.listdir = cache(self._listdir)

    def _lines(self, *arguments: str) -> list[str]:
        return (git_answer(self._root, *arguments) or "").splitlines()

    @cached_property
    def head(self) -> str | None:
        return git_answer(self._root, "rev-parse", "--verify", "--quiet", "HEAD")

    def tags(self) -> dict[str, str]:
        """Each tag's commit, apart from the tags that came after HEAD: to an old checkout, they are yet to come."""
        if self.head is None:
            return {}
        later = set(self._lines("for-each-ref", "--format=%(refname:strip=2)", "--contains=HEAD", "refs/tags"))
        fields = "%(refname:strip=2) %(objecttype) %(objectname) %(*objecttype) %(*objectname)"
        tags = (line.split() for line in self._lines("for-each-ref", f"--format={fields}", "refs/tags"))
        commits = {tag[0]: tag[-1] for tag in tags if tag[-2] in ("commit", "tag")}
        return {tag: commit for tag, commit in commits.items() if tag not in later or commit == self.head}

    def common_ancestor(self, commit: str) -> str | None:
        return git_answer(self._root, "merge-base", commit, "HEAD")

    def log(self, patterns: Sequence[str]) -> Iterator[LoggedCommit]:
        """Yield the commits on HEAD's own line that change these files, newest first. git goes as far as is read."""
        line = ("--first-parent", "-m", "--root", "--no-follow", "--no-show-signature", "--format=%H %P")
        files = ("--raw", "--no-abbrev", "--no-renames", "--relative", "-z")
        records = _records(start_git(self._root, "log", *line, *files, "--", *patterns))
        logged = None
        for record in map(str.strip, records):
            if logged and record.startswith(":"):
                self._add_file(logged, record, path=next(records))
                continue
            if logged:
                yield logged
            commit, *parents = record.split()
            logged = LoggedCommit(commit, parents[0] if parents else None, {}, [])
        if logged:
            yield logged

    def _add_file(self, logged: LoggedCommit, record: str, path: str) -> None:
        _, _, before, after, status = record.split()
        logged.files[path] = status
        if status == "D" and basename(path) in PROJECT_FILES:
            logged.emptied_folders.append(parent(path))
        self._blobs[logged.commit, path] = after if status != "D" else None
        self._blobs[logged.parent, path] = before if status != "A" else None

    def _listdir(self, commit: str, folder: str) -> dict[str, TreeEntry]:
        listing = self._listing(f"{commit}^{{tree}}")
        path = join(self.from_top, folder)
        for name in [] if path == ROOT else path.split("/"):
            listing = self._listing(listing[name].name) if name in listing and listing[name].is_folder else {}
        return listing

    def blob(self, commit: str, path: str) -> str | None:
        """The name of a file's contents. None where the commit has no such file."""
        if (commit, path) in self._blobs:
            return self._blobs[commit, path]
        entry = self.listdir(commit, parent(path)).get(basename(path))
        return entry.name if entry and entry.mode.startswith("100") else None

    def walk(self, commit: str, folder: str, skips: FolderTest = lambda path, listing: False) -> Iterator[GitEntry]:
        """The files below a folder. A submodule's history is its own, and is not read."""
        pending = [(prefix(folder), self.listdir(commit, folder))]
        for above, listing in pending:  # grows as it goes
            for file, (mode, name) in listing.items():
                if mode == "40000":
                    if not skips(above + file, inner := self._listing(name)):
                        pending.append((f"{above}{file}/", inner))
                elif mode != SUBMODULE_MODE:
                    yield above + file, mode, name

    def settings_text(self, commit: str, folder: str) -> bytes:
        """All files in which a project tells its backend what to ship."""
        paths = (prefix(folder) + name for name in (*PROJECT_FILES, "hatch.toml"))
        return b"\n".join(self.read(blob, path) for path in paths if (blob := self.blob(commit, path)))

    def project_tree(self, commit: str, folder: str, skips: FolderTest = lambda path, listing: False) -> Tree:
        """As much of a commit as a project's build can see: the rest only where a link or a `..` leads out."""
        entries = list(self.walk(commit, folder, skips))
        if any(mode == LINK_MODE for _, mode, _ in entries) or b"../" in self.settings_text(commit, folder):
            return tree_of_entries(self._root, self.walk(commit, ROOT), self._objects)
        for above in ancestors(folder):
            listing = self.listdir(commit, above).items()
            entries += [(prefix(above) + file, *entry) for file, entry in listing if entry.mode.startswith("100")]
        return tree_of_entries(self._root, entries, self._objects)


def _records(process: subprocess.Popen[bytes]) -> Iterator[str]:
    """What git prints under `-z`, as it comes. If the reader stops early, the closed pipe ends git."""
    assert process.stdout and process.stderr
    with process:
        unread = b""
        while piece := os.read(process.stdout.fileno(), 1 << 16):
            *records, unread = (unread + piece).split(b"\0")
            yield from map(os.fsdecode, records)
        complaint = os.fsdecode(process.stderr.read())
    if process.returncode:
        raise GitError("git cannot read the history", *complaint.splitlines())
