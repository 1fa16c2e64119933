"""The `if` tests that the Python's version and platform decide."""

from __future__ import annotations

import ast
import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from nslint.pysource.parsing import COMPARISONS

_SYSTEM_NAMES = {"win32": "Windows", "linux": "Linux", "darwin": "Darwin"}  # `sys.platform`: `platform.system()`


class Conditions:
    """A test is decided if it comes out the same for each of `releases`. `is_windows` is None for any platform."""

    def __init__(self, releases: Sequence[tuple[int, int, int]], is_windows: bool | None = None) -> None:
        self._values = [_values_of_release(release) | _values_of_platform(is_windows) for release in releases]
        self._outcomes: dict[str, set[bool | None]] = {"": {None}}
        self._spans_versions = len({release[:2] for release in releases}) > 1

    def holds(self, test: str) -> bool | None:
        """Whether the source of an expression is true. None where only running the code would tell."""
        outcomes = self._outcomes_of(test)
        return next(iter(outcomes)) if len(outcomes) == 1 else None

    def splits_versions(self, test: str) -> bool:
        """Whether a test is true for some of the Pythons, and false for the others."""
        return self._spans_versions and self._outcomes_of(test) == {True, False}

    def _outcomes_of(self, test: str) -> set[bool | None]:
        if test not in self._outcomes:
            try:
                expression = ast.parse(test, mode="eval").body
                self._outcomes[test] = {_holds(expression, values) for values in self._values}
            except (SyntaxError, RecursionError):
                self._outcomes[test] = {None}
        return self._outcomes[test]


def _values_of_release(release: tuple[int, int, int]) -> dict[str, object]:
    return {
        "sys.version_info": (*release, "final", 0),
        "sys.version_info.major": release[0],
        "sys.version_info.minor": release[1],
    }


def _values_of_platform(is_windows: bool | None) -> dict[str, object]:
    if is_windows is None:
        return {}
    values: dict[str, object] = {"os.name": "nt" if is_windows else "posix"}
    if is_windows or os.name != "nt":  # seen from Windows, a POSIX environment may be for any system
        platform = "win32" if is_windows else sys.platform
        values["sys.platform"] = platform
        if platform in _SYSTEM_NAMES:
            values["platform.system()"] = _SYSTEM_NAMES[platform]
    return values


def _holds(test: ast.expr, values: Mapping[str, object]) -> bool | None:
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            opposite = _holds(operand, values)
            return None if opposite is None else not opposite
        case ast.BoolOp(joiner, operands):
            outcomes = {_holds(operand, values) for operand in operands}
            decisive = isinstance(joiner, ast.Or)
            if decisive in outcomes:
                return decisive
            return None if None in outcomes else not decisive
        case ast.Compare(ast.Name("__name__"), [ast.Eq() | ast.NotEq() as comparison], [ast.Constant("__main__")]):
            return isinstance(comparison, ast.NotEq)
    try:
        return bool(_value(test, values))
    except (LookupError, TypeError, ValueError, AttributeError):
        return None


def _value(node: ast.expr, values: Mapping[str, object]) -> Any:
    match node:
        case ast.Name("TYPE_CHECKING") | ast.Attribute(_, "TYPE_CHECKING"):
            return False
        case ast.Compare(left, [comparison], [right]):
            return COMPARISONS[type(comparison)](_value(left, values), _value(right, values))
        case ast.Call(ast.Attribute(text, "startswith"), [start]):
            return _value(text, values).startswith(_value(start, values))
        case ast.Subscript(whole, ast.Slice(lower, upper, None)):
            return _value(whole, values)[lower and _value(lower, values) : upper and _value(upper, values)]
        case ast.Subscript(whole, index):
            return _value(whole, values)[_value(index, values)]
        case ast.Attribute() | ast.Call():
            return values[ast.unparse(node)]
    return ast.literal_eval(node)


ANY_PYTHON = Conditions([(3, 0, 0), (3, 99, 0)])
