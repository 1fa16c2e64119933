"""Follow meson.build as far as its values are written out. Whatever depends on the machine is unknown."""

from __future__ import annotations

import ast
import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator

from nslint.backends.meson.syntax import Statement, parse
from nslint.backends.project import Project
from nslint.model.errors import FileError
from nslint.model.limits import MAX_BUILD_FILE_STEPS, MAX_BUILD_FILE_VALUE
from nslint.model.paths import join

# None is a value that is not known. Lists are flat, as Meson flattens them wherever files are meant.
MesonValue = str | bool | list["MesonValue"] | None

_PLACEHOLDER = re.compile(r"@(\w+)@")


def flatten(values: list[MesonValue]) -> list[MesonValue]:
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


def join_paths(parts: list[MesonValue]) -> str | None:
    texts = [part for part in parts if isinstance(part, str)]
    return posixpath.join(*texts) if texts and len(texts) == len(parts) else None


class Evaluator(ABC):
    def __init__(self, project: Project) -> None:
        self.project = project
        self.folder = project.folder
        self.line = 1
        self.is_certain = True  # False in a branch that may or may not be taken
        self._variables: dict[str, MesonValue] = {}
        self._seen: set[str] = set()
        self._steps = 0

    @property
    def path(self) -> str:
        return join(self.folder, "meson.build")

    @abstractmethod
    def call(self, name: str, arguments: list[MesonValue], keywords: dict[str, MesonValue]) -> MesonValue:
        """The result of a function or method that the language itself does not settle."""

    def run_file(self, folder: str) -> None:
        before = self.folder, self.is_certain
        self.folder = folder
        if self.path not in self._seen:
            self._seen.add(self.path)
            try:
                self._run(parse(self.project.tree.text(self.path), self.path))
            except RecursionError:
                raise FileError(self.path, "the file is nested too deeply", self.line) from None
        self.folder, self.is_certain = before

    def _run(self, statements: list[Statement]) -> None:
        for statement in statements:
            self.line, node = statement.line, statement.node
            if isinstance(node, (ast.Break, ast.Continue)):
                self.is_certain = False
            value = self._value(getattr(node, "value", None))
            if statement.kind == "if":
                self._branch(statement, value)
            elif statement.kind == "foreach" and isinstance(node, ast.Assign):
                self._loop(node, value, statement.body)
            elif isinstance(node, ast.Assign):
                self._assign(node.targets[0], value)
            elif isinstance(node, ast.AugAssign):
                self._assign(node.target, _add(self._value(node.target), value))

    def _branch(self, statement: Statement, condition: MesonValue) -> None:
        if isinstance(condition, bool):
            self._run(statement.body if condition else statement.otherwise)
            return
        was_certain, self.is_certain = self.is_certain, False
        self._run(statement.body + statement.otherwise)
        self.is_certain = was_certain and not any(_leaves_early([statement]))

    def _loop(self, head: ast.Assign, items: MesonValue, body: list[Statement]) -> None:
        was_certain = self.is_certain
        is_known = isinstance(items, list) and isinstance(head.targets[0], ast.Name)
        self.is_certain = was_certain and is_known
        for item in items if isinstance(items, list) and is_known else [None]:
            self._spend(1)
            self._assign(head.targets[0], item)
            self._run(body)
        self.is_certain = was_certain

    def _assign(self, target: ast.expr, value: MesonValue) -> None:
        for name in (node.id for node in ast.walk(target) if isinstance(node, ast.Name)):
            is_new = name not in self._variables  # then it has this value wherever it may be used
            self._variables[name] = value if self.is_certain or is_new else None

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_BUILD_FILE_STEPS:
            raise FileError(self.path, f"following it takes over {MAX_BUILD_FILE_STEPS:,} steps, the limit", self.line)

    def _value(self, node: ast.expr | None) -> MesonValue:
        value = self._evaluate(node)
        self._spend(len(value) + 1 if isinstance(value, list) else 1)
        return None if isinstance(value, str) and len(value) > MAX_BUILD_FILE_VALUE else value

    def _evaluate(self, node: ast.expr | None) -> MesonValue:
        if isinstance(node, ast.Constant):
            return node.value if isinstance(node.value, (str, bool)) else None
        if isinstance(node, ast.Name):
            return self._variables.get(node.id)
        if isinstance(node, ast.List):
            items = [self._value(item) for item in node.elts]
            return flatten(items)
        if isinstance(node, ast.BinOp):
            left, right = self._value(node.left), self._value(node.right)
            if isinstance(node.op, ast.Div):
                return join_paths([left, right])
            return _add(left, right) if isinstance(node.op, ast.Add) else None
        if isinstance(node, ast.Call):
            return self._call(node)
        return None

    def _call(self, node: ast.Call) -> MesonValue:
        owner = self._value(node.func.value) if isinstance(node.func, ast.Attribute) else None
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        arguments = flatten([self._value(argument) for argument in node.args])
        keywords = {keyword.arg or "kwargs": self._value(keyword.value) for keyword in node.keywords}
        if name == "format":
            return _fill(owner, {str(index): argument for index, argument in enumerate(arguments)})
        if name == "format_string" and arguments:
            return _fill(arguments[0], self._variables)
        if name == "join_paths":
            return join_paths(arguments)
        if name == "subdir_done":
            self.is_certain = False
        return self.call(name, arguments, keywords)


def _add(left: MesonValue, right: MesonValue) -> MesonValue:
    if isinstance(left, list):
        return flatten([left, right])
    return left + right if isinstance(left, str) and isinstance(right, str) else None


def _fill(template: MesonValue, values: dict[str, MesonValue]) -> str | None:
    if not isinstance(template, str):
        return None
    used = [values.get(name) for name in _PLACEHOLDER.findall(template)]
    if (
        not all(isinstance(value, str) for value in used)
        or sum(len(str(value)) for value in used) > MAX_BUILD_FILE_VALUE
    ):
        return None
    return _PLACEHOLDER.sub(lambda match: str(values[match[1]]), template)


def _leaves_early(statements: list[Statement]) -> Iterator[bool]:
    for _, _, node, body, otherwise in statements:
        called = getattr(getattr(getattr(node, "value", None), "func", None), "id", None)
        yield isinstance(node, (ast.Break, ast.Continue)) or called == "subdir_done"
        yield from _leaves_early(body + otherwise)
