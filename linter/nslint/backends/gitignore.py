"""Gitignore-style patterns, matched by pathspec as hatchling matches them.

Loading pathspec and compiling a typical .gitignore costs more than reading a project, and nearly always nothing
matches. So cheap tests first drop the patterns that cannot match any of the paths at hand, and settle plain names.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from fnmatch import translate
from functools import lru_cache
from typing import NamedTuple

from nslint.files.toml import Table
from nslint.files.tree import Tree
from nslint.model.errors import FileError

_START = "\0/"  # put before a path, so that a search for text can be anchored
_NOT_LITERAL = re.compile(r"/?\*\*+/?|[*?]|\[[\w-]+\]|\[.*|\\", re.DOTALL)
_INTRICATE = re.compile(r"\\|\[(?![\w-]+\])")  # escapes and negated sets: only pathspec is trusted with them


class _Pattern(NamedTuple):
    text: str
    clue: str  # occurs in `_START + path + "/"` for every path that it matches
    is_plain: bool  # and only for those
    wild_names: list[str]  # each matches some name in such a path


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
    joined = _START + f"/{_START}".join(paths) + "/"
    possible = [pattern for pattern in _analyse(tuple(patterns)) if pattern.clue in joined]
    if any(pattern.wild_names for pattern in possible):
        names = set(joined.split("/"))
        possible = [each for each in possible if all(any(map(_name_matcher(name), names)) for name in each.wild_names)]
    candidates = {path for pattern in possible for path in paths if pattern.clue in f"{_START}{path}/"}
    if all(pattern.is_plain for pattern in possible):
        return candidates
    try:
        return set(filter(_compile(tuple(pattern.text for pattern in possible)), candidates))
    except (ValueError, re.error) as error:
        raise FileError(origin, f"a pattern is invalid ({error})") from None


@lru_cache(maxsize=128)
def _analyse(patterns: tuple[str, ...]) -> list[_Pattern]:
    return [_analyse_one(text) for text in patterns if text.strip() and not text.startswith("#")]


@lru_cache(maxsize=4096)  # the .gitignore files of one repository share most of their lines
def _analyse_one(text: str) -> _Pattern:
    body = text.rstrip().removeprefix("!").replace("\\#", "#")
    is_anchored = "/" in body.removesuffix("/")
    literals = _NOT_LITERAL.split(f"{_START if is_anchored else '/'}{body.strip('/')}/")
    if text.endswith("\\ "):
        literals.pop()
    is_plain = len(literals) == 1 and body == text and "" not in body.removeprefix("/").split("/")
    wild_names = [name for name in body.split("/") if _NOT_LITERAL.search(name) and not _INTRICATE.search(name)]
    return _Pattern(text, max(literals, key=len), is_plain, wild_names)


@lru_cache(maxsize=1024)
def _name_matcher(name: str) -> Callable[[str], object]:
    return re.compile(translate(name)).match


@lru_cache(maxsize=128)
def _compile(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(patterns).match_file
