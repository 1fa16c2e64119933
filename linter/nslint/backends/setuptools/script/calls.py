"""Calls: of `setup()` itself, of the script's own functions, of what nslint knows, and of what it does not."""

from __future__ import annotations

import ast
import sys
from abc import abstractmethod
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from nslint.backends.project import Project
from nslint.backends.setuptools.script.expressions import FAILURES, Expressions, unknown_from
from nslint.backends.setuptools.script.library import SETUP
from nslint.backends.setuptools.script.operations import CHANGING_METHODS, call_method, change, truth
from nslint.backends.setuptools.script.values import (
    MUTABLE,
    Function,
    OpenFile,
    PathValue,
    Scope,
    Unknowable,
    UnknownValue,
    complete,
    known,
    spoil,
)
from nslint.model.distribution import ScriptInput
from nslint.model.errors import FileError
from nslint.pysource.parsing import parse_python

_COPYING = ("shutil.copytree", "distutils.dir_util.copy_tree", "os.symlink")
_MOVING_ONE_FILE = (
    *("shutil.copy", "shutil.copy2", "shutil.copyfile", "shutil.move"),
    *("os.rename", "os.replace", "os.remove", "os.unlink"),
)
OPENING = frozenset({"open", "read_text", "read_bytes", "run_path"})
_READING_BUILTINS = ("print", "isinstance", "hasattr", "repr", "min", "max", "sum", "type")


class SetupCall(NamedTuple):
    line: int
    arguments: dict[str, tuple[Any, int]]  # keyword -> its value and line
    rest: UnknownValue | None  # what may set any other keyword


