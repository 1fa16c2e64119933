"""The files that a module names by a literal path: beside `__file__`, or through `importlib.resources` or `pkgutil`."""

from __future__ import annotations

import ast
from collections import deque
from typing import Literal, NamedTuple

from nslint.analysis.data_paths import KnownValue, Paths
from nslint.analysis.shipped import ShippedModule
from nslint.model.names import top_name
from nslint.pysource.actions import Handler, Import, caught_by

# Each takes a package and a file's name.
_READS_RESOURCE = {
    "get_data",
    "read_text",
    "read_binary",
    "open_text",
    "open_binary",
    "resource_string",
    "resource_stream",
}
_READS = {"open", "read_text", "read_bytes"}
_TESTS_OR_MAKES = {"exists", "is_file", "isfile", "is_dir", "isdir", "write_text", "write_bytes", "mkdir", "makedirs"}
_BRANCHES = (ast.If, ast.IfExp, ast.For, ast.While, ast.Try, ast.Match, ast.BoolOp, ast.GeneratorExp)

_FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda

Use = Literal["read on import", "read", "named"]
_USES: tuple[Use, ...] = ("read on import", "read", "named")


class DataFile(NamedTuple):
    path: str  # in site-packages
    line: int
    use: Use


class _CodeContext(NamedTuple):
    """Where in a module a piece of code stands."""

    runs_on_import: bool = False
    is_guarded: bool = False  # an absent file does no harm there


def data_files(tree: ast.Module, module: ShippedModule) -> list[DataFile]:
    """Each path once, with its most certain use. Those that the module tests for, writes or can do without are not."""
    reader = _DataFileReader(module)
    reader.read_module(tree)
    found = sorted(reader.found, key=lambda file: (_USES.index(file.use), file.line))
    first = {file.path: file for file in reversed(found) if file.path not in reader.optional}
    return sorted(first.values(), key=lambda file: file.line)


class _DataFileReader:
    """Goes through the code in the order in which it runs, and keeps track of the variables."""

    def __init__(self, module: ShippedModule) -> None:
        self._module = module
        self._variables: dict[str, KnownValue] = {}
        self._paths = Paths(module, self._variables)
        self._functions: dict[str, ast.FunctionDef] = {}  # the module's own, until a call on import enters them
        self._bodies: deque[tuple[_FunctionNode, bool]] = deque()  # still to read, each with whether it is guarded
        self.found: list[DataFile] = []
        self.optional: set[str] = set()

    def read_module(self, tree: ast.Module) -> None:
        self._functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
        self._read(tree, _CodeContext(runs_on_import=True))
        while self._bodies:
            function, is_guarded = self._bodies.popleft()
            self._read_body(function, _CodeContext(is_guarded=is_guarded))

    def _read_body(self, function: _FunctionNode, place: _CodeContext) -> None:
        outer = dict(self._variables)
        for default in (*function.args.defaults, *filter(None, function.args.kw_defaults)):
            self._read(default, place)
        self._variables.update(
            (parameter.arg, KnownValue()) for parameter in ast.walk(function.args) if isinstance(parameter, ast.arg)
        )
        for statement in function.body if isinstance(function.body, list) else [function.body]:
            self._read(statement, place)
            if place.runs_on_import and any(isinstance(node, ast.Return) for node in ast.walk(statement)):
                place = place._replace(runs_on_import=False)
        self._variables.clear()
        self._variables.update(outer)

    def _read(self, node: ast.AST, place: _CodeContext) -> None:
        if isinstance(node, _FunctionNode):
            self._bodies.append((node, place.is_guarded))
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            self._read_import(node)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            self._variables[node.id] = KnownValue()
        elif isinstance(node, ast.Call) and (path := self._subject(node)):
            is_optional = place.is_guarded or self._paths.called(node) in _TESTS_OR_MAKES or self._writes(node)
            self._note(DataFile(path, node.lineno, "read on import" if place.runs_on_import else "read"), is_optional)
        elif isinstance(node, ast.expr) and (path := self._paths.path(node)):
            self._note(DataFile(path, node.lineno, "named"), place.is_guarded)
        elif assignment := _assignment(node):
            name, expression = assignment
            self._read(expression, place)
            self._variables[name] = self._paths.value(expression)
        else:
            self._read_parts(node, place)

    def _read_parts(self, node: ast.AST, place: _CodeContext) -> None:
        is_branch = isinstance(node, _BRANCHES)
        before = dict(self._variables) if is_branch else {}
        inner = _CodeContext(place.runs_on_import and not is_branch, place.is_guarded or _survives_absence(node))
        for child in ast.iter_child_nodes(node):
            self._read(child, inner)
        # What a branch changes may or may not hold after it.
        self._variables.update((name, KnownValue()) for name in before if before[name] != self._variables[name])
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in self._functions:
            self._read_call(self._functions[node.func.id], place)

    def _read_call(self, function: ast.FunctionDef, place: _CodeContext) -> None:
        """The body of one of the module's functions runs where it is called."""
        is_generator = any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in ast.walk(function))
        if (place.runs_on_import or place.is_guarded) and not is_generator:
            del self._functions[function.name]
            self._read_body(function, place)

    def _read_import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                name = alias.name if alias.asname else top_name(alias.name)
            else:
                base = Import(node.module or "", level=node.level).absolute(self._module.package)
                name = f"{base}.{alias.name}"
            self._variables[alias.asname or top_name(alias.name)] = KnownValue(imported=name)

    def _note(self, file: DataFile, is_optional: bool) -> None:
        self.found.append(file)
        if is_optional:
            self.optional.add(file.path)

    def _subject(self, call: ast.Call) -> str | None:
        """The file that a call reads, writes or tests for."""
        name = self._paths.called(call)
        if name in _READS_RESOURCE and (resource := self._paths.resource(call)):
            return resource
        if name in _READS or name in _TESTS_OR_MAKES:
            receiver = getattr(call.func, "value", call.func)
            return next(filter(None, map(self._paths.path, (receiver, *call.args[:1]))), None)
        return None

    def _writes(self, call: ast.Call) -> bool:
        modes = [
            self._paths.text(argument) or "" for argument in (*call.args, *(named.value for named in call.keywords))
        ]
        return self._paths.called(call) == "open" and any(mode.strip("bt+") in ("w", "a", "x") for mode in modes)


def _assignment(node: ast.AST) -> tuple[str, ast.expr] | None:
    """The variable and the expression, where a node gives one variable a value."""
    match node:
        case (
            ast.Assign(targets=[ast.Name(id=name)], value=value)
            | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
            | ast.withitem(optional_vars=ast.Name(id=name), context_expr=value)
        ):
            return name, value
    return None


def _survives_absence(node: ast.AST) -> bool:
    if isinstance(node, ast.With):
        return any("'suppress'" in ast.dump(item.context_expr) for item in node.items)
    if isinstance(node, ast.If):
        return "'__main__'" in ast.dump(node.test)
    handlers = node.handlers if isinstance(node, ast.Try) else []
    return any(
        Handler(caught_by(handler)).catches("FileNotFoundError")
        for handler in handlers
        if not isinstance(handler.body[-1], ast.Raise)
    )
