"""Switch `[tool.setuptools.packages.find]` to namespace packages."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from nslint.fixes.edits import Edit


def switch_table(edit: Edit, document: Any) -> bool:
    """Change a parsed pyproject.toml, be it tomli's or tomlkit's. False if it has no `namespaces = false`."""
    table = document
    for key in ("tool", "setuptools", "packages", "find"):
        table = table.get(key) if isinstance(table, Mapping) else None
    if not isinstance(table, dict) or table.get("namespaces", True):
        return False
    table["namespaces"] = True
    if edit.include and "include" not in table:
        table["include"] = list(edit.include)
    if edit.exclude and "exclude" in table:
        table["exclude"].extend(edit.exclude)
    elif edit.exclude:
        table["exclude"] = list(edit.exclude)
    return True
