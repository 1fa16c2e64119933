"""Find the file that holds the configuration, and places in it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from nslint.config.option_types import Invalid
from nslint.files.disk import read_file
from nslint.files.toml import Table, parse_toml, toml_literal
from nslint.files.toml_lines import Keys, lines_of_keys
from nslint.files.tree import Tree, decoded
from nslint.model.errors import FileError
from nslint.model.paths import basename

OWN_FILE = "nslint.toml"
PROJECT_FILE = "pyproject.toml"
_BARE_KEY = r"[A-Za-z0-9_-]+"


class Source:
    def __init__(self, table: Table, keys: tuple[str, ...], text: str) -> None:
        self.table = table  # `[tool.nslint]`, or the whole of nslint.toml
        self.keys = keys  # that lead to it
        self._text = text

    @cached_property
    def _lines(self) -> Mapping[Keys, int]:
        return lines_of_keys(self._text)

    def line(self, keys: Keys) -> int:
        return self._lines.get((*self.keys, *keys), 1)

    def error(self, fault: Invalid) -> FileError:
        reason = f"{dotted((*self.keys, *fault.keys))} {fault.complaint}"
        return FileError(self.table.path, reason, self.line(fault.keys), fault.hint)


def dotted(keys: Keys) -> str:
    """Spell a key as TOML does. Items of a list go unnumbered: the line tells them apart."""
    names = (key for key in keys if isinstance(key, str))
    return ".".join(name if re.fullmatch(_BARE_KEY, name) else toml_literal(name) for name in names)


def find_source(tree: Tree, config_file: str | Path | None) -> Source | None:
    if config_file is not None:
        path = Path(config_file).as_posix()
        return _parse(decoded(read_file(config_file, path), path), path)
    in_project = _in_project_file(tree)
    if not tree.is_file(OWN_FILE) and OWN_FILE not in tree.unlisted:
        return in_project
    if in_project and in_project.table:
        reason = f"[tool.nslint] in {PROJECT_FILE} configures nslint too"
        raise FileError(OWN_FILE, reason, hint="Keep the settings in one of the two files.")
    return _parse(tree.text(OWN_FILE), OWN_FILE)


def place_of_configuration(root: Path, source: Source | None) -> tuple[str, tuple[str, ...]]:
    """The file in which settings stand or belong, and the keys that lead to them there."""
    if source:
        return source.table.path, source.keys
    return (PROJECT_FILE, ("tool", "nslint")) if (root / PROJECT_FILE).is_file() else (OWN_FILE, ())


def _in_project_file(tree: Tree) -> Source | None:
    """Read `[tool.nslint]` from pyproject.toml. A broken file raises only if settings of ours are in it."""
    data = b""
    try:
        data = tree.read(PROJECT_FILE)
        top = parse_toml(text := decoded(data, PROJECT_FILE), PROJECT_FILE)
    except FileError:
        if b"tool.nslint" in data:
            raise
        return None
    return _source_in(top, text)


def _parse(text: str, path: str) -> Source | None:
    return _source_in(parse_toml(text, path), text)


def _source_in(top: Table, text: str) -> Source | None:
    path = top.path
    tools: Any = top.values.get("tool")
    if isinstance(tools, dict) and "nslint" in tools:
        if basename(path) == OWN_FILE and (beside := next((key for key in top if key != "tool"), None)):
            raise top.error(beside, "stands outside [tool.nslint]", f"{OWN_FILE} needs no such heading: remove it.")
        return Source(top.table("tool", "nslint"), ("tool", "nslint"), text)
    if basename(path) != PROJECT_FILE:
        return Source(top, (), text)
    for table in (top, *(top.table(key) for key in ("tool", "tools") if isinstance(top.values.get(key), dict))):
        for key in table:
            if re.sub("[-_]", "", key).lower() == "nslint":
                raise table.error(key, "is not read; did you mean [tool.nslint]?")
    return None