class Calls(Expressions):
    def __init__(self, project: Project, wanted: Collection[str]) -> None:
        super().__init__(project)
        self._wanted = wanted
        self.setup_calls: list[SetupCall] = []
        self.rearrangements: list[UnknownValue] = []  # calls that change which files there are, or what paths mean
        self.maybe: UnknownValue | None = (
            None  # like `Scope.maybe`, but it holds within the functions that are called too
        )
        self.catching = 0  # how many `try` blocks are open
        self.inputs: list[ScriptInput] = []
        self.line = 1  # of the latest call or import
        self.library.folders.on_open = self.note_input

    def note_input(self, file: str, is_imported: bool = False) -> None:
        if not self.maybe and not self.catching:
            self.inputs.append(ScriptInput(file, self.line, is_imported))

    @abstractmethod
    def run_body(self, body: Sequence[ast.stmt], scope: Scope) -> Any:
        """Follow a function's statements, and give what it returns."""

    @contextmanager
    def supposing(self, condition: UnknownValue | None, scope: Scope) -> Iterator[None]:
        """Follow code that may or may not run, so that whatever it changes becomes unknown."""
        before = self.maybe, scope.maybe
        self.maybe, scope.maybe = self.maybe or condition, scope.maybe or condition
        try:
            yield
        finally:
            self.maybe, scope.maybe = before

    def perhaps(self, nodes: Sequence[ast.expr], condition: UnknownValue, scope: Scope) -> UnknownValue:
        with self.supposing(condition, scope):
            return condition.standing_for(*self.spread(nodes, scope, exactly=False))

    def change(self, owner: Any, name: str, given: tuple[list[Any], dict[str, Any]], node: ast.expr | ast.stmt) -> Any:
        try:
            return change(owner, name, *given, self.maybe, self.budget)
        except FAILURES as error:
            spoil(owner, unknown_from(error, node), self.budget)
            raise

    def _Call(self, node: ast.Call, scope: Scope) -> Any:
        self.line = node.lineno
        if not isinstance(node.func, ast.Attribute):
            return self._call_function(self.evaluate(node.func, scope), node, scope)
        owner = self.evaluate(node.func.value, scope)
        if not isinstance(owner, UnknownValue):
            return self._call_method(owner, node.func.attr, node, scope)
        if node.func.attr in CHANGING_METHODS:
            spoil(owner, owner, self.budget)
        return self._call_function(self.attribute(owner, node.func) if owner.symbol else owner, node, scope)

    def _call_function(self, callee: Any, node: ast.Call, scope: Scope) -> Any:
        symbol = callee.symbol if isinstance(callee, UnknownValue) else ""
        if symbol.rpartition(".")[2] == "setup":  # also from a wrapper, or from a `*` import
            wrapper = None if symbol == SETUP else UnknownValue(node.func, origin=callee.origin)
            return self._record_setup(node, scope, wrapper)
        if symbol in ("map", "filter"):
            return self._map_or_filter(symbol, node, scope)
        if symbol == "exec":
            return self._exec(node, scope)
        if symbol == "__import__" and len(node.args) == 1 and self.evaluate(node.args[0], scope) == "setuptools":
            return self.symbol("setuptools", node)
        if symbol == "os.chdir":
            return self._change_folder(node, scope)
        if isinstance(callee, Function) or symbol in self.library:
            return self._apply(callee, *self._arguments(node, scope), node)
        self._note_use_of_files(symbol, node, scope)
        if symbol not in _READING_BUILTINS and symbol.partition(".")[0] not in sys.stdlib_module_names:
            self._hand_over(node, scope)
        raise Unknowable(callee if isinstance(callee, UnknownValue) else None)

    def _note_use_of_files(self, symbol: str, node: ast.Call, scope: Scope) -> None:
        """Note a call that reads a file, or that changes which files the build will find."""
        if symbol == "runpy.run_path" and node.args:
            self.library.folders.note_opened(known(self.evaluate(node.args[0], scope)))
        elif symbol in _COPYING:
            self.rearrangements.append(UnknownValue(node, why="adds files before the build"))
        elif symbol in _MOVING_ONE_FILE and not self.setup_calls:
            paths = self.spread([*node.args, *(keyword.value for keyword in node.keywords)], scope, exactly=False)
            if any(isinstance(path, (str, PathValue)) and str(path).endswith(".py") for path in paths):
                self.rearrangements.append(UnknownValue(node, why="adds or removes a module before the build"))

    def _arguments(self, node: ast.Call, scope: Scope) -> tuple[list[Any], dict[str, Any]]:
        arguments = self.spread(node.args, scope, exactly=True)
        keywords: dict[str, Any] = {}
        for keyword in node.keywords:
            value = self.evaluate(keyword.value, scope)
            keywords.update({keyword.arg: value} if keyword.arg else complete(value).items())
            self.budget.allow_items(len(keywords))
        return arguments, keywords

    def _hand_over(self, node: ast.Call, scope: Scope) -> None:
        """Forget what is in the lists and dictionaries that are given to unknown code, which may change them."""
        given = self.spread([*node.args, *(keyword.value for keyword in node.keywords)], scope, exactly=False)
        spoil(given, UnknownValue(node), self.budget)

    def _call_method(self, owner: Any, name: str, node: ast.Call, scope: Scope) -> Any:
        if isinstance(owner, MUTABLE) and name in CHANGING_METHODS:
            try:
                given = self._arguments(node, scope)
            except FAILURES as error:
                spoil(owner, unknown_from(error, node), self.budget)
                raise
            return self.change(owner, name, given, node)
        arguments, keywords = ([], {}) if name == "write_text" else self._arguments(node, scope)
        if isinstance(owner, (PathValue, OpenFile)):
            self.budget.weigh(arguments, keywords, owner if isinstance(owner, PathValue) else None)
            return self.library.folders.method(owner, name)(*arguments, **keywords)
        try:
            return call_method(owner, name, arguments, keywords, self.budget)
        except Unknowable:
            if isinstance(owner, MUTABLE) and name.endswith(("_update", "__")):
                spoil(owner, UnknownValue(node), self.budget)
            raise

    def _apply(self, callee: Any, arguments: list[Any], keywords: dict[str, Any], node: ast.Call) -> Any:
        if not isinstance(callee, Function):
            return self.library.call(callee.symbol, arguments, keywords, node)
        spec = callee.node.args
        positional = [parameter.arg for parameter in spec.posonlyargs + spec.args]
        names = callee.defaults | dict(zip(positional, arguments, strict=False))
        for name in positional + [parameter.arg for parameter in spec.kwonlyargs]:
            names[name] = keywords.pop(name) if name in keywords else names[name]
        self.budget.spend(len(names))
        if spec.vararg:
            names[spec.vararg.arg] = tuple(arguments[len(positional) :])
        if spec.kwarg:
            names[spec.kwarg.arg] = keywords
        inner = Scope(names, callee.scope)
        if isinstance(callee.node, ast.Lambda):
            return self.evaluate(callee.node.body, inner)
        return self.run_body(callee.node.body, inner)

    def _map_or_filter(self, symbol: str, node: ast.Call, scope: Scope) -> list[Any]:
        callee, values = self.spread(node.args, scope, exactly=True)
        items = complete(self.library.items(values))
        results = [item if callee is None else self._apply(callee, [item], {}, node) for item in items]
        return results if symbol == "map" else [item for item, kept in zip(items, results, strict=True) if truth(kept)]

    def _exec(self, node: ast.Call, scope: Scope) -> None:
        """Follow `exec(open("about.py").read(), about)`, by which scripts read their version and often their name."""
        source, *given = self.spread(node.args, scope, exactly=True)
        names = given[-1] if given else scope.names
        inner = Scope(names) if isinstance(names, dict) and given else scope
        try:
            body = parse_python(source.encode() if isinstance(source, str) else known(source) + b"", "")
        except (FileError, *FAILURES):
            data = [
                name for name, value in inner.names.items() if not getattr(value, "symbol", "") and name != "__name__"
            ]
            self.budget.spend(len(data))
            inner.names.update(dict.fromkeys(data, UnknownValue(node)))
            spoil(given, UnknownValue(node), self.budget)
            raise Unknowable from None
        for part in ast.walk(body):
            self.budget.spend()
            part.lineno = node.lineno  # type: ignore[attr-defined]
        with self.supposing(self.maybe, inner):
            self.run_body(body.body, inner)

    def _change_folder(self, node: ast.Call, scope: Scope) -> None:
        """Note a move to another folder, which changes what every path means. The script's own is no move."""
        (folder,) = self.spread(node.args, scope, exactly=True)
        folders = self.library.folders
        if not isinstance(folder, (str, PathValue)) or folders.absolute(folder) != folders.current:
            self.rearrangements.append(UnknownValue(node, why="moves to another folder"))

    def _record_setup(self, node: ast.Call, scope: Scope, wrapper: UnknownValue | None) -> None:
        arguments, rest = {}, wrapper
        for keyword in node.keywords:
            if keyword.arg is not None and keyword.arg not in self._wanted:
                if _may_open_files(keyword.value, scope):
                    self.evaluate(keyword.value, scope)
                continue
            value = self.evaluate(keyword.value, scope)
            if keyword.arg == "use_scm_version" and isinstance(value, Function):
                # setuptools-scm calls it before the metadata is written, and scripts add their pins there.
                self.evaluate(ast.copy_location(ast.Call(keyword.value, [], []), keyword.value), scope)
            if keyword.arg:
                arguments[keyword.arg] = value, keyword.value.lineno
            elif isinstance(value, dict):
                self.budget.allow_items(len(value))
                arguments.update({key: (item, keyword.value.lineno) for key, item in value.items()})
                rest = next((key for key in value if isinstance(key, UnknownValue)), rest)
            else:
                rest = value if isinstance(value, UnknownValue) else UnknownValue(keyword.value)
        if node.keywords or not wrapper:  # `django.setup()` builds nothing
            self.setup_calls.append(SetupCall(node.lineno, arguments, rest))


def _may_open_files(node: ast.expr, scope: Scope) -> bool:
    """Whether an expression opens a file, or calls one of the script's own functions, which may."""
    if isinstance(node, (ast.Constant, ast.Name)):
        return False
    for callee in (part.func for part in ast.walk(node) if isinstance(part, ast.Call)):
        name = getattr(callee, "id", None) or getattr(callee, "attr", "")
        holder = scope.holder(name)
        if name in OPENING or (holder and isinstance(holder.names[name], Function)):
            return True
    return False
