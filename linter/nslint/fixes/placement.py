"""Where `extend_path` goes in a module, and which statements it takes the place of."""

from __future__ import annotations

import ast
from typing import NamedTuple

from nslint.model.errors import FileError

_LIBRARY = "pkg_resources"


class Placement(NamedTuple):
    """Top-level statements are counted from 0, also where several share a line."""

    before: int  # only the docstring and `__future__` imports come earlier, so every import finds the other portions
    replaced: frozenset[int]


def place_extend_path(module: ast.Module, path: str) -> Placement:
    body = module.body
    before = int(ast.get_docstring(module, clean=False) is not None)
    while before < len(body) and _imports_from(body[before], "__future__"):
        before += 1
    calls = {index for index, statement in enumerate(body) if _declares_namespace(statement)}
    if not calls:
        return Placement(before, frozenset())
    imports = {index: names for index, statement in enumerate(body) if (names := _library_names(statement))}
    replaced = frozenset(calls | imports.keys())
    names = {_LIBRARY}.union(*imports.values())
    for index, statement in enumerate(body):
        if index not in replaced and any(_mentions(node, names) for node in ast.walk(statement)):
            raise FileError(path, f"the file uses {_LIBRARY} for more than the namespace", statement.lineno)
    return Placement(before, replaced)


def _imports_from(statement: ast.AST, module: str) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == module and not statement.level


def _declares_namespace(statement: ast.stmt) -> bool:
    call = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(call, ast.Call) and ast.unparse(call.func).rpartition(".")[2] == "declare_namespace"


def _library_names(statement: ast.stmt) -> set[str]:
    """What a statement binds, if it imports nothing but the library or its `declare_namespace`."""
    if not isinstance(statement, (ast.Import, ast.ImportFrom)):
        return set()
    wanted = "declare_namespace" if _imports_from(statement, _LIBRARY) else _LIBRARY
    if any(alias.name != wanted for alias in statement.names):
        return set()
    return {alias.asname or alias.name for alias in statement.names}


def _mentions(node: ast.AST, names: set[str]) -> bool:
    if isinstance(node, ast.alias):
        return node.name.partition(".")[0] == _LIBRARY
    return _imports_from(node, _LIBRARY) or (isinstance(node, ast.Name) and node.id in names)
