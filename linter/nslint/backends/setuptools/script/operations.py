"""Operators, formatting and the methods of plain data. Each pays for its result before Python makes it."""

from __future__ import annotations

import ast
import operator
import posixpath
import re
from collections.abc import Callable
from typing import Any

from nslint.backends.setuptools.script.values import (
    GAP,
    PathValue,
    ScriptBudget,
    Unknowable,
    UnknownValue,
    complete,
    known,
    leave_open,
    spoil,
)
from nslint.pysource.parsing import COMPARISONS

CHANGING_METHODS = frozenset(
    {"append", "extend", "insert", "add", "update", "setdefault"}
    | {"remove", "discard", "pop", "popitem", "clear", "sort", "reverse"}
)
_READING_METHODS = frozenset(
    {"startswith", "endswith", "find", "rfind", "index", "count", "isidentifier", "isdigit"}
    | {"strip", "lstrip", "rstrip", "removeprefix", "removesuffix", "lower", "upper", "title", "capitalize"}
    | {"split", "rsplit", "splitlines", "partition", "rpartition", "replace", "join", "format"}
    | {"union", "difference", "intersection"}
)
_ARITHMETIC: dict[type[ast.operator], Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Mod: operator.mod,
    ast.FloorDiv: operator.floordiv,
    ast.BitOr: operator.or_,
    ast.BitAnd: operator.and_,
}
# Fields with no width that could fill memory, and no attribute that could reach into nslint's own objects.
_PLAIN_FIELDS = re.compile(r"\{\{|\}\}|\{\w*(?:![rs])?(?::\d?\d?[sd]?)?\}")
_PLAIN_PERCENTS = re.compile(r"%(?:\(\w+\))?\d?\d?[srdi%]")
_FIELD_WIDTH = 100
_MAX_INTEGER_BITS = 128


def truth(value: Any) -> bool:
    if isinstance(value, (list, set, dict)) and value:
        known(next(iter(value)))
    return bool(known(value))


def items_of(value: Any, budget: ScriptBudget) -> list[Any]:
    """What iterating gives. An Unknown among them stands for any number of items."""
    if isinstance(value, UnknownValue):
        return [value.with_text("")]
    if not isinstance(value, (list, tuple, set, dict, str)):
        raise Unknowable
    budget.allow_items(len(value))
    if isinstance(value, set):  # in an order that no hash seed changes
        return sorted(value, key=lambda item: item.describe() if isinstance(item, UnknownValue) else repr(item))
    return list(value)


def key_of(value: Any, budget: ScriptBudget) -> Any:
    """A value that is safe to hash."""
    if not isinstance(value, UnknownValue):
        budget.weigh(value)
    return value


def _make_text(make: Callable[..., Any], *parts: Any) -> None:
    """Where a text is made of parts that are not all known, raise Unknowable with as much of it as is."""
    unknowns: list[UnknownValue] = []

    def gap_for(value: Any) -> Any:
        if not isinstance(value, UnknownValue):
            return value
        unknowns.append(value)
        return value.text or GAP

    def with_gaps(part: Any) -> Any:
        if isinstance(part, dict):
            return {key: gap_for(value) for key, value in part.items()}
        return type(part)(map(gap_for, part)) if isinstance(part, (list, tuple)) else gap_for(part)

    filled = [with_gaps(part) for part in parts]
    if unknowns:
        try:
            text = make(*filled)
        except (Unknowable, TypeError, ValueError, LookupError):
            text = ""
        raise Unknowable(unknowns[0], text=text)


def _is_text(value: Any) -> bool:
    return isinstance(value, str) or (isinstance(value, UnknownValue) and bool(value.text))


def combine(kind: type[ast.operator], left: Any, right: Any, budget: ScriptBudget) -> Any:
    """Apply a binary operator. Lists and texts may be known only in part; anything else must be plain data."""
    if kind is ast.Add and list in (type(left), type(right)):
        left, right = ([side] if isinstance(side, UnknownValue) else side for side in (left, right))
    elif kind is ast.Add and (_is_text(left) or _is_text(right)):
        _make_text(lambda start, end: combine(kind, start, end, budget), left, right)
    elif kind is ast.Mod and isinstance(left, str):
        _make_text(lambda values: combine(kind, left.replace("%d", "%s"), values, budget), right)
    if type(left) is type(right) and (kind, type(left)) in ((ast.Add, list), (ast.Add, tuple), (ast.BitOr, dict)):
        budget.allow_items(len(left) + len(right))
        return _ARITHMETIC[kind](left, right)
    _pay_for_operator(kind, left, right, budget)
    if kind is ast.Div and PathValue in (type(left), type(right)):
        return PathValue(posixpath.join(left, right))
    return _ARITHMETIC[kind](left, right)


def _pay_for_operator(kind: type[ast.operator], left: Any, right: Any, budget: ScriptBudget) -> None:
    left_size, right_size = budget.weigh(left), budget.weigh(right)
    budget.allow(left_size + right_size)
    if any(isinstance(side, int) and side.bit_length() > _MAX_INTEGER_BITS for side in (left, right)):
        raise Unknowable
    if kind is ast.Mult and isinstance(left, int) != isinstance(right, int):
        budget.allow(left * right_size if isinstance(left, int) else right * left_size)
    if kind is ast.Mod and isinstance(left, (str, bytes)):
        if isinstance(left, bytes) or "%" in _PLAIN_PERCENTS.sub("", left):
            raise Unknowable
        budget.allow(left.count("%") * (right_size + _FIELD_WIDTH))


