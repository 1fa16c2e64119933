"""`nslint config`: each effective value, and where it came from."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from nslint.config.effective import Configuration
from nslint.config.layers import Layer
from nslint.config.option_types import Keys
from nslint.config.source import dotted
from nslint.files.toml import toml_literal

_MAX_COLUMN = 60  # one long value must not push every origin off the screen


def render_configuration(configuration: Configuration, format: str) -> str:
    settings, source = configuration.settings, configuration.source
    values = dict(configuration.values)
    values["target-python"] = values["target-python"]._replace(value=".".join(map(str, settings.target_python)))
    rules = sorted(settings.rules)
    if format == "json":
        described = {
            key: {"value": setting.value, "layer": setting.layer.name.lower(), "origin": setting.origin}
            for key, setting in values.items()
        }
        return (
            json.dumps({"file": source and source.table.path, "settings": described, "rules": rules}, indent=2) + "\n"
        )
    if not settings.is_python_given:  # to set it would also take the markers away from `requires-python`
        values["target-python"] = configuration.values["target-python"]
    rows = []
    for key, setting in values.items():
        for keys, line in _lines((key,), setting.value):
            rows.append(
                (
                    line,
                    f"{setting.origin}:{source.line(keys)}"
                    if source and setting.layer is Layer.FILE
                    else setting.origin,
                )
            )
    width = max(len(line) for line, _ in rows if len(line) <= _MAX_COLUMN)
    lines = [f"{line:{width}}  # {origin}" for line, origin in rows]
    return "\n".join(map(_escaped, [*lines, "", f"# Rules that run: {', '.join(rules) or 'none'}", ""]))


def _lines(keys: Keys, value: Any) -> Iterator[tuple[Keys, str]]:
    if value is None:
        yield keys, f"# {dotted(keys)} is not set"
    elif value and isinstance(value, dict):
        for key, inner in value.items():
            yield from _lines((*keys, key), inner)
    else:
        yield keys, f"{dotted(keys)} = {_toml(value)}"


def _toml(value: Any) -> str:
    if value and isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(inner)}" for key, inner in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return toml_literal(value)


def _escaped(line: str) -> str:
    """With TOML's escapes for what a terminal, or a GitHub runner (`##[`), would obey."""
    return "".join(character if character.isprintable() else f"\\U{ord(character):08x}" for character in line).replace(
        "##[", "##\\u005b"
    )
