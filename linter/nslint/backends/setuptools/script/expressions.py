"""The value of an expression, as far as it can be known."""

from __future__ import annotations

import ast
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

from nslint.backends.project import Project
from nslint.backends.setuptools.script.library import CONSTANTS, Library, canonical
from nslint.backends.setuptools.script.operations import (
    call_method,
    combine,
    compare,
    key_of,
    store,
    subscript,
    truth,
)
from nslint.backends.setuptools.script.values import (
    Deferred,
    Function,
    OpenFile,
    PathValue,
    Scope,
    ScriptBudget,
    Unknowable,
    UnknownValue,
    complete,
    known,
)
from nslint.model.limits import MAX_SETUP_DEPTH

# What Python's own operations raise on data that they do not suit. The script would raise it too, or catch it.
FAILURES = (Unknowable, TypeError, ValueError, LookupError, AttributeError, ArithmeticError, RecursionError)
TOO_DEEP = f"is nested more than {MAX_SETUP_DEPTH} deep"


def unknown_from(error: Exception, node: ast.expr | ast.stmt) -> UnknownValue:
    if not isinstance(error, Unknowable):
        return UnknownValue(node)
    if error.cause and not error.cause.symbol:
        return error.cause.with_text("")
    return UnknownValue(node, why=error.why, origin=error.cause.origin if error.cause else "")


