"""The line of every key and list item of a TOML file, which tomli does not keep."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache

import tomli

Keys = tuple[str | int, ...]  # the way to a value: the names of tables, and the indexes of list items

_TOKEN = (
    r'''"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*"'''  # basic strings
    r"""|'''.*?'{3,5}|'[^']*'"""  # literal strings
    r"|\#[^\n]*|[\w-]+|[^ \t]"
)


@lru_cache(maxsize=4)  # several lines of one file are asked for together
def lines_of_keys(text: str) -> Mapping[Keys, int]:
    """The line on which each key and list item is first mentioned. The text must be valid TOML."""
    lines: dict[Keys, int] = {}
    for keys, line in _Scanner().mentions(text):
        for end in range(len(keys)):
            lines.setdefault(keys[: end + 1], line)
    return lines


class _Scanner:
    def __init__(self) -> None:
        self._table: Keys = ()  # that of the last heading
        self._value: Keys | None = None  # the value that is being read; None while a key or a heading is
        self._enclosing: list[Keys] = []  # the inline tables and lists that are open
        self._item_counts: Counter[Keys] = Counter()  # the items of each list so far
        self._key_parts: list[str] = []
        self._heading_brackets = 0

    def mentions(self, text: str) -> Iterator[tuple[Keys, int]]:
        line = 1
        for token in re.findall(_TOKEN, text, re.DOTALL):
            if token == "\n" or token[0] == "#":
                self._value = self._value if self._enclosing else None
            elif token in ("}", "]") and self._enclosing:
                self._value = self._enclosing.pop()
            elif keys := self._in_key(token) if self._value is None else self._in_value(token, self._value):
                yield keys, line
            line += token.count("\n")

    def _in_value(self, token: str, value: Keys) -> Keys | None:
        """The value that the token belongs to, if it is no separator."""
        if token == ",":
            is_list = self._item_counts[self._enclosing[-1]] > 0
            self._value = self._next_item(self._enclosing[-1]) if is_list else None
            return None
        if token in ("{", "["):
            self._enclosing.append(value)
            self._value = None if token == "{" else self._next_item(value)
        return value

    def _in_key(self, token: str) -> Keys | None:
        """The key or the heading that the token completes, if any."""
        parts = tuple(self._key_parts)
        if token == "=":
            self._key_parts = []
            self._value = (*(self._enclosing[-1] if self._enclosing else self._table), *parts)
            return self._value
        if token == "]":
            if parts:
                self._table = self._next_item(parts) if self._heading_brackets == 2 else parts
            self._key_parts, self._heading_brackets = [], 0
            return self._table
        if token == "[":
            self._heading_brackets += 1
        elif token != ".":
            self._key_parts.append(tomli.loads(f"key = {token}")["key"] if token[0] in "\"'" else token)
        return None

    def _next_item(self, keys: Keys) -> Keys:
        self._item_counts[keys] += 1
        return (*keys, self._item_counts[keys] - 1)
