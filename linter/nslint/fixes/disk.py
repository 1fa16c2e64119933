"""Change several files on the disk: all of them, or none."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from nslint.files.atomic_write import copy_owner, is_spare, spare_beside, termination_deferred, write_draft
from nslint.files.disk import read_file
from nslint.files.snapshots import commit_tree
from nslint.files.tree import Tree
from nslint.files.working_tree import LINK_MODE
from nslint.model.errors import FileError, NslintError
from nslint.model.paths import ROOT, basename, parent, prefix

_NOTHING_CHANGED = "No file was changed."


class Change(NamedTuple):
    path: str
    before: bytes | None  # None where there is no file; a link's is its text
    after: bytes | None
    mode: str  # as git writes it


class Checkout:
    """The files on the disk, which may differ from the tree that was checked: that can be git's index."""

    def __init__(self, root: Path, tree: Tree) -> None:
        self._root = Path(os.path.realpath(root))
        self._tree = tree

    def ensure_changeable(self, path: str) -> None:
        """Raise FileError unless the entry lies in the repository, is as it was checked, and can be replaced."""
        self.change(path, None)
        if not os.access(self._root / parent(path), os.W_OK):
            raise FileError(path, "its folder is read-only")

    def change(self, path: str, content: bytes | None) -> Change:
        file = self._location(path)
        if not self._tree.is_file(path):
            if os.path.lexists(file):
                raise FileError(path, "the working tree has such a file, which git does not track")
            return Change(path, None, content, "100644")
        found = _contents(file, path)
        if path in self._tree.links and file.is_symlink():
            return Change(path, found, content, LINK_MODE)
        checked = self._tree.read(path)
        if found == _with_crlf(checked) != checked:  # git's `core.autocrlf`
            content = content and _with_crlf(content)
        elif found != checked or file.is_symlink():
            raise FileError(path, "the working tree has changes to it that are not staged")
        return Change(path, found, content, "100755" if file.stat().st_mode & 0o100 else "100644")

    def subfolders(self, folder: str) -> list[str]:
        """Return the folders that the disk has in this one, including those that git ignores."""
        try:
            with os.scandir(self._root / folder) as entries:
                return sorted(prefix(folder) + entry.name for entry in entries if entry.is_dir())
        except OSError:
            return []

    def has_file(self, path: str) -> bool:
        return os.path.isfile(self._root / path)

    def is_link(self, path: str) -> bool:
        return os.path.islink(self._root / path)

    def leads_through(self, link: str, other_link: str) -> bool:
        """Whether the first link reaches its file by way of the second."""
        place, passed = self._root / link, set()
        while place.is_symlink() and place not in passed:
            passed.add(place)
            target = place.parent / os.readlink(place)
            place = Path(os.path.realpath(target.parent), target.name)
        # Under `core.symlinks=false` a link is a plain file here, and where it leads cannot be followed.
        return not passed or self._root / other_link in passed

    def is_checked(self, folder: str) -> bool:
        return self._tree.is_dir(folder)

    def uncommitted_texts(self, changes: Sequence[Change]) -> dict[str, list[str]]:
        """The texts that these changes delete and that git could not bring back, each with the files that hold it."""
        deleted = {
            change.path: change.before for change in changes if change.after is None and change.mode != LINK_MODE
        }
        texts: dict[str, list[str]] = {}
        for path, source in deleted.items():
            text = _as_text(source or b"")
            if text.strip() and text != self._committed_text(path):
                texts.setdefault(text, []).append(path)
        return texts

    def _committed_text(self, path: str) -> str | None:
        try:
            return _as_text(self._last_commit.read(path)) if self._last_commit else None
        except NslintError:
            return None

    @cached_property
    def _last_commit(self) -> Tree | None:
        try:
            return commit_tree(self._root, "HEAD") if self._tree.from_git else None
        except NslintError:
            return None

    @termination_deferred()
    def apply(self, changes: Sequence[Change]) -> None:
        """Make all changes, or none. New contents are written beside the files first; the rest is only renames."""
        # A project's new settings come before the deletion that needs them, should the process be killed outright.
        ordered = sorted(changes, key=lambda change: change.after is None)
        steps = [_StagedChange(self._location(change.path), change) for change in ordered]
        try:
            with ExitStack() as spares, ExitStack() as undo:
                for step in steps:
                    spares.callback(step.clean_up)
                    step.prepare()
                for step in steps:
                    step.ensure_unchanged()
                    undo.callback(step.take_back)
                    step.take()
                undo.pop_all()
        except OSError as error:
            reason = f"the file cannot be changed: {error.strerror}"
            raise NslintError(f"{step.change.path}: {reason}", _NOTHING_CHANGED) from None

    def remove_leftovers(self) -> list[str]:
        """Delete the drafts and backups of a run that was killed outright, and return their paths."""
        removed = []
        for path in self._tree.walk(ROOT):
            if path.endswith(".tmp") and is_spare(basename(path)):
                with suppress(OSError, FileError):
                    self._location(path).unlink()
                    removed.append(path)
        return removed

    def _location(self, path: str) -> Path:
        """Return a path's place on the disk, or raise FileError if it is unsafe. Every write goes through here."""
        file = self._root / path
        if Path(path).anchor or {"..", ".git"} & set(Path(path.lower()).parts) or file == self._root:
            raise FileError(path, "it lies outside the folder that is checked")
        folder = os.path.dirname(file)
        if os.path.normcase(os.path.realpath(folder)) != os.path.normcase(folder) or not os.path.isdir(folder):
            raise FileError(path, "in the working tree, its folder is missing or is a link")
        return file


class _StagedChange:
    """One change, with its new contents and a copy of the old ones kept beside the file."""

    def __init__(self, file: Path, change: Change) -> None:
        self.change = change
        self._file = file
        self._draft, self._backup = spare_beside(file), spare_beside(file)

    def prepare(self) -> None:
        if self.change.before is not None:
            shutil.copy2(self._file, self._backup, follow_symlinks=False)
            copy_owner(self._file, self._backup)
        if self.change.after is not None:
            write_draft(self._draft, self.change.after, self._file)

    def ensure_unchanged(self) -> None:
        """Raise NslintError if another program, such as an editor, has saved the file since it was checked."""
        if _contents(self._file, self.change.path) != self.change.before:
            raise NslintError(f"{self.change.path}: another program has just changed the file", _NOTHING_CHANGED)

    def take(self) -> None:
        if self.change.after is None:
            self._file.unlink()
        else:
            os.replace(self._draft, self._file)

    def take_back(self) -> None:
        if self.change.before is None:
            self._file.unlink(missing_ok=True)
        else:
            os.replace(self._backup, self._file)

    def clean_up(self) -> None:
        for spare in (self._draft, self._backup):
            with suppress(OSError):
                spare.unlink()


def _contents(file: Path, path: str) -> bytes | None:
    if file.is_symlink():
        return os.fsencode(os.readlink(file))
    return read_file(file, path) if file.is_file() else None


def _as_text(content: bytes) -> str:
    return content.decode("utf-8-sig", errors="backslashreplace").replace("\r\n", "\n")


def _with_crlf(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
