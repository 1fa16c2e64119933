"""Functions that change a package's `__path__` on behalf of its `__init__.py`."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator
from typing import NamedTuple

from nslint.pysource.actions import Import, imports_of
from nslint.pysource.bindings import running_nodes

_PATH_NAMES = ("__path__", "submodule_search_locations")


class ImportedCall(NamedTuple):
    """A top-level call of an imported function, made for its effect."""

    module: Import  # the module that the function is taken from
    function: str
    is_given_path: bool


def changes_list(node: ast.AST, names: Collection[str] = _PATH_NAMES) -> bool:
    """Whether a node changes a list of one of these names in place, as `__path__.append` does."""
    match node:
        case (
            ast.Subscript(changed, _, ast.Store())
            | ast.Attribute(changed, "append" | "extend" | "insert")
            | ast.AugAssign(changed)
        ):
            return _name_of(changed) in names
    return False


def sets_path(node: ast.AST) -> bool:
    """Whether a node assigns `__path__`: as a variable, an attribute, or an entry of `globals()`."""
    match node:
        case ast.Name(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
            return _name_of(node) == "__path__"
        case ast.Call(ast.Name("setattr"), [_, ast.Constant("__path__"), _]):
            return True
    return False


def function_changes_path(module: ast.Module, name: str, *, is_given_path: bool) -> bool | None:
    """Whether a module's function, or another that it calls, changes a `__path__`. None if it has none so named."""
    unread = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
    if name not in unread:
        return None
    pending = [unread.pop(name)]
    while pending:
        function = pending.pop()
        parameters = [node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg) and is_given_path]
        for node in ast.walk(function):
            if sets_path(node) or changes_list(node, (*_PATH_NAMES, *parameters)):
                return True
            if isinstance(node, ast.Name) and node.id in unread:
                pending.append(unread.pop(node.id))
    return False


def calls_own_helper(module: ast.Module) -> bool:
    """Whether a module calls a function of its own that changes `__path__`."""
    calls = (node for node in running_nodes(module) if isinstance(node, ast.Call))
    called = {(call.func.id, _is_given_path(call)) for call in calls if isinstance(call.func, ast.Name)}
    return any(function_changes_path(module, name, is_given_path=is_given) for name, is_given in called)


def imported_calls(module: ast.Module) -> Iterator[ImportedCall]:
    nodes = list(running_nodes(module))
    origins = _origins_of_names(nodes)
    for call in (node.value for node in nodes if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)):
        first, dot, rest = ast.unparse(call.func).partition(".")
        if first in origins and "(" not in rest:
            level, origin = origins[first]
            holder, _, function = (origin + dot + rest).rpartition(".")
            yield ImportedCall(Import(holder, level=level), function, _is_given_path(call))


def _origins_of_names(nodes: list[ast.AST]) -> dict[str, tuple[int, str]]:
    """Return, for each name that an import among the nodes binds, the number of leading dots and the full name."""
    origins: dict[str, tuple[int, str]] = {}
    for node in nodes:
        if not isinstance(node, (ast.Import, ast.ImportFrom)):
            continue
        for statement in imports_of(node):
            for taken, bound in zip(statement.names, statement.binds, strict=False):
                origins[bound] = statement.level, f"{statement.module}.{taken}".lstrip(".")
            if not statement.names:
                bound = statement.binds[0]
                origins[bound] = 0, bound if statement.module.startswith(f"{bound}.") else statement.module
    return origins


def _is_given_path(call: ast.Call) -> bool:
    return "__path__" in map(_name_of, (*call.args, *(keyword.value for keyword in call.keywords)))


def _name_of(node: ast.AST) -> str:
    """`x` for each of `x`, `anything.x` and `anything["x"]`."""
    match node:
        case ast.Name(name) | ast.Attribute(_, name) | ast.Subscript(_, ast.Constant(str(name))):
            return name
    return ""
