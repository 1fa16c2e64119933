"""Switch `[tool.setuptools.packages.find]` to namespace packages."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from nslint.files.atomic_write import rewritten
from nslint.fixes.edits import Edit, EditAction
from nslint.model.errors import FileError


def edit_pyproject(edit: Edit, source: bytes) -> bytes:
    # setuptools refuses `namespace-packages` in this file, so a project that builds has none to drop.
    if edit.action is not EditAction.FIND_NAMESPACES or b"namespaces" not in source:
        return source
    return rewritten(source, lambda text: _find_namespaces(edit, text))


def _find_namespaces(edit: Edit, text: str) -> str:
    import tomlkit  # slow to import

    try:
        table: Any = (document := tomlkit.parse(text))
        for key in ("tool", "setuptools", "packages", "find"):
            table = table.get(key) if isinstance(table, Mapping) else None
        if not isinstance(table, dict) or table.get("namespaces", True):
            return text
        table["namespaces"] = True
        if edit.include and "include" not in table:
            table["include"] = list(edit.include)
        if edit.exclude and "exclude" in table:
            table["exclude"].extend(edit.exclude)
        elif edit.exclude:
            table["exclude"] = list(edit.exclude)
    except tomlkit.exceptions.TOMLKitError as error:
        raise FileError(edit.path, f"the file cannot be edited: {error}") from None
    return document.as_string()
