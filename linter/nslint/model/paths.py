"""Paths inside a tree: strings with `/` on every platform, relative to the root, which is `.`."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from fnmatch import fnmatchcase

ROOT = "."


def prefix(folder: str) -> str:
    """What every path below `folder` starts with."""
    return "" if folder == ROOT else folder + "/"


def join(folder: str, *parts: str) -> str:
    """Join and normalise. The result may leave the tree: see `leaves_tree`."""
    return posixpath.normpath(posixpath.join(folder, *parts))


def parent(path: str) -> str:
    return path.rpartition("/")[0] or ROOT


def basename(path: str) -> str:
    return path.rpartition("/")[2]


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it."""
    return path == folder or path.startswith(prefix(folder))


def relative(path: str, folder: str) -> str:
    """`path`, which is within `folder`, as seen from there."""
    return ROOT if path == folder else path[len(prefix(folder)) :]


def leaves_tree(path: str) -> bool:
    """Whether a normalised path is absolute or climbs above the root."""
    return path == ".." or path.startswith(("../", "/")) or path[1:3] in (":/", ":\\")


def ancestors(path: str) -> Iterator[str]:
    """The folders above `path`, nearest first, ending with the root."""
    while path != ROOT:
        path = parent(path)
        yield path


def matches_glob(glob: list[str], parts: list[str]) -> bool:
    """Both are split at `/`. `**` stands for any number of folders."""
    reached = {0}  # how many of the parts the glob so far can stand for
    for piece in glob:
        if piece == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {count + 1 for count in reached if count < len(parts) and fnmatchcase(parts[count], piece)}
        if not reached:
            return False
    return len(parts) in reached
