"""Gitignore-style patterns, matched by pathspec as hatchling matches them."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache

from nslint.files.toml import Table
from nslint.files.tree import Tree
from nslint.model.errors import FileError

_NOT_FIXED = re.compile(r"[!*?\s]|//+|\[.*")
_FEW_LETTERS = re.compile(r"([^[\\]*)\[([a-zA-Z]{1,4})\](.*)")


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
    # pathspec tries every pattern on every path. Most are ruled out by a plain search for a part that they must match.
    all_paths = "/" + "/\n/".join(paths) + "/"
    possible = [(pattern, text) for pattern, text in _with_fixed_text(tuple(patterns)) if text in all_paths]
    if not possible:
        return set()
    selected = set()
    try:
        for path in paths:
            enclosed = f"/{path}/"
            applying = tuple([pattern for pattern, text in possible if text in enclosed])
            if applying and _matcher(applying)(path):
                selected.add(path)
    except (ValueError, re.error) as error:
        raise FileError(origin, f"a pattern is invalid ({error})") from None
    return selected


@lru_cache(maxsize=128)  # the projects of a repository mostly share one .gitignore
def _with_fixed_text(lines: tuple[str, ...]) -> list[tuple[str, str]]:
    """Each pattern, with its longest part that stands in every path that it matches, once that is put in slashes."""
    patterns = [
        pattern for line in lines if line.strip() and not line.startswith("#") for pattern in _spelled_out(line)
    ]
    return [
        (pattern, "" if "\\" in pattern else max(_NOT_FIXED.split(f"/{pattern.strip('/')}/"), key=len))
        for pattern in patterns
    ]


def _spelled_out(pattern: str) -> list[str]:
    """`*.pyc` and `*.pyo` for `*.py[co]`, whose own fixed text would rule out no module."""
    match = _FEW_LETTERS.fullmatch(pattern)
    return [match[1] + letter + match[3] for letter in match[2]] if match else [pattern]


@lru_cache(maxsize=1024)
def _matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec  # slow to import

    return GitIgnoreSpec.from_lines(patterns).match_file
