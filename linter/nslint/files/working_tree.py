"""The working tree: what git tracks or would add, or else what a walk finds."""

from __future__ import annotations

import os
import re
from pathlib import Path

from nslint.files.disk import read_file, size_limit
from nslint.files.git import GitError, finish, output_of, records, start_git, top_of_checkout
from nslint.files.links import A_LINK, ABSENT_SUBMODULE, TOO_DEEP, linked_tree
from nslint.files.tree import ListedTree
from nslint.files.worktrees import is_other_worktree
from nslint.model.errors import FileError, NslintError
from nslint.model.limits import MAX_FOLDER_DEPTH
from nslint.model.paths import ROOT, parent, prefix

LINK_MODE = "120000"
SUBMODULE_MODE = "160000"
_PLAIN_FILE = "H 100"
_SHA1_DIGITS = 40
_UNREADABLE = re.compile(r"could not open directory '(.*)/': (.*)")

NEVER_SOURCE = frozenset(
    {".git", ".hg", ".svn", ".tox", ".nox", ".eggs", ".pixi", "__pycache__", "__pypackages__", "node_modules"}
    | {".mypy_cache", ".pytest_cache", ".ruff_cache"}
)
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


def working_tree(root: Path, *, use_git: bool = True) -> ListedTree:
    if not root.is_dir():
        raise NslintError(f"{root}: there is no such folder")
    lister = _Lister(root.resolve())
    from_git = use_git and top_of_checkout(lister.root) is not None and lister.ask_git(ROOT)
    if not from_git:
        lister.walk(ROOT)
    tree = linked_tree(lister.files, lister.link_texts, lister.read, lister.unlisted, from_git=from_git)
    tree.root_on_disk = lister.root
    tree.is_on_disk = True
    return tree


class _Lister:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.files: list[str] = []
        self.link_texts: dict[str, str] = {}
        self.unlisted: dict[str, str] = {}
        self._above = os.path.join(root, "")

    def read(self, path: str) -> bytes:
        return read_file(self._above + path, path, size_limit(path))

    def ask_git(self, folder: str) -> bool:
        """List a checkout. False if git knows no file there: it is ignored, as unpacked archives often are."""
        try:
            # Both have to visit the disk, so they run side by side.
            tracked = start_git(self.root / folder, "ls-files", "-z", "-t", "--stage", "--cached", "--deleted")
            untracked = start_git(self.root / folder, "ls-files", "-z", "--others", "--exclude-standard")
            with tracked, untracked:
                try:
                    entries = records(output_of(tracked))
                    self._add_tracked(entries, prefix(folder))
                    others, warnings = finish(untracked)
                finally:
                    untracked.kill()
        except GitError as error:
            raise GitError(*error.lines, "To list the files without git, pass --no-git.") from None
        self._add_untracked(records(others), prefix(folder))
        for path, cause in _UNREADABLE.findall(warnings):
            self.unlisted[prefix(folder) + path] = f"the folder cannot be read: {cause}"
        return bool(entries or others)

    def _add_tracked(self, entries: list[str], above: str) -> None:
        # An entry is `TAG MODE OID STAGE<tab>PATH`. A deleted file comes a second time, tagged R.
        start = entries[0].index("\t") + 1 if entries else 0
        unusual = {entry[start:]: entry for entry in entries if not entry.startswith(_PLAIN_FILE)}
        self.files += [above + path for entry in entries if (path := entry[start:]) not in unusual]
        for path, entry in unusual.items():
            tag, mode, object_name = entry.split(" ", 3)[:3]
            # S marks what a sparse checkout may have left out.
            if tag == "R" or (tag == "S" and not os.path.lexists(self._above + above + path)):
                continue
            if mode == LINK_MODE:
                self._add_tracked_link(above + path, object_name)
            elif mode == SUBMODULE_MODE:
                self._add_checkout(above + path)
                if not os.path.lexists(self.root / (above + path) / ".git") and above + path not in self.link_texts:
                    self.unlisted[above + path] = ABSENT_SUBMODULE
            else:
                self.files.append(above + path)

    def _add_untracked(self, paths: list[str], above: str) -> None:
        marks = (path for path in paths if path.endswith(("/pyvenv.cfg", "/conda-meta/history")))
        environments = tuple(prefix(parent(path.removesuffix("/history"))) for path in marks)
        for path in paths:
            if path.startswith(environments) or not NEVER_SOURCE.isdisjoint(path.split("/")):
                continue
            if path.endswith("/"):
                self._add_checkout(above + path[:-1])
            elif os.path.islink(self._above + above + path):
                self._add_link(above + path)
            else:
                self.files.append(above + path)

    def walk(self, start: str) -> None:
        pending = [start]
        while pending:
            folder = pending.pop()
            if folder.count("/") >= MAX_FOLDER_DEPTH:
                self.unlisted[folder] = TOO_DEEP
                continue
            try:
                with os.scandir(self._above + folder) as scan:
                    entries = list(scan)
            except OSError as error:
                self.unlisted[folder] = f"the folder cannot be read: {error.strerror}"
                continue
            if folder == ROOT or not self._is_foreign(folder, {entry.name for entry in entries}):
                pending += self._add_entries(entries, prefix(folder))

    def _is_foreign(self, folder: str, names: set[str]) -> bool:
        """Whether a folder that holds these names is an installed environment, or the files of another branch."""
        return not names.isdisjoint(ENVIRONMENT_MARKS) or (".git" in names and is_other_worktree(self.root / folder))

    def _add_entries(self, entries: list[os.DirEntry[str]], above: str) -> list[str]:
        """Add a folder's files and links, and return its subfolders."""
        folders = []
        for entry in entries:
            if entry.name in NEVER_SOURCE:
                continue
            if entry.is_symlink():
                self._add_link(above + entry.name)
            elif entry.is_dir():
                folders.append(above + entry.name)
            else:
                self.files.append(above + entry.name)
        return folders

    def _add_checkout(self, folder: str) -> None:
        location = self.root / folder
        if location.is_symlink():
            self._add_link(folder)
        elif os.path.lexists(location / ".git") and not is_other_worktree(location):
            try:
                self.ask_git(folder)
            except GitError:
                self.walk(folder)

    def _add_tracked_link(self, path: str, object_name: str) -> None:
        """Something else may have taken the link's place: `sed -i` and some editors leave a plain file."""
        location = self._above + path
        if os.path.islink(location) or self._holds_object(path, object_name):
            self._add_link(path)
        elif not os.path.isdir(location):  # what a folder holds is listed as untracked
            self.files.append(path)

    def _holds_object(self, path: str, object_name: str) -> bool:
        """Under `core.symlinks=false`, git checks a link out as a plain file that holds the link's text."""
        import hashlib  # slow to import

        try:
            data = self.read(path)
        except FileError:
            return False
        algorithm = "sha1" if len(object_name) == _SHA1_DIGITS else "sha256"
        blob = b"blob %d\0%b" % (len(data), data)
        return hashlib.new(algorithm, blob, usedforsecurity=False).hexdigest() == object_name

    def _add_link(self, path: str) -> None:
        location = self._above + path
        try:
            text = os.readlink(location) if os.path.islink(location) else os.fsdecode(self.read(path))
        except (OSError, FileError):
            self.unlisted[path] = f"{A_LINK} that cannot be read"
            return
        if text.startswith(self._above):
            text = os.path.relpath(text, os.path.dirname(location))
        self.link_texts[path] = text.replace(os.sep, "/")
