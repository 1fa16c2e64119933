"""The line of every key and list item of a TOML file, which tomli does not keep."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

import tomli

from nslint.config.kinds import Keys

_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*"'''  # basic strings
    r"""|'''.*?'{3,5}|'[^']*'"""  # literal strings
    r"|\#[^\n]*|[\w-]+|[^ \t]",
    re.DOTALL,
)


def lines_of_keys(text: str) -> dict[Keys, int]:
    """Where each is first mentioned. The text must be valid TOML."""
    lines: dict[Keys, int] = {}
    for keys, line in _mentions(text):
        for end in range(len(keys)):
            lines.setdefault(keys[: end + 1], line)
    return lines


def _mentions(text: str) -> Iterator[tuple[Keys, int]]:
    table: Keys = ()
    current: Keys | None = None  # the value that is being read; None while a key or a heading is
    enclosing: list[Keys] = []  # the inline tables and lists that are open
    counts: Counter[Keys] = Counter()  # the items of each list so far
    parts: list[str] = []
    brackets, line = 0, 1
    for token in _TOKEN.findall(text):
        if token == "\n" or token[0] == "#":
            current = current if enclosing else None
        elif token in ("}", "]") and enclosing:
            current = enclosing.pop()
        elif current is not None and token == ",":
            current = None if counts[enclosing[-1]] == 0 else _next_item(enclosing[-1], counts)
        elif current is not None:
            yield current, line
            if token in ("{", "["):
                enclosing.append(current)
                current = None if token == "{" else _next_item(current, counts)
        elif token == "=":
            current, parts = (*(enclosing[-1] if enclosing else table), *parts), []
            yield current, line
        elif token == "[":
            brackets += 1
        elif token == "]":
            if parts:
                table = _next_item(tuple(parts), counts) if brackets == 2 else tuple(parts)
                yield table, line
            parts, brackets = [], 0
        elif token != ".":
            parts.append(tomli.loads(f"key = {token}")["key"] if token[0] in "\"'" else token)
        line += token.count("\n")


def _next_item(keys: Keys, counts: Counter[Keys]) -> Keys:
    counts[keys] += 1
    return (*keys, counts[keys] - 1)
