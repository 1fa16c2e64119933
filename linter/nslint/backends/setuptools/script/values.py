"""The values of a setup.py that is read, not run: plain Python data, and stand-ins for everything else."""

from __future__ import annotations

import ast
import sys
from collections.abc import Callable
from typing import Any

from nslint.model.limits import MAX_SETUP_STEPS, MAX_SETUP_VALUE_SIZE

ALWAYS_THERE = sys.stdlib_module_names | {"setuptools", "distutils"}
MUTABLE = (list, dict, set)
GAP = "\x01"  # in a text that is known in part, each part that is not
_ITEM_SIZE = 10
_SIZE_PER_STEP = 100
_QUOTED_LENGTH = 80


class UnknownValue:
    """What only running the code would tell.

    In a list or a set, or as a dictionary's key, it stands for any number of further items.
    """

    __slots__ = ("may_be", "node", "origin", "symbol", "text", "why")

    def __init__(self, node: ast.expr | ast.stmt, symbol: str = "", why: str = "", origin: str = "") -> None:
        self.node = node
        self.origin = origin or _helper_of(symbol)  # the imported module that it comes from, unless a standard one
        self.symbol = symbol  # the dotted name of something imported or built in
        self.why = why  # the limit that was passed, if one was
        self.may_be: tuple[Any, ...] = ()  # values that a change made through this one may reach
        self.text = ""  # with a GAP for each unknown part, where this is one string, as `f"core=={version}"` is

    def standing_for(self, *values: Any) -> UnknownValue:
        """Return an unknown that is one of `values`, where which one depends on this unknown."""
        either = UnknownValue(self.node, why=self.why, origin=self.origin)
        either.may_be = values
        return either

    def with_text(self, text: str) -> UnknownValue:
        """A value that is unknown for the same reason, and of which this much is known."""
        if text == self.text:
            return self
        other = UnknownValue(self.node, why=self.why, origin=self.origin)
        other.text = text
        return other

    def describe(self) -> str:
        try:
            code = ast.unparse(self.node).partition("\n")[0]
        except (RecursionError, ValueError):
            code = "..."
        code = code if len(code) <= _QUOTED_LENGTH else code[:_QUOTED_LENGTH] + "..."
        return f"`{code}`, which {self.why or 'cannot be worked out without running it'}"


def _helper_of(symbol: str) -> str:
    top, dot, _ = symbol.partition(".")
    return top if dot and top not in ALWAYS_THERE else ""


class Unknowable(Exception):
    """Ends the evaluation of an expression, whose value is then `cause`, or else a new UnknownValue."""

    def __init__(self, cause: UnknownValue | None = None, why: str = "", text: str = "") -> None:
        self.cause = cause
        self.text = text  # as much of the text as is known, with a GAP for each other part
        self.why = why


class OutOfSteps(Exception):
    pass


class Scope:
    """The names of the module, a call or a comprehension."""

    def __init__(self, names: dict[str, Any], outer: Scope | None = None) -> None:
        self.names = names
        self.outer = outer
        self.shared: dict[str, Scope] = {}  # where its `global` and `nonlocal` names live
        self.maybe: UnknownValue | None = None  # the condition on which the current statement runs, if that is unknown

    def holder(self, name: str) -> Scope | None:
        scope: Scope | None = self.shared.get(name, self)
        while scope and name not in scope.names:
            scope = scope.outer
        return scope


class Function:
    """A function that the script defines."""

    def __init__(self, node: ast.FunctionDef | ast.Lambda, scope: Scope, defaults: dict[str, Any]) -> None:
        self.node = node
        self.scope = scope
        self.defaults = defaults


