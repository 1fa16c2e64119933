"""Change several files on the disk: all of them, or none."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from nslint.files.disk import read_file
from nslint.files.tree import Tree
from nslint.files.writing import spare_beside, write_draft
from nslint.model.errors import FileError, NslintError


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

    def guard(self, path: str) -> None:
        """FileError unless the entry lies in the repository, and is as it was checked."""
        self.change(path, None)

    def change(self, path: str, content: bytes | None) -> Change:
        file = self._root / path
        if Path(os.path.realpath(file.parent)) != file.parent or not file.parent.is_dir():
            raise FileError(path, "in the working tree, its folder is missing or is a link")
        if not self._tree.is_file(path):
            if os.path.lexists(file):
                raise FileError(path, "the working tree has such a file, which git does not track")
            return Change(path, None, content, "100644")
        if path in self._tree.links and file.is_symlink():
            return Change(path, os.fsencode(os.readlink(file)), content, "120000")
        checked = self._tree.read(path)
        found = read_file(file, path) if file.is_file() and not file.is_symlink() else None
        if found == _with_crlf(checked) != checked:  # git's `core.autocrlf`
            content = content and _with_crlf(content)
        elif found != checked:
            raise FileError(path, "the working tree has changes to it that are not staged")
        return Change(path, found, content, "100755" if file.stat().st_mode & 0o100 else "100644")

    def apply(self, changes: Sequence[Change]) -> None:
        """All that needs space is written beside the files first. From then on it takes only renames, either way."""
        # A switch of the package search comes before the deletion that needs it, should the process be killed.
        ordered = sorted(changes, key=lambda change: change.after is None)
        try:
            with ExitStack() as spares:
                steps = []
                for change in ordered:
                    steps.append(step := _Step(self._root / change.path, change))
                    spares.callback(step.clean_up)
                    step.prepare()
                with ExitStack() as undo:
                    for step in steps:
                        undo.callback(step.take_back)
                        step.take()
                    undo.pop_all()
        except OSError as error:
            reason = f"the file cannot be changed: {error.strerror}"
            raise NslintError(f"{step.change.path}: {reason}", "No file was changed.") from None


class _Step:
    def __init__(self, file: Path, change: Change) -> None:
        self.change = change
        self._file = file
        self._draft, self._backup = spare_beside(file), spare_beside(file)

    def prepare(self) -> None:
        if self.change.before is not None:
            shutil.copy2(self._file, self._backup, follow_symlinks=False)
        if self.change.after is not None:
            write_draft(
                self._draft, self.change.after, None if self.change.before is None else self._file.stat().st_mode
            )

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


def _with_crlf(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
