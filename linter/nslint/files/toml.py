"""TOML tables whose getters check types, so that a wrong one is an error with its file, key and line."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import tomli

from nslint.files.toml_lines import Keys, lines_of_keys
from nslint.files.tree import Tree
from nslint.model.errors import FileError, MalformedFileError

T = TypeVar("T")


class WrongTypeError(FileError):
    """A key has a value of another type than its tool takes."""

    key: str  # dotted


class Table:
    """One table of a file. A missing key gives None, or an empty table where a table is asked for."""

    def __init__(self, values: Mapping[str, Any], path: str, text: str = "", keys: Keys = ()) -> None:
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
        values = self.values
        for depth, key in enumerate(keys):
            values = values.get(key, {})
            if not isinstance(values, dict):
                raise self.table(*keys[:depth])._wrong_type(key, "a table")
        return Table(values, self.path, self.text, self._keys + keys)

    def tables(self, key: str) -> list[Table]:
        self._list(key, dict, "a list of tables")
        return self.tables_among(key)

    def tables_among(self, key: str) -> list[Table]:
        """The tables in a list that may hold other items too."""
        items = enumerate(self._typed(key, list, "a list") or ())
        tables = ((index, item) for index, item in items if isinstance(item, dict))
        return [Table(item, self.path, self.text, (*self._keys, key, index)) for index, item in tables]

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
        """Return a copy with one value replaced, such as a setting's short form by its long one."""
        return Table({**self.values, key: value}, self.path, self.text, self._keys)

    def dotted(self, key: str) -> str:
        return ".".join(part for part in (*self._keys, key) if isinstance(part, str))

    def line(self, key: str) -> int:
        """Where a key stands. For a missing key, where the nearest table above it does."""
        lines, keys = lines_of_keys(self.text), (*self._keys, key)
        return next((lines[keys[:end]] for end in range(len(keys), 0, -1) if keys[:end] in lines), 1)

    def error(self, key: str, complaint: str, hint: str = "") -> FileError:
        """An error that reads `<dotted key> <complaint>`."""
        return FileError(self.path, f"{self.dotted(key)} {complaint}", self.line(key), hint)

    def _wrong_type(self, key: str, allowed: str) -> WrongTypeError:
        error = WrongTypeError(self.path, f"{self.dotted(key)} must be {allowed}", self.line(key))
        error.key = self.dotted(key)
        return error

    def _typed(self, key: str, kind: type, allowed: str) -> Any:
        value = self.values.get(key)
        if value is not None and not isinstance(value, kind):
            raise self._wrong_type(key, allowed)
        return value

    def _list(self, key: str, kind: type, allowed: str) -> list[Any] | None:
        items: list[Any] | None = self._typed(key, list, allowed)
        if items and not all(isinstance(item, kind) for item in items):
            raise self._wrong_type(key, allowed)
        return items


def parse_toml(text: str, path: str) -> Table:
    try:
        return Table(tomli.loads(text), path, text)
    except tomli.TOMLDecodeError as error:
        raise MalformedFileError(path, f"the file is not valid TOML: {error.msg}", error.lineno) from None
    except (RecursionError, ValueError):
        raise FileError(path, "the file is not valid TOML: a value is too deeply nested or too long") from None


def toml_literal(value: object) -> str:
    """Spell a string, a boolean or a list of those as TOML does, which for these is as JSON does."""
    import json  # a healthy check needs none

    return json.dumps(value, ensure_ascii=False)


def read_toml(tree: Tree, path: str) -> Table:
    """The file's top table; an empty one if there is no such file."""
    return parse_toml(tree.text(path), path) if tree.is_file(path) else Table({}, path)
