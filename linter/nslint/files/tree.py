"""The one window on the checked files: names are listed, and contents read on demand."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from nslint.model.errors import FileError, MalformedFileError
from nslint.model.installs import NO_FILES
from nslint.model.paths import ROOT, ancestors, basename, parent, prefix


class Listing(NamedTuple):
    files: frozenset[str]
    folders: frozenset[str]


class Tree(ABC):
    # A link that was followed -> its target. What is below a link to a folder is listed under both names.
    links: Mapping[str, str] = NO_FILES
    # A path that exists but is not listed -> why: a link that leaves the tree, a folder that cannot be opened.
    unlisted: Mapping[str, str] = NO_FILES
    # Whether git chose the files, so that untracked, ignored ones are already left out.
    from_git: bool = False
    # The absolute folder that the paths are relative to, where the tree is a checkout or one of its snapshots.
    root_on_disk: Path | None = None
    # Whether each read opens a file of its own, so that a second process may read at the same time.
    is_on_disk: bool = False

    @abstractmethod
    def listdir(self, folder: str) -> Listing:
        """The names directly in a folder; none if there is no such folder."""

    @abstractmethod
    def walk(self, folder: str) -> Sequence[str]:
        """The path of every file below a folder, sorted."""

    @abstractmethod
    def read(self, path: str) -> bytes:
        """A file's contents, or FileError."""

    def read_once(self, path: str) -> bytes:
        """As `read`, for a pass over more files than are worth keeping in memory."""
        return self.read(path)

    def is_file(self, path: str) -> bool:
        return basename(path) in self.listdir(parent(path)).files

    def is_dir(self, path: str) -> bool:
        return path == ROOT or basename(path) in self.listdir(parent(path)).folders

    def text(self, path: str) -> str:
        return decoded(self.read(path), path)

    def line_of(self, path: str, needle: str) -> int:
        """The line to point at for `needle`: the first, if the file does not hold it."""
        return self.find_line(path, needle) or 1

    def find_line(self, path: str, needle: str) -> int | None:
        """The first line of a file that holds `needle` as whole words, outside a comment."""
        try:
            lines = self.read(path).splitlines()
        except FileError:
            return None
        wanted = needle.encode(errors="replace")
        for number, line in enumerate(lines, 1):
            if wanted in line and re.search(rb"(?!\B\w)%b(?<!\w\B)" % re.escape(wanted), line.partition(b"#")[0]):
                return number
        return None

    def real_path(self, path: str) -> str:
        """Where a path leads once links are followed."""
        link = next((place for place in (path, *ancestors(path)) if place in self.links), None)
        return path if link is None else self.links[link] + path[len(link) :]


def decoded(data: bytes, path: str) -> str:
    """A UTF-8 file's contents, without a BOM and with `\\n` line ends."""
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise MalformedFileError(path, "the file is not UTF-8 text", line, "save it as UTF-8") from None


class ListedTree(Tree):
    """A tree whose paths are all known up front. Folders are slices of the sorted list, so none is built unasked."""

    def __init__(
        self,
        paths: Iterable[str],
        read: Callable[[str], bytes],
        *,
        links: Mapping[str, str] = NO_FILES,
        unlisted: Mapping[str, str] = NO_FILES,
        from_git: bool = False,
    ) -> None:
        self._paths = sorted(paths)
        self._known = frozenset(self._paths)
        self._read = read
        self._contents: dict[str, bytes] = {}  # so a file that changes meanwhile looks the same throughout
        self._listings: dict[str, Listing] = {}
        self.links = links
        self.unlisted = unlisted
        self.from_git = from_git

    def _span(self, folder: str) -> tuple[int, int]:
        if folder == ROOT:
            return 0, len(self._paths)
        start = bisect_left(self._paths, folder + "/")
        return start, bisect_left(self._paths, folder + "0", start)  # "0" is the character after "/"

    def listdir(self, folder: str) -> Listing:
        listing = self._listings.get(folder)
        if listing is None:
            files, folders = [], []
            above = prefix(folder)
            index, end = self._span(folder)
            while index < end:
                name, slash, _ = self._paths[index][len(above) :].partition("/")
                if slash:
                    folders.append(name)
                    index = bisect_left(self._paths, f"{above}{name}0", index, end)
                else:
                    files.append(name)
                    index += 1
            listing = self._listings[folder] = Listing(frozenset(files), frozenset(folders))
        return listing

    def walk(self, folder: str) -> Sequence[str]:
        start, end = self._span(folder)
        return self._paths[start:end]

    def is_file(self, path: str) -> bool:
        return path in self._known

    def is_dir(self, path: str) -> bool:
        first = bisect_left(self._paths, path + "/")
        return path == ROOT or (first < len(self._paths) and self._paths[first].startswith(path + "/"))

    def read(self, path: str) -> bytes:
        data = self._contents[path] = self.read_once(path)
        return data

    def read_once(self, path: str) -> bytes:
        if path not in self._known:
            raise FileError(path, self.unlisted.get(path, "there is no such file"))
        return self._contents[path] if path in self._contents else self._read(path)


def memory_tree(files: Mapping[str, bytes]) -> ListedTree:
    return ListedTree(files, files.__getitem__)
