"""The statements that give names their values. An assignment is put off until its value is needed."""

from __future__ import annotations

import ast
from typing import Any

from nslint.backends.setuptools.script.calls import OPENING, Calls
from nslint.backends.setuptools.script.library import EXTENSION, STAR_NAMES
from nslint.backends.setuptools.script.operations import CHANGING_METHODS, combine, store
from nslint.backends.setuptools.script.values import (
    ALWAYS_THERE,
    MUTABLE,
    Deferred,
    Function,
    Scope,
    Unknowable,
    UnknownValue,
    complete,
    spoil,
)

_ACTING = CHANGING_METHODS | {"setup", "exec", "chdir", "copytree", "write_text"} | OPENING
_LONGEST_CHAIN = 5  # of assignments that wait on one another: working them out takes one level of depth each


class Assignments(Calls):
    def may_defer(self, scope: Scope) -> bool:
        return scope is self.module and not self.catching and not self.maybe

    def bind(self, target: ast.expr, value: Any, scope: Scope) -> None:
        if isinstance(target, ast.Name):
            self._set(target.id, value, scope)
        elif isinstance(target, ast.Subscript):
            owner = self.evaluate(target.value, scope)
            if isinstance(owner, UnknownValue):
                spoil(owner, owner, self.budget)
            else:
                store(owner, self.evaluate(target.slice, scope), value, self.maybe, self.budget)
        elif isinstance(target, (ast.Tuple, ast.List)):
            if isinstance(value, UnknownValue):
                values = [UnknownValue(value.node, why=value.why)] * len(target.elts)
            else:
                values = self.library.items(complete(value))
            for part, item in zip(target.elts, values, strict=True):
                self.bind(part, item, scope)
        elif isinstance(target, ast.Attribute):
            spoil(value, UnknownValue(target), self.budget)  # it can now be changed by a way that is not followed
        else:
            raise Unknowable

    def forget(self, node: ast.stmt, cause: UnknownValue, scope: Scope) -> None:
        """Allow for a statement that is not understood: all that it names may have changed."""
        pending: list[ast.AST] = [node]
        entered: set[Function] = set()
        while pending:
            part = pending.pop()
            self.budget.spend()
            pending += ast.iter_child_nodes(part)
            if isinstance(part, ast.Name):
                value = self._Name(part, scope)
                spoil(value, cause, self.budget)
                if not isinstance(part.ctx, ast.Load):
                    self._set(part.id, cause, scope)
                elif isinstance(value, Function) and value not in entered:
                    entered.add(value)
                    pending.append(value.node)

    def _set(self, name: str, value: Any, scope: Scope) -> None:
        holder = scope.shared.get(name, scope)
        maybe = scope.maybe if holder is scope else self.maybe
        if maybe and name in holder.names:
            old = holder.names[name]
            old = old.force() if isinstance(old, Deferred) else old
            if not _same(old, value):
                value = maybe.standing_for(old, value)
        holder.names[name] = value

    def _Assign(self, node: ast.Assign, scope: Scope) -> None:
        self._assign(node.targets, node.value, scope)

    def _AnnAssign(self, node: ast.AnnAssign, scope: Scope) -> None:
        if node.value:
            self._assign([node.target], node.value, scope)

    def _assign(self, targets: list[ast.expr], node: ast.expr, scope: Scope) -> None:
        lazy = self.may_defer(scope) and all(isinstance(target, ast.Name) for target in targets)
        value = (lazy and self._defer(node, scope)) or self.evaluate(node, scope)
        for target in targets:
            self.bind(target, value, scope)

    def _defer(self, node: ast.expr, scope: Scope) -> Deferred | None:
        """Put off an assignment. Return None if its expression could change something, or reads what could change."""
        inputs = {}
        for part in ast.walk(node):
            self.budget.spend()
            name = part.id if isinstance(part, ast.Name) else part.attr if isinstance(part, ast.Attribute) else ""
            if name in _ACTING or isinstance(part, (ast.NamedExpr, ast.Lambda)):
                return None
            if isinstance(part, ast.Name) and name in scope.names:
                value = inputs[name] = scope.names[name]
                if isinstance(value.value if isinstance(value, Deferred) else value, (*MUTABLE, tuple, Function)):
                    return None
        waiting = [value for value in inputs.values() if isinstance(value, Deferred)]
        if any(waited_for.chain >= _LONGEST_CHAIN for waited_for in waiting):
            return None
        return Deferred(lambda: self._evaluate_late(node, Scope(inputs)), waiting)

    def _evaluate_late(self, node: ast.expr, scope: Scope) -> Any:
        """Evaluate a deferred expression as if where it stands, outside the condition or `try` that now needs it."""
        before, self.maybe = (self.maybe, self.surprise), None
        try:
            return self.evaluate(node, scope)
        finally:
            self.maybe, self.surprise = before

    def _AugAssign(self, node: ast.AugAssign, scope: Scope) -> None:
        old, value = self.evaluate(node.target, scope), self.evaluate(node.value, scope)
        if isinstance(old, UnknownValue):
            spoil(old, old, self.budget)
        if not isinstance(old, MUTABLE):
            self.bind(node.target, combine(type(node.op), old, value, self.budget), scope)
        else:
            self.change(old, {ast.Add: "extend", ast.BitOr: "update"}[type(node.op)], ([value], {}), node)

    def _Delete(self, node: ast.Delete, scope: Scope) -> None:
        for target in node.targets:
            if isinstance(target, ast.Subscript):
                owner = self.evaluate(target.value, scope)
                if isinstance(owner, MUTABLE):
                    self.change(owner, "pop", ([self.evaluate(target.slice, scope)], {}), node)

    def _Import(self, node: ast.Import, scope: Scope) -> None:
        for alias in node.names:
            top = alias.name.partition(".")[0]
            self._note_import(alias.name, node)
            self._import(alias.asname or top, alias.name if alias.asname else top, node, scope)

    def _ImportFrom(self, node: ast.ImportFrom, scope: Scope) -> None:
        self._note_import(node.module or "", node)
        for alias in node.names:
            for name in STAR_NAMES if (node.module, alias.name) == ("setuptools", "*") else [alias.name]:
                self._import(alias.asname or name, f"{node.module}.{name}", node, scope)

    def _note_import(self, module: str, node: ast.stmt) -> None:
        if module and module.partition(".")[0] not in ALWAYS_THERE:
            self.line = node.lineno
            for ending in (".py", "/__init__.py"):
                self.note_input(self.library.folders.locate(module.replace(".", "/") + ending), is_imported=True)

    def _import(self, name: str, symbol: str, node: ast.stmt, scope: Scope) -> None:
        self.budget.spend()
        if symbol.partition(".")[0] not in ALWAYS_THERE:
            self.surprise = UnknownValue(node)
        self._set(name, self.symbol(symbol, node), scope)

    def _FunctionDef(self, node: ast.FunctionDef, scope: Scope) -> None:
        self._set(node.name, UnknownValue(node) if node.decorator_list else self.function(node, scope), scope)

    def _ClassDef(self, node: ast.ClassDef, scope: Scope) -> None:
        bases = [getattr(base, "symbol", "") for base in self.spread(node.bases, scope, exactly=False)]
        is_extension = bases == [EXTENSION] and _passes_its_name_on(node)
        self._set(node.name, UnknownValue(node, EXTENSION if is_extension else ""), scope)

    def _Global(self, node: ast.Global, scope: Scope) -> None:
        scope.shared.update(dict.fromkeys(node.names, self.module))

    def _Nonlocal(self, node: ast.Nonlocal, scope: Scope) -> None:
        for name in node.names:
            scope.shared[name] = (scope.outer and scope.outer.holder(name)) or scope


def _passes_its_name_on(node: ast.ClassDef) -> bool:
    """Whether a subclass of `Extension` is named, like that class, by its first argument."""
    for method in node.body:
        if isinstance(method, ast.FunctionDef) and method.name == "__init__":
            if [parameter.arg for parameter in method.args.args[1:2]] != ["name"]:
                return False
            calls = [
                statement.value
                for statement in method.body[:2]
                if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call)
            ]
            given = [
                value for call in calls for value in (*call.args[:2], *(keyword.value for keyword in call.keywords))
            ]
            return any(getattr(value, "id", "") == "name" for value in given)
    return True


def _same(old: Any, new: Any) -> bool:
    if isinstance(old, UnknownValue) and isinstance(new, UnknownValue):
        return bool(old.symbol) and old.symbol == new.symbol
    return old is new or (isinstance(old, str) and old == new)
