"""Gitignore-style patterns, matched by pathspec as hatchling matches them.

Loading pathspec and compiling a typical .gitignore costs more than reading a project, and nearly always nothing
matches. So a cheap test first drops the patterns that cannot match any of the paths at hand.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from nslint.files.toml import Table
from nslint.files.tree import Tree
from nslint.model.errors import FileError

_WILDCARD = re.compile(r"[*?]|\[\w+\]")
_INTRICATE = re.compile(r"\\|\[(?!\w+\])")  # escapes, ranges and negated sets: only pathspec is trusted with them


def matched_by(table: Table, key: str, paths: Collection[str], before: Sequence[str] = ()) -> set[str]:
    """The paths that a setting's patterns select, where those of `before` come first in the list."""
    patterns = [*before, *(table.strings(key) or ())]
    try:
        return matching(patterns, paths, table.path)
    except FileError as error:
        raise table.error(key, f"cannot be applied: {error.reason}") from None


def ignore_patterns(tree: Tree, path: str) -> list[str]:
    # Unlike git, the backends take a byte order mark for a part of the first pattern.
    return tree.read(path).decode(errors="replace").splitlines()


def matching(patterns: Sequence[str], paths: Collection[str], origin: str) -> set[str]:
    """The paths that the patterns of the file `origin` select. One that ends in `/` is a folder."""
    if not patterns or not paths:
        return set()
    names = set("/".join(paths).split("/"))
    text = f"/{'/'.join(names)}/"
    possible = tuple(
        pattern
        for pattern, clue, parts in _with_clues(tuple(patterns))
        if clue in text and all(part in names or any(fnmatchcase(name, part) for name in names) for part in parts)
    )
    try:
        return set(filter(_compile(possible), paths)) if possible else set()
    except (ValueError, re.error) as error:
        raise FileError(origin, f"a pattern is invalid ({error})") from None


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

    return GitIgnoreSpec.from_lines(patterns).match_file
