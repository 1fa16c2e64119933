"""The path in site-packages that an expression of a module stands for, as far as literals tell."""

from __future__ import annotations

import ast
import posixpath
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from nslint.analysis.shipped import ShippedModule
from nslint.model.paths import basename, join

_SAME_PATH = {"str", "fspath", "abspath", "realpath", "normpath", "resolve", "absolute", "as_posix", "as_file"}
_JOINS = {"join", "joinpath", "Path", "PurePath"}
_NAMES_RESOURCE = {"path", "resource_filename"}  # each takes a package and a file's name
_PACKAGE_PARAMETERS = ("package", "anchor", "package_or_requirement")
_FILE_PARAMETERS = ("resource", "resource_name")


class KnownValue(NamedTuple):
    """What a variable is known to hold. At most one field is set."""

    path: str | None = None
    text: str | None = None
    imported: str | None = None  # the full name of a module, or of something in one


class Paths:
    """`variables` changes as the reader goes through the module."""

    def __init__(self, module: ShippedModule, variables: Mapping[str, KnownValue]) -> None:
        self._module = module
        self._variables = variables

    def value(self, node: ast.AST) -> KnownValue:
        return KnownValue(self.path(node), self.text(node))

    def called(self, call: ast.Call) -> str:
        """The function's own name, whatever it was imported as."""
        if isinstance(call.func, ast.Name):
            return (self._variable(call.func).imported or call.func.id).rpartition(".")[2]
        return getattr(call.func, "attr", "")

    def text(self, node: ast.AST) -> str | None:
        match node:
            case ast.Constant(value=str(text)):
                return text
            case ast.Name(id="__package__" | "__name__") | ast.Attribute(ast.Name(id="__spec__"), "parent" | "name"):
                return self._module.package  # the functions for resources take a module for its package
        return self._variable(node).text

    def path(self, node: ast.AST) -> str | None:
        folder = self._module.package.replace(".", "/")
        match node:
            case ast.Name(id="__file__"):
                return join(folder, basename(self._module.source))
            case ast.Subscript(ast.Name(id="__path__"), ast.Constant(value=0)):
                return folder
            case ast.Subscript(ast.Call(args=[inner]) as call, ast.Constant(value=0)) if self.called(call) == "split":
                return self._joined(inner, [".."])
            case ast.Attribute(inner, "parent"):
                return self._joined(inner, [".."])
            case ast.Subscript(ast.Attribute(inner, "parents"), ast.Constant(value=int(steps))):
                return self._joined(inner, [".."] * min(steps + 1, 100))
            case ast.BinOp(left, ast.Div(), right):
                return self._joined(left, [self.text(right)])
            case ast.BinOp(left, ast.Add(), right) | ast.JoinedStr([ast.FormattedValue(value=left), right]):
                ending = self.text(right) or ""
                return self._joined(left, [ending[1:]]) if ending.startswith("/") else None
            case ast.Call():
                return self._result(node)
        return self._variable(node).path

    def resource(self, call: ast.Call) -> str | None:
        """The file of a call that takes a package and a file's name."""
        arguments = _arguments(call, (*_PACKAGE_PARAMETERS, *_FILE_PARAMETERS))
        if len(arguments) < 2:
            return None
        package, name = self._package(arguments[0]), self.text(arguments[1])
        return join(package, name.lstrip("/")) if package and name else None

    def _result(self, call: ast.Call) -> str | None:
        name, receiver = self.called(call), getattr(call.func, "value", None)
        if name == "files":
            anchors = _arguments(call, _PACKAGE_PARAMETERS)
            return self._package(anchors[0]) if anchors else self._module.package.replace(".", "/") or None
        if name in _NAMES_RESOURCE:
            return self.resource(call)
        if name not in _SAME_PATH and name not in _JOINS and name not in ("dirname", "with_name"):
            return None
        start = self.path(receiver) if receiver else None
        arguments = call.args
        if start is None and arguments:
            start, arguments = self.path(arguments[0]), arguments[1:]
        up = [".."] if name in ("dirname", "with_name") else []
        return _below(start, [*up, *map(self.text, arguments)])

    def _package(self, node: ast.AST) -> str | None:
        name = self.text(node) or self._variable(node).imported
        return name.replace(".", "/") if name else None

    def _variable(self, node: ast.AST) -> KnownValue:
        return self._variables.get(node.id, KnownValue()) if isinstance(node, ast.Name) else KnownValue()

    def _joined(self, start: ast.AST, parts: Sequence[str | None]) -> str | None:
        return _below(self.path(start), parts)


def _below(path: str | None, parts: Sequence[str | None]) -> str | None:
    if path is None or any(part is None or posixpath.isabs(part) for part in parts):
        return None
    return join(path, *filter(None, parts))


def _arguments(call: ast.Call, parameters: Sequence[str]) -> list[ast.expr]:
    named = {keyword.arg: keyword.value for keyword in call.keywords}
    return [*call.args, *(named[name] for name in parameters if name in named)]
