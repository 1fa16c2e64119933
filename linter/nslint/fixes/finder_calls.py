"""The calls of `find_packages` in a setup.py."""

from __future__ import annotations

import ast

from nslint.model.errors import FileError

REGULAR_FINDER = "find_packages"
NAMESPACE_FINDER = "find_namespace_packages"
PARAMETERS = ("where", "exclude", "include")  # of both, in order


def finder_names(module: ast.Module, path: str) -> set[str]:
    """The names under which the script calls it."""
    nodes = list(ast.walk(module))
    if any(isinstance(node, ast.FunctionDef) and node.name == REGULAR_FINDER for node in nodes):
        raise FileError(path, f"the script has a {REGULAR_FINDER}() of its own")
    aliases = (node for node in nodes if isinstance(node, ast.alias) and node.name == REGULAR_FINDER)
    return {REGULAR_FINDER, *(alias.asname for alias in aliases if alias.asname)}
