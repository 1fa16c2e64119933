"""Gitignore-style patterns, matched by pathspec as hatchling matches them."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache

from nslint.files.toml import Table
from nslint.files.tree import Tree
from nslint.model.errors import FileError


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
    try:
        return set(filter(_matcher(tuple(patterns)), paths))
    except (ValueError, re.error) as error:
        raise FileError(origin, f"a pattern is invalid ({error})") from None


@lru_cache(maxsize=128)  # the projects of a repository mostly share one .gitignore
def _matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec  # slow to import

    return GitIgnoreSpec.from_lines(patterns).match_file
