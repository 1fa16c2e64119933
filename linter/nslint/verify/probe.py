"""Locate modules as `import` would, without running them. The text of this file runs in the trial's interpreter.

    python -c TEXT NAMES.json RESULTS.json

The real finders do the search. Of each package above a module, only the statements that set `__path__` are run,
so that dependencies which are not installed do not matter.
"""

from __future__ import annotations

import ast
import importlib.util
import json
import os
import sys
import types
from contextlib import suppress
from importlib.machinery import ModuleSpec

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Undecided(Exception):
    """The code that sets `__path__` needs something that is not installed."""


def _is_path(node: ast.AST) -> bool:
    return "__path__" in (getattr(node, "id", None), getattr(node, "attr", None))


def _sets_path(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        called = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
        by_name = called in ("setattr", "exec") and "__path__" in ast.dump(node)
        return by_name or called == "declare_namespace" or _is_path(getattr(node.func, "value", node))
    if isinstance(node, ast.alias):
        return (node.asname or node.name) == "__path__"
    if not isinstance(getattr(node, "ctx", None), ast.Store):
        return False
    if isinstance(node, ast.Subscript):
        return _is_path(node.value) or getattr(node.slice, "value", None) == "__path__"
    return _is_path(node)


def _used(statement: ast.stmt) -> set[str]:
    return {node.id for node in ast.walk(statement) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}


def _bound(node: ast.AST) -> set[str]:
    if isinstance(node, _DEFINITIONS):
        return {node.name}
    if isinstance(node, ast.alias):
        return {node.asname or node.name.partition(".")[0]}
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return {node.id}
    if isinstance(node, ast.ImportFrom) and node.module in ("pkgutil", "pkg_resources"):
        return {"extend_path", "declare_namespace"}.union(*map(_bound, node.names))  # also for `import *`
    return set().union(*map(_bound, ast.iter_child_nodes(node)))


def _imported_setters(module: ast.Module, package: str, folder: str) -> set[str]:
    """Return the names that a package's `__init__.py` imports from those modules beside it that set a `__path__`."""
    names = set()
    for node in ast.walk(module):
        if isinstance(node, ast.ImportFrom):
            steps_up = node.level - 1 if node.level else package.count(".") + 1
            holder = os.path.join(folder, *[".."] * steps_up, *(node.module or "").split("."))
            for alias in node.names:
                if (node.module and _file_sets_path(holder)) or _file_sets_path(os.path.join(holder, alias.name)):
                    names |= _bound(alias)
    return names


def _file_sets_path(module: str) -> bool:
    """`module` is the path of a module without its ending, or a package's folder."""
    for path in f"{module}.py", os.path.join(module, "__init__.py"):
        with suppress(OSError, SyntaxError, ValueError), open(path, "rb") as file:
            source = file.read()
            return b"__path__" in source and any(map(_sets_path, ast.walk(ast.parse(source))))
    return False


def _path_statements(module: ast.Module, imported_setters: set[str]) -> list[ast.stmt]:
    """The top-level statements that set `__path__`, or call a function that does, and those that they rest on."""
    setters = [statement for statement in module.body if any(map(_sets_path, ast.walk(statement)))]
    functions = imported_setters | {statement.name for statement in setters if isinstance(statement, _DEFINITIONS)}
    chosen: list[ast.stmt] = []
    needed: set[str] = set()
    for statement in reversed(module.body):
        acts = not isinstance(statement, _DEFINITIONS) and (statement in setters or functions & _used(statement))
        if acts or needed & _bound(statement) or getattr(statement, "module", None) == "__future__":
            chosen.append(statement)
            needed |= _used(statement)
    return chosen[::-1]


def _open_package(spec: ModuleSpec) -> None:
    package = sys.modules[spec.name] = types.ModuleType(spec.name)
    package.__spec__, package.__package__, package.__file__ = spec, spec.name, spec.origin
    vars(package).update(__path__=spec.submodule_search_locations, __builtins__=__builtins__)
    if spec.origin is None or not spec.origin.endswith(".py"):
        return
    try:
        with open(spec.origin, "rb") as file:
            module = ast.parse(file.read())
        statements = _path_statements(module, _imported_setters(module, spec.name, os.path.dirname(spec.origin)))
        exec(compile(ast.Module(statements, []), spec.origin, "exec", dont_inherit=True), vars(package))
    except BaseException as error:
        del sys.modules[spec.name]
        # No plan holds pkg_resources, so a real import fails in the same way.
        if isinstance(error, ImportError) and error.name == "pkg_resources":
            raise
        raise Undecided(f"the code that sets {spec.name}.__path__ raised {error!r}") from None


def _find(name: str) -> ModuleSpec:
    parent = name.rpartition(".")[0]
    if parent:
        _find(parent)
    if name in sys.modules:
        loaded = sys.modules[name]
        # A line of `-nspkg.pth` makes its package without running any file.
        has_run = "__builtins__" in vars(loaded) or not hasattr(loaded, "__path__")
        return loaded.__spec__ if has_run and loaded.__spec__ else ModuleSpec(name, None)
    spec = importlib.util.find_spec(name)
    if spec is None:
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)
    if spec.submodule_search_locations is not None:
        _open_package(spec)
    return spec


def _locate(name: str) -> tuple[str, ...]:
    try:
        origin = _find(name).origin
    except ImportError as error:
        return "fails", f"{type(error).__name__}: {error}", error.name or ""
    except Undecided as reason:
        return "undecided", str(reason)
    return ("found", origin) if origin else ("namespace", "")


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as names, open(sys.argv[2], "w", encoding="utf-8") as results:
        json.dump({name: _locate(name) for name in json.load(names)}, results)
