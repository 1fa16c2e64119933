"""`nslint init`: add settings to the configuration file, and change nothing that is there."""

from __future__ import annotations

import os
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

import tomli
import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from nslint.config.source import Source, dotted, place_of_configuration
from nslint.files.atomic_write import rewritten, write_atomically
from nslint.files.disk import read_file
from nslint.files.toml import parse_toml
from nslint.files.toml_lines import Keys
from nslint.files.tree import decoded
from nslint.model.errors import NslintError

_RULE_KEYS = frozenset({"select", "extend-select", "ignore", "severity"})
_LONG_LIST = 4  # items, past which each gets a line


def write_initial_configuration(root: Path, source: Source | None, values: Mapping[str, Any]) -> str:
    """Add what the root's configuration, `source`, lacks of `values`. Returns what to tell the user."""
    path, keys = place_of_configuration(root, source)
    exists = os.path.lexists(root / path)
    before = read_file(root / path, path) if exists else b""
    document = parse_toml(decoded(before, path), path)
    additions = _missing(values, document.table(*keys).values)
    if not additions:
        return (
            f"Nothing to add to {path}.\n" if values else "Nothing to write: the distributions share no convention.\n"
        )
    write_atomically(root / path, rewritten(before, lambda text: _edited(text, path, keys, additions)), root)
    added: list[Keys] = [(key,) for key in additions if key != "namespaces"]
    added += [("namespaces", name) for name in additions.get("namespaces", ())]
    listed = "".join(f"  {dotted(key_path)}\n" for key_path in added)
    return f"{'Added to' if exists else 'Wrote'} {path}:\n{listed}Review it, then run `nslint check`.\n"


def _missing(values: Mapping[str, Any], present: Mapping[str, Any]) -> dict[str, Any]:
    """Return the values that the configuration lacks. A declared level, or a choice of rules, is left whole."""
    has_rules = not _RULE_KEYS.isdisjoint(present)
    additions = {
        key: value for key, value in values.items() if key not in present and not (has_rules and key in _RULE_KEYS)
    }
    declared = present.get("namespaces", ())
    levels = {name: table for name, table in values.get("namespaces", {}).items() if name not in declared}
    return additions | ({"namespaces": levels} if levels else {})


def _edited(text: str, path: str, keys: tuple[str, ...], additions: dict[str, Any]) -> str:
    for key in reversed(keys):
        additions = {key: additions}
    alone = tomlkit.dumps(_merged(tomlkit.document(), additions))
    wanted = _union(_values(text), additions)
    # At the end of the file, new tables come between nothing. A table that is there has to be edited in place.
    for in_place in (False, True):
        try:
            after = tomlkit.dumps(_merged(tomlkit.parse(text), additions)) if in_place else _appended(text, alone)
            if _values(after) == wanted:
                return after
        except (TOMLKitError, ValueError):
            continue
    raise NslintError(
        f"{path}: the settings cannot be added to this file safely. Add them by hand:", *alone.split("\n")
    )


def _appended(text: str, tables: str) -> str:
    """Append tables to a file's text, with a blank line before them."""
    while text and not text.endswith("\n\n"):
        text += "\n"
    return text + tables


def _merged(table: MutableMapping[str, Any], additions: Mapping[str, Any]) -> MutableMapping[str, Any]:
    for key, value in additions.items():
        if key in table:
            _merged(table[key], value)
        elif isinstance(value, dict):
            only_tables = all(isinstance(inner, dict) for inner in value.values())
            table[key] = _merged(
                tomlkit.inline_table() if isinstance(table, InlineTable) else tomlkit.table(only_tables), value
            )
        elif isinstance(value, list):
            table[key] = tomlkit.array().multiline(len(value) > _LONG_LIST)
            table[key].extend(value)
        elif isinstance(value, str) and value.find("\n") > 0:
            # On a line of its own: TOML drops a line end that follows the opening quotes.
            table[key] = tomlkit.value('"""\n' + tomlkit.string(value, multiline=True).as_string()[3:])
        else:
            table[key] = value
    return table


def _union(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, Any]:
    return {**first, **{key: _union(first[key], value) if key in first else value for key, value in second.items()}}


def _values(text: str) -> dict[str, Any]:
    return tomli.loads(text, parse_float=str)  # as a number, `nan` would differ from itself