class Expressions(ABC):
    def __init__(self, project: Project) -> None:
        self.budget = ScriptBudget()
        self.library = Library(project, self.budget)
        self.module = Scope({"__name__": "__main__", "__file__": self.library.folders.absolute("setup.py")})
        self.depth = 0
        self.surprise: UnknownValue | None = None  # the latest thing that might have raised an exception
        self._python = project.python
        self._version_info: tuple[Any, ...] = (
            *project.python,
            UnknownValue(ast.Name("sys.version_info.micro", lineno=1)),
        )

    @abstractmethod
    def bind(self, target: ast.expr, value: Any, scope: Scope) -> None:
        """Assign to a name, an item or several of them."""

    def evaluate(self, node: ast.expr, scope: Scope) -> Any:
        self.budget.spend()
        if isinstance(node, ast.Constant):
            return node.value
        self.depth += 1
        try:
            if self.depth > MAX_SETUP_DEPTH:
                raise Unknowable(why=TOO_DEEP)
            return getattr(self, f"_{type(node).__name__}")(node, scope)
        except FAILURES as error:
            self.surprise = unknown_from(error, node)
            return self.surprise.with_text(error.text) if isinstance(error, Unknowable) else self.surprise
        finally:
            self.depth -= 1

    def decide(self, node: ast.expr, scope: Scope) -> bool | UnknownValue:
        try:
            return truth(self.evaluate(node, scope))
        except Unknowable as error:
            return unknown_from(error, node)

    def symbol(self, name: str, node: ast.expr | ast.stmt) -> Any:
        if name == "sys.version_info":
            return self._version_info
        return CONSTANTS.get(name) or UnknownValue(node, canonical(name))

    def attribute(self, owner: Any, node: ast.Attribute) -> Any:
        if isinstance(owner, UnknownValue) and owner.symbol:
            return self.symbol(f"{owner.symbol}.{node.attr}", node)
        if owner is self._version_info:
            return self._python[("major", "minor").index(node.attr)]
        if isinstance(owner, OpenFile) and node.attr == "name":
            return owner.name
        if isinstance(known(owner), PathValue):
            return self.library.folders.attribute(owner, node.attr)
        raise Unknowable

    def spread(self, nodes: Sequence[ast.expr], scope: Scope, exactly: bool) -> list[Any]:
        """The values of a display or of a call's arguments, with `*values` unpacked."""
        values: list[Any] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                items = self.library.items(self.evaluate(node.value, scope))
                values += complete(items) if exactly else items
            else:
                values.append(self.evaluate(node, scope))
        return values

    def function(self, node: ast.FunctionDef | ast.Lambda, scope: Scope) -> Function:
        spec = node.args
        given = [
            *zip(reversed(spec.posonlyargs + spec.args), reversed(spec.defaults), strict=False),
            *zip(spec.kwonlyargs, spec.kw_defaults, strict=True),
        ]
        return Function(node, scope, {name.arg: self.evaluate(value, scope) for name, value in given if value})

    _Lambda = function

    def _Name(self, node: ast.Name, scope: Scope) -> Any:
        holder = scope.holder(node.id)
        if holder is None:
            return UnknownValue(node, canonical(node.id))
        value = holder.names[node.id]
        if isinstance(value, Deferred):
            value = value.force()
        return UnknownValue(node, value.symbol) if isinstance(value, UnknownValue) and value.symbol else value

    def _Attribute(self, node: ast.Attribute, scope: Scope) -> Any:
        return self.attribute(self.evaluate(node.value, scope), node)

    def _List(self, node: ast.List, scope: Scope) -> Any:
        return self.spread(node.elts, scope, exactly=False)

    def _Tuple(self, node: ast.Tuple, scope: Scope) -> Any:
        return tuple(self.spread(node.elts, scope, exactly=True))

    def _Set(self, node: ast.Set, scope: Scope) -> Any:
        return {key_of(item, self.budget) for item in self.spread(node.elts, scope, exactly=False)}

    def _Dict(self, node: ast.Dict, scope: Scope) -> Any:
        made: dict[Any, Any] = {}
        for key, value_node in zip(node.keys, node.values, strict=True):
            value = self.evaluate(value_node, scope)
            if key:
                store(made, self.evaluate(key, scope), value, None, self.budget)
            else:
                made.update({value: value} if isinstance(value, UnknownValue) else value.items())
                self.budget.allow_items(len(made))
        return made

    def _JoinedStr(self, node: ast.JoinedStr, scope: Scope) -> Any:
        return call_method("", "join", [self.spread(node.values, scope, exactly=True)], {}, self.budget)

    def _FormattedValue(self, node: ast.FormattedValue, scope: Scope) -> Any:
        conversion = "" if node.conversion < 0 else f"!{node.conversion:c}"
        spec = known(self.evaluate(node.format_spec, scope)) if node.format_spec else ""
        return call_method(f"{{{conversion}:{spec}}}", "format", [self.evaluate(node.value, scope)], {}, self.budget)

    def _BinOp(self, node: ast.BinOp, scope: Scope) -> Any:
        return combine(type(node.op), self.evaluate(node.left, scope), self.evaluate(node.right, scope), self.budget)

    def _UnaryOp(self, node: ast.UnaryOp, scope: Scope) -> Any:
        value = self.evaluate(node.operand, scope)
        if isinstance(node.op, ast.Not):
            return not truth(value)
        return combine({ast.USub: ast.Sub, ast.UAdd: ast.Add}[type(node.op)], 0, value, self.budget)

    def _BoolOp(self, node: ast.BoolOp, scope: Scope) -> Any:
        for index, operand in enumerate(node.values[:-1]):
            value = self.evaluate(operand, scope)
            try:
                if truth(value) == isinstance(node.op, ast.Or):
                    return value
            except Unknowable as error:
                rest = self.perhaps(node.values[index + 1 :], unknown_from(error, operand), scope)
                return rest.standing_for(value, rest)
        return self.evaluate(node.values[-1], scope)

    def _IfExp(self, node: ast.IfExp, scope: Scope) -> Any:
        test = self.decide(node.test, scope)
        if isinstance(test, UnknownValue):
            return self.perhaps([node.body, node.orelse], test, scope)
        return self.evaluate(node.body if test else node.orelse, scope)

    @abstractmethod
    def perhaps(self, nodes: Sequence[ast.expr], condition: UnknownValue, scope: Scope) -> UnknownValue:
        """Allow for what these expressions change, if they run."""

    def _Compare(self, node: ast.Compare, scope: Scope) -> Any:
        left = self.evaluate(node.left, scope)
        for kind, operand in zip(node.ops, node.comparators, strict=True):
            right = self.evaluate(operand, scope)
            if not self._holds(type(kind), left, right):
                return False
            left = right
        return True

    def _holds(self, kind: type[ast.cmpop], *sides: Any) -> bool:
        """`sys.version_info` is known up to its minor number, so the answer must not depend on the micro number."""
        if all(side is not self._version_info for side in sides):
            return compare(kind, sides[0], sides[1], self.budget)
        answers = set()
        for micro in (0, 99):
            left, right = ((*self._python, micro, "final") if side is self._version_info else side for side in sides)
            answers.add(compare(kind, left, right, self.budget))
        (answer,) = answers
        return answer

    def _Subscript(self, node: ast.Subscript, scope: Scope) -> Any:
        container = self.evaluate(node.value, scope)
        try:
            return subscript(container, self.evaluate(node.slice, scope), self.budget)
        except Unknowable as error:
            raise Unknowable(unknown_from(error, node).standing_for(container)) from None

    def _Slice(self, node: ast.Slice, scope: Scope) -> Any:
        return slice(*[part and known(self.evaluate(part, scope)) for part in (node.lower, node.upper, node.step)])

    def _NamedExpr(self, node: ast.NamedExpr, scope: Scope) -> Any:
        value = self.evaluate(node.value, scope)
        self.bind(node.target, value, scope)
        return value

    def _ListComp(self, node: ast.ListComp | ast.SetComp, scope: Scope) -> Any:
        inner = Scope({}, scope)
        return [
            self.perhaps([node.elt], doubt, inner) if doubt else self.evaluate(node.elt, inner)
            for doubt in self._rounds(node.generators, inner)
        ]

    _GeneratorExp = _ListComp

    def _SetComp(self, node: ast.SetComp, scope: Scope) -> Any:
        return {key_of(item, self.budget) for item in self._ListComp(node, scope)}

    def _DictComp(self, node: ast.DictComp, scope: Scope) -> Any:
        inner = Scope({}, scope)
        return {
            doubt or key_of(self.evaluate(node.key, inner), self.budget): self.evaluate(node.value, inner)
            for doubt in self._rounds(node.generators, inner)
        }

    def _rounds(self, generators: Sequence[ast.comprehension], scope: Scope) -> Iterator[UnknownValue | None]:
        """Bind a comprehension's names for each of its results; yields why a result is in doubt, if it is."""
        if not generators:
            yield None
            return
        values = self.evaluate(generators[0].iter, scope)
        items = self.library.items(values)
        for item in items:
            self.bind(generators[0].target, item, scope)
            doubt = item.with_text("") if isinstance(item, UnknownValue) else None
            for condition in generators[0].ifs:
                test = self.decide(condition, scope)
                if test is False:
                    break
                doubt = test if isinstance(test, UnknownValue) else doubt
            else:
                yield from (doubt or inner for inner in self._rounds(generators[1:], scope))
            if isinstance(values, list) and len(values) != len(items):
                raise Unknowable  # it changes the list that it goes through
