"""The `if` tests that the Python's version and platform decide."""

from __future__ import annotations

import ast
import os
import sys
from typing import Any

from nslint.pysource.parsing import COMPARISONS

_SYSTEM_NAMES = {"win32": "Windows", "linux": "Linux", "darwin": "Darwin"}  # `sys.platform`: `platform.system()`


class Conditions:
    def __init__(self, release: tuple[int, int, int], is_windows: bool) -> None:
        # By the text of an expression.
        self._known: dict[str, object] = {
            "sys.version_info": (*release, "final", 0),
            "sys.version_info.major": release[0],
            "sys.version_info.minor": release[1],
            "os.name": "nt" if is_windows else "posix",
        }
        if is_windows or os.name != "nt":  # seen from Windows, a POSIX environment may be for any system
            platform = "win32" if is_windows else sys.platform
            self._known["sys.platform"] = platform
            if platform in _SYSTEM_NAMES:
                self._known["platform.system()"] = _SYSTEM_NAMES[platform]

    def holds(self, test: ast.expr) -> bool | None:
        """None where only running the code would tell."""
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                opposite = self.holds(operand)
                return None if opposite is None else not opposite
            case ast.BoolOp(joiner, operands):
                outcomes, decisive = set(map(self.holds, operands)), isinstance(joiner, ast.Or)
                if decisive in outcomes:
                    return decisive
                return None if None in outcomes else not decisive
        try:
            return bool(self._value(test))
        except (LookupError, TypeError, ValueError, AttributeError):
            return None

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Name("TYPE_CHECKING") | ast.Attribute(_, "TYPE_CHECKING"):
                return False
            case ast.Compare(left, [comparison], [right]):
                return COMPARISONS[type(comparison)](self._value(left), self._value(right))
            case ast.Call(ast.Attribute(text, "startswith"), [start]):
                return self._value(text).startswith(self._value(start))
            case ast.Subscript(whole, ast.Slice(lower, upper, None)):
                return self._value(whole)[lower and self._value(lower) : upper and self._value(upper)]
            case ast.Subscript(whole, index):
                return self._value(whole)[self._value(index)]
            case ast.Attribute() | ast.Call():
                return self._known[ast.unparse(node)]
        return ast.literal_eval(node)
