"""The disk itself, listed on demand: an installed environment can point anywhere."""

from __future__ import annotations

import os
import posixpath
from collections import Counter
from collections.abc import Sequence

from nslint.files.disk import read_file
from nslint.files.tree import Listing, Tree
from nslint.files.working_tree import ENVIRONMENT_MARKS, NEVER_SOURCE
from nslint.model.errors import FileError
from nslint.model.limits import MAX_FOLDER_DEPTH, MAX_WALKED_FILES, MAX_WAYS_TO_FOLDER
from nslint.model.paths import ROOT, prefix


class DiskTree(Tree):
    """Paths are relative to `base` where they lie below it, and otherwise absolute. Links are followed."""

    is_on_disk = True

    def __init__(self, base: str) -> None:
        self._base = base
        self._above = os.path.join(base, "")
        self._listings: dict[str, Listing] = {}
        self._unlisted: dict[str, str] = {}
        self.unlisted = self._unlisted
        self._ways_to: Counter[str] = Counter()

    def path(self, *parts: str) -> str:
        """The tree path of a place, given as the operating system names it."""
        location = os.path.normpath(os.path.join(self._base, *parts))
        if os.path.normcase(os.path.join(location, "")).startswith(os.path.normcase(self._above)):
            location = location[len(self._above) :] or ROOT
        return location.replace(os.sep, "/")

    def location(self, path: str) -> str:
        return os.path.join(self._base, path)

    def listdir(self, folder: str) -> Listing:
        listing = self._listings.get(folder)
        if listing is None:
            files, folders = [], []
            try:
                with os.scandir(self.location(folder)) as entries:
                    for entry in entries:
                        if entry.is_symlink() and not os.path.exists(entry.path):
                            continue  # asking a link that loops what it is would raise
                        if entry.is_file():
                            files.append(entry.name)
                        elif entry.is_dir():
                            folders.append(entry.name)
                            if entry.is_symlink():
                                self._count_way(prefix(folder) + entry.name)
            except PermissionError:
                self._unlisted[folder] = "this folder cannot be read: permission denied"
            except (OSError, ValueError):
                pass  # Python, too, finds nothing in a folder that it cannot list
            listing = self._listings[folder] = Listing(frozenset(files), frozenset(folders))
        return listing

    def _count_way(self, link: str) -> None:
        """A few links can make a few folders stand for billions."""
        target = os.path.realpath(self.location(link))
        self._ways_to[target] += 1
        if self._ways_to[target] > MAX_WAYS_TO_FOLDER:
            raise FileError(target, f"links lead to it in more than {MAX_WAYS_TO_FOLDER} ways, which is the limit")

    def walk(self, folder: str) -> Sequence[str]:
        """Leaves out what a working tree leaves out: caches, and environments below the folder."""
        found: list[str] = []
        pending, seen = [folder], 0
        while pending:
            current = pending.pop()
            files, folders = self.listdir(current)
            seen += len(files) + len(folders)
            if seen > MAX_WALKED_FILES:  # an install may point at the whole disk
                raise FileError(
                    folder, f"it holds more than {MAX_WALKED_FILES:,} files and folders, which is the limit"
                )
            if current == folder or not any(mark in files or mark in folders for mark in ENVIRONMENT_MARKS):
                found += [prefix(current) + name for name in files]
                pending += filter(self.can_enter, [prefix(current) + name for name in folders - NEVER_SOURCE])
        return sorted(found)

    def can_enter(self, folder: str) -> bool:
        """False for a link back to a folder above it, through which a walk would not end."""
        location = self.location(folder)
        if not os.path.islink(location):
            return folder.count("/") < MAX_FOLDER_DEPTH
        target, above = os.path.realpath(location), location
        while above != (above := os.path.dirname(above)):
            if os.path.realpath(above) == target:
                return False
        return True

    def is_file(self, path: str) -> bool:
        folder, name = posixpath.split(path)
        return name in self.listdir(folder or ROOT).files

    def is_dir(self, path: str) -> bool:
        return os.path.isdir(self.location(path))

    def read(self, path: str) -> bytes:
        return read_file(self.location(path), path)
