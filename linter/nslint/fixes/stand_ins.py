"""Contents that mean what the edited file would mean, without its comments and layout.

Every check simulates its fixes, and loading libcst or tomlkit would take longer than that.
"""

from __future__ import annotations

import ast
import json
from typing import Any

import tomli

from nslint.files.python import parse_python
from nslint.fixes.edits import EXTEND_PATH, Edit
from nslint.fixes.finder_calls import NAMESPACE_FINDER, PARAMETERS, REGULAR_FINDER, finder_names
from nslint.fixes.placement import place_extend_path
from nslint.fixes.pyproject import switch_table
from nslint.fixes.setup_cfg import switch_setup_cfg
from nslint.model.errors import FileError


def stand_in(edit: Edit, source: bytes) -> bytes:
    """An Editor. A `switch` that finds nothing to change returns the source as it is."""
    if edit.path.endswith(".cfg"):
        return switch_setup_cfg(edit, source)
    try:
        if edit.path.endswith(".toml"):
            return _switch_pyproject(edit, source)
        return _extend(edit, source) if edit.action == "extend" else _switch_script(edit, source)
    except RecursionError:
        raise FileError(edit.path, "the file nests too deeply") from None


def _extend(edit: Edit, source: bytes) -> bytes:
    module = parse_python(source, edit.path)
    before, replaced = place_extend_path(module, edit.path)
    module.body = [statement for index, statement in enumerate(module.body) if index not in replaced]
    module.body[before:before] = ast.parse(EXTEND_PATH).body
    return ast.unparse(module).encode(errors="backslashreplace")


def _switch_script(edit: Edit, source: bytes) -> bytes:
    if REGULAR_FINDER.encode() not in source:
        return source
    module = parse_python(source, edit.path)
    names, nodes = finder_names(module, edit.path), list(ast.walk(module))
    calls = [node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] in names]
    for call in calls:
        given: dict[str | None, ast.expr] = dict(zip(PARAMETERS, call.args, strict=False))
        given |= {keyword.arg: keyword.value for keyword in call.keywords}
        if edit.include:
            given.setdefault("include", ast.List([*map(ast.Constant, edit.include)]))
        if edit.exclude:
            earlier = [ast.Starred(given["exclude"])] if "exclude" in given else []
            given["exclude"] = ast.List([*earlier, *map(ast.Constant, edit.exclude)])
        call.args, call.keywords = [], [ast.keyword(name, value) for name, value in given.items()]
    for node in nodes:
        for field in ("id", "attr", "name"):
            if getattr(node, field, None) == REGULAR_FINDER:
                setattr(node, field, NAMESPACE_FINDER)
    return ast.unparse(module).encode(errors="backslashreplace") if calls else source


def _switch_pyproject(edit: Edit, source: bytes) -> bytes:
    if b"namespaces" not in source:
        return source
    document = tomli.loads(source.decode("utf-8-sig"))
    return "\n".join(_pairs(document)).encode() if switch_table(edit, document) else source


def _pairs(table: dict[str, Any]) -> list[str]:
    return [f"{_inline(key)} = {_inline(value)}" for key, value in table.items()]


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(_pairs(value)) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, (str, bool)) else str(value)