class Deferred:
    """An assignment's value, not worked out until something needs it."""

    def __init__(self, work_out: Callable[[], Any], inputs: list[Deferred]) -> None:
        self._work_out = work_out
        self._readers: list[Deferred] = []
        self.value: Any = None
        self.chain: int = 1 + max((awaited.chain for awaited in inputs), default=0)  # 0 once it is worked out
        for awaited in inputs:
            awaited._readers.append(self)

    def force(self) -> Any:
        if self.chain:
            value = self._work_out()
            if self.chain:  # unless an input has forced this one meanwhile, as one of its readers
                self.value, self.chain = value, 0
                if isinstance(value, (*MUTABLE, tuple)):
                    # Later statements may change it, and the assignments before them must see it as it is now.
                    for reader in self._readers:
                        reader.force()
        return self.value


class PathValue:
    """A `pathlib.Path`."""

    def __init__(self, text: str) -> None:
        parts = [part for part in text.split("/") if part not in ("", ".")]
        self.text = "/" * text.startswith("/") + "/".join(parts) or "."

    def __str__(self) -> str:
        return self.text

    __fspath__ = __str__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PathValue) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return f"PosixPath({self.text!r})"


class OpenFile:
    def __init__(self, name: str, binary: bool = False, skips_bom: bool = False) -> None:
        self.name = name
        self.binary = binary
        self.skips_bom = skips_bom


class ExtensionModule:
    """An extension module that the build compiles."""

    def __init__(self, name: str) -> None:
        self.name = name


class ScriptBudget:
    """Bounds the time and memory that one script can take."""

    def __init__(self) -> None:
        self._steps = MAX_SETUP_STEPS

    def spend(self, steps: int = 1) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise OutOfSteps

    def allow(self, size: int) -> None:
        """Pay for a value of this size, before it is made."""
        if size > MAX_SETUP_VALUE_SIZE:
            raise Unknowable(why=f"makes a value larger than the limit of {MAX_SETUP_VALUE_SIZE:,}")
        self.spend(max(size, 0) // _SIZE_PER_STEP)

    def allow_items(self, count: int) -> None:
        self.allow(count * _ITEM_SIZE)

    def weigh(self, *values: Any) -> int:
        """The size of plain data, which Python's own operations are safe on. Unknowable for anything else."""
        size, pending = 0, list(values)
        try:
            while pending and size <= MAX_SETUP_VALUE_SIZE:
                value = known(pending.pop())
                if isinstance(value, (str, bytes)):
                    size += len(value)
                elif isinstance(value, (list, tuple, set, dict)):
                    size += len(value) * _ITEM_SIZE
                    pending += [*value, *value.values()] if isinstance(value, dict) else value
                elif isinstance(value, PathValue):
                    size += len(value.text)
                elif isinstance(value, int):
                    size += value.bit_length()
                elif value is not None and not isinstance(value, float):
                    raise Unknowable
        finally:
            self.spend(size // _SIZE_PER_STEP)
        if size > MAX_SETUP_VALUE_SIZE:
            self.allow(size)
        return size


def known(value: Any) -> Any:
    if isinstance(value, UnknownValue):
        raise Unknowable(value)
    return value


def complete(value: Any) -> Any:
    """Return a value if the number of its items is known, though perhaps not what is in each. Else raise."""
    if isinstance(known(value), MUTABLE):
        for item in value:
            known(item)
    return value


def spoil(value: Any, cause: UnknownValue, budget: ScriptBudget) -> None:
    """Forget what is in a value that unknown code may have changed."""
    pending, seen = [value], set()
    while pending:
        value = pending.pop()
        value = value.may_be if isinstance(value, UnknownValue) else value
        if isinstance(value, (*MUTABLE, tuple)) and id(value) not in seen:
            seen.add(id(value))
            budget.spend(1 + len(value) // _ITEM_SIZE)
            pending += value.values() if isinstance(value, dict) else value
            if not isinstance(value, tuple):
                value.clear()
                leave_open(value, cause)


def leave_open(container: Any, cause: UnknownValue) -> None:
    """Note that a list, set or dictionary may hold more than is known."""
    if isinstance(container, list):
        container.append(cause)
    elif isinstance(container, set):
        container.add(cause)
    else:
        container[cause] = cause
