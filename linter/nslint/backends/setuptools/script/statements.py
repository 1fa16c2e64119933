"""Follow a script's statements. Where a condition is unknown, all that it could change becomes unknown."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from nslint.backends.setuptools.script.bindings import Assignments
from nslint.backends.setuptools.script.expressions import FAILURES, TOO_DEEP, unknown_from
from nslint.backends.setuptools.script.values import Scope, Unknowable, UnknownValue
from nslint.model.limits import MAX_SETUP_DEPTH


class Exit(NamedTuple):
    """How a block is left early."""

    kind: Literal["continue", "break", "return", "raise"]
    value: Any = None
    maybe: UnknownValue | None = None  # the condition on which it is, if that is unknown


_REACH = {"continue": 1, "break": 2, "return": 3}


def _either(cause: UnknownValue, *exits: Exit | None) -> Exit | None:
    """The farthest exit that may be taken. One that may raise is not taken, in any build that gives a wheel."""
    kinds = [way_out.kind for way_out in exits if way_out and way_out.kind != "raise"]
    value = cause.standing_for(*[way_out.value for way_out in exits if way_out])
    return Exit(max(kinds, key=_REACH.__getitem__), value, cause) if kinds else None


def _is_suppress(call: ast.Call) -> bool:
    return "suppress" in (getattr(call.func, "id", ""), getattr(call.func, "attr", ""))


class Statements(Assignments):
    def run_body(self, body: Sequence[ast.stmt], scope: Scope) -> Any:
        left = self.run(body, scope)
        if left and left.kind == "raise":
            raise Unknowable(left.value)
        return left.value if left else None

    def run(self, body: Sequence[ast.stmt], scope: Scope) -> Exit | None:
        open_exit: Exit | None = None
        for statement in body:
            if open_exit and open_exit.maybe:
                left = self._run_supposing([statement], open_exit.maybe, scope)
                open_exit = _either(open_exit.maybe, open_exit, left)
            else:
                left = open_exit = self._step(statement, scope)
            if left and not left.maybe:
                break
        return open_exit

    def _step(self, node: ast.stmt, scope: Scope) -> Exit | None:
        self.budget.spend()
        self.depth += 1
        try:
            if self.depth > MAX_SETUP_DEPTH:
                raise Unknowable(why=TOO_DEEP)
            follow: Callable[[Any, Scope], Exit | None] = getattr(self, f"_{type(node).__name__}")
            if not (self.catching and self.surprise):
                return follow(node, scope)
            with self.supposing(self.surprise, scope):  # an exception may have skipped the rest of the `try` block
                return follow(node, scope)
        except FAILURES as error:
            self.surprise = unknown_from(error, node)
            self.forget(node, self.surprise, scope)
            returns = any(isinstance(part, ast.Return) for part in ast.walk(node))
            return Exit("return", self.surprise, self.surprise) if returns else None
        finally:
            self.depth -= 1

    def _run_supposing(self, body: Sequence[ast.stmt], condition: UnknownValue | None, scope: Scope) -> Exit | None:
        with self.supposing(condition, scope):
            return self.run(body, scope)

    def _Pass(self, node: ast.stmt, scope: Scope) -> None:
        pass

    _Assert = _Pass

    def _Expr(self, node: ast.Expr, scope: Scope) -> Exit | None:
        value = node.value
        if isinstance(value, (ast.Yield, ast.YieldFrom)):
            return Exit("return", UnknownValue(value))
        if isinstance(self.evaluate(value, scope), UnknownValue):  # a bare name, to see whether it is defined
            self.surprise = self.surprise or UnknownValue(value)
        return None

    def _Return(self, node: ast.Return, scope: Scope) -> Exit:
        return Exit("return", node.value and self.evaluate(node.value, scope))

    def _Break(self, node: ast.Break, scope: Scope) -> Exit:
        return Exit("break")

    def _Continue(self, node: ast.Continue, scope: Scope) -> Exit:
        return Exit("continue")

    def _Raise(self, node: ast.Raise, scope: Scope) -> Exit:
        self.surprise = UnknownValue(node)
        return Exit("raise", self.surprise)

    def _If(self, node: ast.If, scope: Scope) -> Exit | None:
        if (
            not node.orelse
            and all(isinstance(statement, ast.Raise) for statement in node.body)
            and self.may_defer(scope)
        ):
            return None  # a guard that every build passes; its condition is not worth working out
        test = self.decide(node.test, scope)
        if not isinstance(test, UnknownValue):
            return self.run(node.body if test else node.orelse, scope)
        for taken, refused in ((node.orelse, node.body), (node.body, node.orelse)):
            if refused and isinstance(refused[-1], ast.Raise) and not self.catching:
                return self.run(taken, scope)
        return _either(test, *[self._run_supposing(body, test, scope) for body in (node.body, node.orelse)])

    def _With(self, node: ast.With, scope: Scope) -> Exit | None:
        for item in node.items:
            value = self.evaluate(item.context_expr, scope)
            if item.optional_vars:
                self.bind(item.optional_vars, value, scope)
            if isinstance(value, UnknownValue) and isinstance(call := value.node, ast.Call) and _is_suppress(call):
                return self._catch(node.body, [], [], scope)
        return self.run(node.body, scope)

    def _For(self, node: ast.For, scope: Scope) -> Exit | None:
        values = self.evaluate(node.iter, scope)
        items = self.library.items(values)
        open_exit: Exit | None = None
        for item in items:
            maybe = open_exit.maybe if open_exit else None
            if isinstance(item, UnknownValue):
                maybe = item.with_text("")
            with self.supposing(maybe, scope):
                self.bind(node.target, item, scope)
                left = self.run(node.body, scope)
            if isinstance(values, list) and len(values) != len(items):
                raise Unknowable  # the loop changes the list that it goes through
            if left is None or left.kind == "continue":
                continue
            maybe = maybe or left.maybe
            if not maybe:
                return None if left.kind == "break" else left
            open_exit = _either(maybe, open_exit, left)
        if open_exit and open_exit.maybe:
            left = self._run_supposing(node.orelse, open_exit.maybe, scope)
            return _either(open_exit.maybe, left, open_exit if open_exit.kind == "return" else None)
        return self.run(node.orelse, scope)

    def _Try(self, node: ast.Try, scope: Scope) -> Exit | None:
        # Where every handler raises again, a build that gives a wheel ran the whole body.
        handlers = [handler.body for handler in node.handlers if not isinstance(handler.body[-1], ast.Raise)]
        if handlers:
            left = self._catch(node.body, node.orelse, handlers, scope)
        else:
            left = self.run(node.body + node.orelse, scope)
        return self.run(node.finalbody, scope) or left

    def _catch(
        self, body: list[ast.stmt], orelse: list[ast.stmt], handlers: list[list[ast.stmt]], scope: Scope
    ) -> Exit | None:
        """Follow a `try`. All goes as written up to the first thing that might raise; the rest may or may not run."""
        outer = self.surprise
        self.surprise = outer if self.catching else None
        self.catching += 1
        try:
            left = self.run(body, scope)
        finally:
            self.catching -= 1
            cause, self.surprise = self.surprise, outer
        if not cause:
            if left and left.maybe:
                return _either(left.maybe, left, self._run_supposing(orelse, left.maybe, scope))
            return left or self.run(orelse, scope)
        return _either(cause, left, *[self._run_supposing(block, cause, scope) for block in (orelse, *handlers)])
