"""Gitignore-style patterns, matched by pathspec as hatchling matches them.

Loading pathspec and compiling a typical .gitignore costs more than reading a project, and nearly always nothing
matches. So a cheap test first drops the patterns that cannot match any of the paths at hand.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from nslint.files.tree import Tree
from nslint.model.paths import ROOT, join, parent

_WILDCARD = re.compile(r"[*?]|\[\w+\]")
_INTRICATE = re.compile(r"\\|\[(?!\w+\])")  # escapes, ranges and negated sets: only pathspec is trusted with them


def matching(patterns: Sequence[str], paths: Collection[str]) -> set[str]:
    """The paths that the patterns select. One that ends in `/` is a folder. ValueError for an invalid pattern."""
    if not patterns or not paths:
        return set()
    names = set("/".join(paths).split("/"))
    text = f"/{'/'.join(names)}/"
    possible = tuple(
        pattern
        for pattern, clue, parts in _with_clues(tuple(patterns))
        if clue in text and all(part in names or any(fnmatchcase(name, part) for name in names) for part in parts)
    )
    return set(filter(_compile(possible), paths)) if possible else set()


def nearest_file(tree: Tree, folder: str, name: str) -> str | None:
    """The file of that name in the folder, or else in the closest one above it."""
    while not tree.is_file(path := join(folder, name)):
        if folder == ROOT:
            return None
        folder = parent(folder)
    return path


@lru_cache(maxsize=128)
def _with_clues(patterns: tuple[str, ...]) -> list[tuple[str, str, list[str]]]:
    """Each pattern, with text that occurs in `/name/` for some name of a matching path, and the names it needs."""
    clued: list[tuple[str, str, list[str]]] = []
    for pattern in patterns:
        if not pattern.strip() or pattern.startswith("#"):
            continue
        names = pattern.rstrip().removeprefix("!").split("/")
        parts = [part for part in names if part not in ("", "**") and not _INTRICATE.search(part)]
        literals = (literal for part in parts for literal in _WILDCARD.split(f"/{part}/"))
        clued.append((pattern, max(literals, key=len, default=""), parts))
    return clued


@lru_cache(maxsize=128)
def _compile(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(patterns).match_file
    except re.error as error:  # a range such as [z-a]
        raise ValueError(str(error)) from None
