"""The strings that a module puts into `__all__`, or into a list of that kind."""

from __future__ import annotations

import ast
import re
from typing import NamedTuple

_ASSIGNS_LITERAL = rb"[ \t]*(?::[^=\n]*)?=\s*([\[({](?:[^\])}#]|#.*\n)*[\])}])[ \t]*(?:#|\n|;|\Z)"


class ListedNames(NamedTuple):
    names: tuple[str, ...] = ()  # those that are surely listed
    is_complete: bool = False


def skim_listed_names(code: bytes, variable: str) -> ListedNames | None:
    """For the usual module, which assigns one literal and never mentions it again. None where it takes a parse."""
    mentions = code.count(variable.encode())
    if not mentions:
        return ListedNames()
    assignment = re.search(b"\n" + variable.encode() + _ASSIGNS_LITERAL, code)
    if assignment is None or mentions > 1:
        return None
    try:
        return _strings_of(ast.parse(assignment[1], mode="eval").body)
    except (ValueError, SyntaxError):
        return None


def listed_names(module: ast.Module, variable: str) -> ListedNames:
    listed = ListedNames()
    for statement in module.body:
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value) if (
                name == variable
            ):
                listed = _strings_of(value)
            case ast.AugAssign(ast.Name(name), ast.Add(), value) | ast.Expr(
                ast.Call(ast.Attribute(ast.Name(name), "extend"), [value])
            ) if name == variable:
                listed = _joined(listed, _strings_of(value))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [value])) if name == variable:
                listed = _joined(listed, _strings_of(ast.List([value])))
            case _ if any(_names(node, variable) for node in ast.walk(statement)):
                listed = ListedNames()  # this may add to it, or take from it
    return listed


def _names(node: ast.AST, variable: str) -> bool:
    return variable in (getattr(node, "id", None), getattr(node, "asname", None) or getattr(node, "name", None))


def _strings_of(value: ast.expr) -> ListedNames:
    match value:
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            constants = (item.value for item in items if isinstance(item, ast.Constant))
            names = tuple(constant for constant in constants if isinstance(constant, str))
            return ListedNames(names, len(names) == len(items))
        case ast.BinOp(left, ast.Add(), right):
            return _joined(_strings_of(left), _strings_of(right))
    return ListedNames()


def _joined(first: ListedNames, second: ListedNames) -> ListedNames:
    return ListedNames(first.names + second.names, first.is_complete and second.is_complete)
