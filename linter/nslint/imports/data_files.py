"""The files that a module names by a literal path: beside `__file__`, or through `importlib.resources` or `pkgutil`."""

from __future__ import annotations

import ast
import posixpath
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from nslint.imports.shipped import ShippedModule
from nslint.model.paths import basename, join

_SAME_PATH = {"str", "fspath", "abspath", "realpath", "normpath", "resolve", "absolute", "as_posix", "as_file"}
_JOINS = {"join", "joinpath", "Path", "PurePath"}
# Each takes a package and a file's name. The first kind reads the file at once.
_READS_RESOURCE = {
    "get_data",
    "read_text",
    "read_binary",
    "open_text",
    "open_binary",
    "resource_string",
    "resource_stream",
}
_NAMES_RESOURCE = {"path", "resource_filename"}
_READS = {"open", "read_text", "read_bytes"}
_TESTS_OR_MAKES = {"exists", "is_file", "isfile", "is_dir", "isdir", "write_text", "write_bytes", "mkdir", "makedirs"}
_CATCHES_ABSENCE = {"FileNotFoundError", "OSError", "IOError", "Exception", "BaseException"}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_BRANCHES = (ast.If, ast.IfExp, ast.For, ast.While, ast.Try, ast.Match, ast.BoolOp, ast.GeneratorExp)

Use = Literal["read on import", "read", "named"]
_USES: tuple[Use, ...] = ("read on import", "read", "named")


class DataFile(NamedTuple):
    path: str  # in site-packages
    line: int
    use: Use


def data_files(tree: ast.Module, module: ShippedModule) -> list[DataFile]:
    """Each path once, with its most certain use. Those that the module tests for, writes or can do without are not."""
    reader = _Reader(tree, module)
    found = sorted(reader.uses(tree, on_import=True), key=lambda each: (_USES.index(each.use), each.line))
    first = {each.path: each for each in reversed(found) if each.path not in reader.optional}
    return sorted(first.values(), key=lambda each: each.line)


def _called(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def _literal(node: ast.AST) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _writes(call: ast.Call) -> bool:
    modes = [_literal(each) or "" for each in (*call.args, *(named.value for named in call.keywords))]
    return _called(call) == "open" and any(mode.strip("bt+") in ("w", "a", "x") for mode in modes)


def _survives_absence(node: ast.AST) -> bool:
    if isinstance(node, ast.With):
        return any(
            isinstance(item := each.context_expr, ast.Call) and _called(item) == "suppress" for each in node.items
        )
    if isinstance(node, ast.If):
        return "'__main__'" in ast.dump(node.test)
    handlers = node.handlers if isinstance(node, ast.Try) else []
    return any(
        each.type is None or any(getattr(name, "id", "") in _CATCHES_ABSENCE for name in ast.walk(each.type))
        for each in handlers
        if not isinstance(each.body[-1], ast.Raise)
    )


class _Reader:
    def __init__(self, tree: ast.Module, module: ShippedModule) -> None:
        self._module = module
        self.optional: set[str] = set()
        nodes = list(ast.walk(tree))
        stores = Counter(node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
        stores.update(node.arg for node in nodes if isinstance(node, ast.arg))
        self._values = {name: value for name, value in _assignments(nodes) if stores[name] == 1}
        self._paths: dict[str, str | None] = {}

    def uses(self, node: ast.AST, *, on_import: bool, is_guarded: bool = False) -> Iterator[DataFile]:
        if isinstance(node, ast.Call) and (subject := self._subject(node)):
            if is_guarded or _called(node) in _TESTS_OR_MAKES or _writes(node):
                self.optional.add(subject)
            yield DataFile(subject, node.lineno, "read on import" if on_import else "read")
        elif isinstance(node, ast.expr) and (path := self._path(node)):
            if is_guarded:
                self.optional.add(path)
            yield DataFile(path, node.lineno, "named")
        else:
            on_import = on_import and not isinstance(node, (*_FUNCTIONS, *_BRANCHES))
            is_guarded = is_guarded or _survives_absence(node)
            for child in ast.iter_child_nodes(node):
                yield from self.uses(child, on_import=on_import, is_guarded=is_guarded)

    def _subject(self, call: ast.Call) -> str | None:
        """The file that a call reads, writes or tests for."""
        name = _called(call)
        if name in _READS_RESOURCE and (resource := self._resource(call)):
            return resource
        if name in _READS or name in _TESTS_OR_MAKES:
            return next(filter(None, map(self._path, (getattr(call.func, "value", call.func), *call.args[:1]))), None)
        return None

    def _path(self, node: ast.AST) -> str | None:
        """The path in site-packages that an expression stands for."""
        match node:
            case ast.Name(id="__file__"):
                return join(self._module.package.replace(".", "/"), basename(self._module.source))
            case ast.Name(id=name) if name in self._values:
                if name not in self._paths:
                    self._paths[name] = None  # a name may be defined by itself
                    self._paths[name] = self._path(self._values[name])
                return self._paths[name]
            case ast.Attribute(value=inner, attr="parent"):
                return self._joined(inner, [".."])
            case ast.Subscript(value=ast.Attribute(value=inner, attr="parents"), slice=ast.Constant(value=int(steps))):
                return self._joined(inner, [".."] * min(steps + 1, 100))
            case ast.BinOp(left=left, op=ast.Div(), right=right):
                return self._joined(left, [self._text(right)])
            case ast.BinOp(left, ast.Add(), right) | ast.JoinedStr([ast.FormattedValue(value=left), right]):
                ending = self._text(right) or ""
                return self._joined(left, [ending[1:]]) if ending.startswith("/") else None
            case ast.Call():
                return self._result(node)
        return None

    def _result(self, call: ast.Call) -> str | None:
        name, receiver = _called(call), getattr(call.func, "value", None)
        arguments = [receiver, *call.args] if receiver and self._path(receiver) else call.args
        if name == "files" and len(call.args) < 2:
            return self._package(call.args[0]) if call.args else None
        if name in _NAMES_RESOURCE:
            return self._resource(call)
        if not arguments:
            return None
        first, rest = arguments[0], [self._text(each) for each in arguments[1:]]
        if name in _SAME_PATH or name in _JOINS:
            return self._joined(first, rest)
        return self._joined(first, ["..", *rest]) if name in ("dirname", "with_name") else None

    def _resource(self, call: ast.Call) -> str | None:
        if len(call.args) < 2 or not (package := self._package(call.args[0])):
            return None
        name = self._text(call.args[1])
        return join(package, name.lstrip("/")) if name else None

    def _package(self, node: ast.AST) -> str | None:
        name = self._module.package if getattr(node, "id", "") in ("__package__", "__name__") else self._text(node)
        return name.replace(".", "/") if name else None

    def _text(self, node: ast.AST) -> str | None:
        return _literal(self._values.get(node.id, node) if isinstance(node, ast.Name) else node)

    def _joined(self, start: ast.AST, parts: list[str | None]) -> str | None:
        path = self._path(start)
        if path is None or any(part is None or posixpath.isabs(part) for part in parts):
            return None
        return join(path, *filter(None, parts))


def _assignments(nodes: list[ast.AST]) -> Iterator[tuple[str, ast.expr]]:
    for node in nodes:
        match node:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
                | ast.withitem(optional_vars=ast.Name(id=name), context_expr=value)
            ):
                yield name, value