def compare(kind: type[ast.cmpop], left: Any, right: Any, budget: ScriptBudget) -> bool:
    if kind in (ast.Is, ast.IsNot):
        if not any(side is None or isinstance(side, bool) for side in (known(left), known(right))):
            raise Unknowable
        return (left is right) == (kind is ast.Is)
    if kind in (ast.In, ast.NotIn) and isinstance(right, dict):
        right = list(right)
    budget.weigh(left, right)
    return bool(COMPARISONS[kind](left, right))


def subscript(container: Any, key: Any, budget: ScriptBudget) -> Any:
    if not isinstance(known(container), (list, tuple, dict, str)):
        raise Unknowable
    budget.allow(len(container))
    return complete(container)[key if isinstance(key, slice) else known(key_of(key, budget))]


def call_method(owner: Any, name: str, arguments: list[Any], keywords: dict[str, Any], budget: ScriptBudget) -> Any:
    """Call a method of plain data that changes nothing."""
    if isinstance(owner, (list, set, dict)):
        budget.allow_items(len(owner))
        if name == "copy":
            return owner.copy()
    if isinstance(owner, dict) and name in ("get", "keys", "values", "items"):
        result = getattr(complete(owner), name)(*[known(key_of(key, budget)) for key in arguments[:1]], *arguments[1:])
        return result if name == "get" else list(result)
    if name == "join":
        arguments = [items_of(argument, budget) for argument in arguments]
    if name in ("join", "format") and isinstance(owner, str):
        _make_text(lambda named, *given: call_method(owner, name, list(given), named, budget), keywords, *arguments)
    own_size, given_size = budget.weigh(owner), budget.weigh(arguments, keywords)
    if name == "decode" and isinstance(owner, bytes) and (owner.isascii() or arguments in ([], ["utf-8"], ["utf8"])):
        return owner.decode()
    if name not in _READING_METHODS or isinstance(owner, bytes):
        raise Unknowable
    _pay_for_method(owner, name, arguments, own_size, given_size, budget)
    result = getattr(owner, name)(*arguments, **keywords)
    budget.weigh(result)
    return result


def _pay_for_method(
    owner: Any, name: str, arguments: list[Any], own_size: int, given_size: int, budget: ScriptBudget
) -> None:
    if name == "format":
        if "{" in _PLAIN_FIELDS.sub("", owner):
            raise Unknowable
        budget.allow(owner.count("{") * (given_size + _FIELD_WIDTH))
    elif name == "replace":
        budget.allow(own_size + owner.count(arguments[0]) * len(arguments[1]))
    elif name == "join":
        budget.allow(given_size + own_size * len(arguments[0]))
    else:
        budget.spend(own_size * given_size // 100_000)  # a search can compare each character with each


def change(
    owner: Any,
    name: str,
    arguments: list[Any],
    keywords: dict[str, Any],
    maybe: UnknownValue | None,
    budget: ScriptBudget,
) -> Any:
    """Call a method that changes a list, set or dictionary. `maybe` is the unknown condition on which it runs."""
    if isinstance(owner, dict) and name == "update":
        _update(owner, [*arguments, keywords], maybe, budget)
    elif isinstance(owner, dict) and name == "setdefault":
        if key_of(arguments[0], budget) not in owner:
            store(owner, arguments[0], arguments[1] if arguments[1:] else None, maybe, budget)
        return owner[arguments[0]]
    elif name in ("append", "add"):
        _add_items(owner, arguments, maybe, budget)
    elif name in ("extend", "update"):
        _add_items(owner, [item for argument in arguments for item in items_of(argument, budget)], maybe, budget)
    elif maybe:
        if isinstance(owner, dict) and name == "pop" and arguments:
            store(owner, arguments[0], maybe, maybe, budget)
        else:
            spoil(owner, maybe, budget)
        return maybe
    else:
        budget.weigh(list(owner), arguments[:1], keywords)
        return getattr(owner, name)(*arguments, **keywords)
    return None


def _update(owner: dict[Any, Any], sources: list[Any], maybe: UnknownValue | None, budget: ScriptBudget) -> None:
    for source in sources:
        pairs = list(source.items()) if isinstance(source, dict) else items_of(source, budget)
        for pair in pairs:
            key, value = (pair, pair) if isinstance(pair, UnknownValue) else pair
            store(owner, key, value, maybe, budget)


def _add_items(owner: Any, items: list[Any], maybe: UnknownValue | None, budget: ScriptBudget) -> None:
    if maybe:
        leave_open(owner, maybe)
    elif isinstance(owner, set):
        owner.update(key_of(item, budget) for item in items)
    else:
        owner.extend(items)


def store(owner: Any, key: Any, value: Any, maybe: UnknownValue | None, budget: ScriptBudget) -> None:
    """Do `owner[key] = value`, on the unknown condition `maybe` if there is one."""
    budget.spend()
    if not isinstance(owner, dict):
        raise Unknowable
    key = key_of(key, budget)
    owner[key] = maybe.standing_for(owner.get(key), value) if maybe else value
