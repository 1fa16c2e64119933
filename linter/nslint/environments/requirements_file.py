"""The lines of a requirements file, as pip reads them."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from nslint.files.tree import Tree
from nslint.model.errors import FileError
from nslint.model.paths import join, parent

_COMMENT = re.compile(r"(?:^|\s)#.*")
_FIRST_OPTION = re.compile(r"(?:^| )(?=-)")
# pip also takes any unambiguous beginning of a long option.
_OPTIONS = {"-e": "--editable", "-r": "--requirement", "-C": "--config-settings"}


class Entry(NamedTuple):
    path: str
    line: int
    target: str  # a requirement, a path or a URL
    editable: bool
    config_settings: dict[str, str]


def read_entries(tree: Tree, path: str) -> Iterator[Entry]:
    """What a file asks for, with the files that it includes. Each file is read once, so a cycle ends."""
    seen, pending = {path}, [path]
    while pending:
        current = pending.pop()
        for number, line in _logical_lines(tree.text(current)):
            target, *rest = _FIRST_OPTION.split(line, maxsplit=1)
            options = _options(rest[0], current, number) if rest else []
            settings = dict(value.partition("=")[::2] for option, value in options if option == "--config-settings")
            given = dict(reversed(options))
            if target or "--editable" in given:
                yield Entry(current, number, given.get("--editable", target), "--editable" in given, settings)
            elif (name := given.get("--requirement")) and "://" not in name:
                included = join(parent(current), name)
                if not tree.is_file(included):
                    raise FileError(current, f"it includes {name}, which is not a file of the repository", number)
                if included not in seen:
                    seen.add(included)
                    pending.append(included)


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    pieces: list[str] = []
    for number, line in enumerate([*text.splitlines(), ""], 1):
        is_comment = line.lstrip().startswith("#")
        if line.endswith("\\") and not is_comment:
            pieces.append(line.strip("\\"))
            continue
        if joined := _COMMENT.sub("", "".join(pieces) + ("" if is_comment else line)).strip():
            yield number - len(pieces), joined
        pieces.clear()


def _options(text: str, path: str, line: int) -> list[tuple[str, str]]:
    """The options that matter here, by their long names, with their values."""
    if text.startswith("--hash") and " -C" not in text and "--config" not in text:
        return []  # a lock file has thousands of these, and shlex is slow
    try:
        words = iter(shlex.split(text))
    except ValueError as error:
        raise FileError(path, f"pip cannot split this line: {str(error).lower()}", line) from None
    found = []
    for word in words:
        name, value = word.partition("=")[::2] if word.startswith("--") else (word[:2], word[2:])
        for short, long in _OPTIONS.items():
            if name == short or (len(name) > 3 and long.startswith(name)):
                found.append((long, value or next(words, "")))
    return found
