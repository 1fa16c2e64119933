"""TOML tables whose getters check types, so that a wrong one is an error with its file, key and line."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import tomli

from nslint.files.tree import Tree
from nslint.model.errors import FileError

T = TypeVar("T")

_AFTER_KEY = re.compile(r"""["']?[ \t]*[=.\]]""")


class Table:
    """One table of a file. A missing key gives None, or an empty table where a table is asked for."""

    def __init__(self, values: Mapping[str, Any], path: str, text: str = "", keys: tuple[str, ...] = ()) -> None:
        self.values = values
        self.path = path
        self.text = text  # of the whole file
        self._keys = keys

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def __iter__(self) -> Iterator[str]:
        return iter(self.values)

    def __bool__(self) -> bool:
        return bool(self.values)

    def table(self, *keys: str) -> Table:
        table = self
        for key in keys:
            table = table._child(key, table._typed(key, dict, "a table") or {})
        return table

    def tables(self, key: str) -> list[Table]:
        return [self._child(key, values) for values in self._list(key, dict, "a list of tables") or ()]

    def one_or_more_tables(self, key: str) -> list[Table]:
        return self.tables(key) if isinstance(self.values.get(key), list) else [self.table(key)]

    def string(self, key: str) -> str | None:
        value: str | None = self._typed(key, str, "a string")
        return value

    def boolean(self, key: str, default: bool = False) -> bool:
        value: bool | None = self._typed(key, bool, "true or false")
        return default if value is None else value

    def strings(self, key: str) -> list[str] | None:
        return self._list(key, str, "a list of strings")

    def string_table(self, key: str) -> dict[str, str]:
        table = self.table(key)
        return {name: table.string(name) or "" for name in table}

    def peek(self, kind: type[T], *keys: str) -> T | None:
        """The value at these keys if it is of that kind. Never an error: for a file that may be broken elsewhere."""
        value: object = self.values
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value if isinstance(value, kind) else None

    def with_value(self, key: str, value: object) -> Table:
        """The same table with one value replaced: a setting's short form, spelled out."""
        return Table({**self.values, key: value}, self.path, self.text, self._keys)

    def dotted(self, key: str) -> str:
        return ".".join((*self._keys, key))

    def line(self, key: str) -> int:
        """Where a key stands, found by following its parents through the text: tomli keeps no positions."""
        position = 0
        for part in (*self._keys, key):
            position = next(_places_of(part, self.text, self.text.rfind("\n", 0, position) + 1), position)
        return self.text.count("\n", 0, position) + 1

    def error(self, key: str, complaint: str, hint: str = "") -> FileError:
        """An error that reads `<dotted key> <complaint>`."""
        return FileError(self.path, f"{self.dotted(key)} {complaint}", self.line(key), hint)

    def _child(self, key: str, values: Mapping[str, Any]) -> Table:
        return Table(values, self.path, self.text, (*self._keys, key))

    def _typed(self, key: str, kind: type, allowed: str) -> Any:
        value = self.values.get(key)
        if value is not None and not isinstance(value, kind):
            raise self.error(key, f"must be {allowed}")
        return value

    def _list(self, key: str, kind: type, allowed: str) -> list[Any] | None:
        items: list[Any] | None = self._typed(key, list, allowed)
        if items and not all(isinstance(item, kind) for item in items):
            raise self.error(key, f"must be {allowed}")
        return items


def _places_of(key: str, text: str, start: int) -> Iterator[int]:
    """Where a word stands as a key or in a table's header, outside comments, from the start of a line on."""
    while (place := text.find(key, start)) >= 0:
        start = place + 1
        before = text[place - 1 : place]
        if before.isalnum() or before in ("_", "-") or not _AFTER_KEY.match(text, place + len(key)):
            continue
        if "#" not in text[text.rfind("\n", 0, place) + 1 : place]:
            yield place
        start = text.find("\n", place) + 1 or len(text) + 1


def parse_toml(text: str, path: str) -> Table:
    try:
        return Table(tomli.loads(text), path, text)
    except tomli.TOMLDecodeError as error:
        raise FileError(path, f"the file is not valid TOML: {error.msg}", error.lineno) from None
    except (RecursionError, ValueError):
        raise FileError(path, "the file is not valid TOML: a value is too deeply nested or too long") from None


def read_toml(tree: Tree, path: str) -> Table:
    """The file's top table; an empty one if there is no such file."""
    return parse_toml(tree.text(path), path) if tree.is_file(path) else Table({}, path)
