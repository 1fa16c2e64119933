"""What a module does as it is imported, as far as that bears on imports: read from its syntax tree."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

_GETS_VERSION = ("version", "metadata.version", "importlib.metadata.version", "importlib_metadata.version")
_BASE_OF_ERROR = {"PackageNotFoundError": "ModuleNotFoundError"}  # for errors that are followed and not built in
# Context managers of the standard library that let every exception through. Any other may catch one.
_CATCH_NOTHING = frozenset(
    {"catch_warnings", "redirect_stdout", "redirect_stderr", "nullcontext", "open", "chdir", "closing", "localcontext"}
    | {"patch", "dict", "object", "TemporaryDirectory", "NamedTemporaryFile", "as_file", "Lock", "RLock"}
)


class Import(NamedTuple):
    """`import MODULE`, or `from MODULE import NAMES` with `level` dots before MODULE."""

    module: str
    names: tuple[str, ...] = ()
    level: int = 0
    binds: tuple[str, ...] = ()

    @property
    def written(self) -> str:
        return "." * self.level + self.module

    def absolute(self, package: str) -> str | None:
        """The module's full name, for a statement in a file of `package`. None if its dots climb out of the package."""
        if not self.level:
            return self.module
        above = package.rsplit(".", self.level - 1)
        if not package or len(above) < self.level:
            return None
        return f"{above[0]}.{self.module}" if self.module else above[0]


class Bind(NamedTuple):
    """A definition or an assignment."""

    binds: tuple[str, ...]


class Delete(NamedTuple):
    names: tuple[str, ...]


class Raise(NamedTuple):
    error: str | None  # the last part of the class's name; None for a bare `raise`
    text: str  # the statement


class VersionLookup(NamedTuple):
    """`importlib.metadata.version(...)`, which raises unless that distribution is installed."""

    distribution: str | None  # None for the module's own name


class If(NamedTuple):
    test: str  # its source; empty for a block that may or may not run, such as a loop's
    body: tuple[Action, ...]
    otherwise: tuple[Action, ...] = ()


class Handler(NamedTuple):
    errors: tuple[str, ...]  # the last part of each class's name
    body: tuple[Action, ...] = ()

    def catches(self, error: str) -> bool | None:
        """Whether the handler takes an error of the named class. None where one of the classes is not known."""
        if error in self.errors or "BaseException" in self.errors:
            return True
        raised = getattr(builtins, _BASE_OF_ERROR.get(error, error), None)
        caught = [getattr(builtins, name, None) for name in self.errors]
        if not isinstance(raised, type):
            return True if "Exception" in self.errors else None
        if any(isinstance(candidate, type) and issubclass(raised, candidate) for candidate in caught):
            return True
        is_unknown = any(name not in _BASE_OF_ERROR and not hasattr(builtins, name) for name in self.errors)
        return None if is_unknown else False


class Try(NamedTuple):
    body: tuple[Action, ...]
    handlers: tuple[Handler, ...]
    if_no_error: tuple[Action, ...] = ()


Action = Import | Bind | Delete | Raise | VersionLookup | If | Try


class ActionReader:
    """Turns statements into actions, and notes the line of each that can fail."""

    def __init__(self, *, knows_metadata: bool) -> None:
        self._knows_metadata = knows_metadata  # the module imports `importlib.metadata`
        self.lines: dict[Action, int] = {}

    def read(self, statements: Sequence[ast.stmt]) -> tuple[Action, ...]:
        return tuple(action for statement in statements for action in self._actions_of(statement))

    def _actions_of(self, statement: ast.stmt) -> Iterator[Action]:
        match statement:
            case ast.Import() | ast.ImportFrom():
                for action in imports_of(statement):
                    yield self._noted(action, statement)
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                yield Bind((name,))
            case ast.ClassDef(name):
                yield from self._in_class_body(self.read(statement.body))
                yield Bind((name,))
            case ast.If(test, body, otherwise):
                yield from _bindings_in(test)
                yield If(ast.unparse(test), self.read(body), self.read(otherwise))
            case ast.Assert(test):
                raises = self._noted(Raise("AssertionError", ast.unparse(statement)), statement)
                yield If(ast.unparse(test), (), (raises,))
            case ast.Raise(error):
                yield self._noted(Raise(class_name(error) if error else None, ast.unparse(statement)), statement)
            case ast.Expr(ast.Call(function)) if ast.unparse(function) in ("sys.exit", "exit"):
                yield self._noted(Raise("SystemExit", ast.unparse(statement)), statement)
            case ast.With(items, body):
                yield from _bindings_in(*items)
                yield from self._under_managers([item.context_expr for item in items], self.read(body))
            case ast.For(target, _, body, otherwise) | ast.While(target, body, otherwise):
                yield from _bindings_in(target)
                yield If("", self.read(body), self.read(otherwise))
            case ast.Match(_, cases):
                yield from _bindings_in(*(case.pattern for case in cases))
                yield from (If("", self.read(case.body)) for case in cases)
            case ast.Delete(targets):
                deleted = (inner for target in targets for inner in getattr(target, "elts", [target]))
                yield Delete(tuple(target.id for target in deleted if isinstance(target, ast.Name)))
            case ast.AnnAssign(value=None):
                pass  # it binds nothing
            case _ if hasattr(statement, "handlers"):  # `try`, with `except` or `except*`
                yield from self._try(statement)
            case _:
                yield from self._version_lookup(statement)
                yield from _bindings_in(statement)

    def _noted(self, action: Action, statement: ast.stmt) -> Action:
        self.lines.setdefault(action, statement.lineno)
        return action

    def _in_class_body(self, actions: tuple[Action, ...]) -> tuple[Action, ...]:
        """Return the actions of a class's body without their bindings, which belong to the class."""
        kept: list[Action] = []
        for action in actions:
            match action:
                case Import():
                    kept.append(action._replace(binds=()))
                    self.lines.setdefault(kept[-1], self.lines[action])
                case If(test, body, otherwise):
                    kept.append(If(test, self._in_class_body(body), self._in_class_body(otherwise)))
                case Try(body, handlers, if_no_error):
                    clauses = tuple(Handler(errors, self._in_class_body(clause)) for errors, clause in handlers)
                    kept.append(Try(self._in_class_body(body), clauses, self._in_class_body(if_no_error)))
                case Raise():
                    kept.append(action)
        return tuple(kept)

    def _try(self, statement: ast.stmt) -> Iterator[Action]:
        parts = vars(statement)
        handlers = tuple(Handler(caught_by(handler), self.read(handler.body)) for handler in parts["handlers"])
        # Any other statement may raise an error that is caught. Then neither the rest nor the `else` runs.
        imports = list(takewhile(_is_import_or_flag, parts["body"]))
        rest, if_no_error = self.read(parts["body"][len(imports) :]), self.read(parts["orelse"])
        if rest or len(imports) < len(parts["body"]):
            is_about_imports = any(handler.catches("ModuleNotFoundError") for handler in handlers)
            rest = rest if is_about_imports or not handlers else (If("", rest),)
            if_no_error = (If("", if_no_error),)
        yield Try((*self.read(imports), *rest), handlers, if_no_error)
        yield from self.read(parts["finalbody"])

    def _under_managers(self, managers: list[ast.expr], body: tuple[Action, ...]) -> Iterator[Action]:
        caught: list[str] = []
        for manager in managers:
            name = class_name(manager)
            if name == "suppress" and isinstance(manager, ast.Call):
                caught += map(class_name, manager.args)
            elif name not in _CATCH_NOTHING:
                caught.append(f"{name}()")  # the name of no class, so what it catches is not known
        yield from [Try(body, (Handler(tuple(caught)),))] if caught else body

    def _version_lookup(self, statement: ast.stmt) -> Iterator[Action]:
        call = statement.value if isinstance(statement, (ast.Assign, ast.AnnAssign)) else None
        if self._knows_metadata and isinstance(call, ast.Call) and ast.unparse(call.func) in _GETS_VERSION:
            match call.args:
                case [ast.Constant(str(name))]:
                    yield self._noted(VersionLookup(name), statement)
                case [ast.Name("__name__")] | [ast.BoolOp(ast.Or(), [ast.Name("__package__"), ast.Name("__name__")])]:
                    yield self._noted(VersionLookup(None), statement)


def _is_import_or_flag(statement: ast.stmt) -> bool:
    """An import, or an assignment that cannot fail, such as `HAS_CORE = True`."""
    match statement:
        case ast.Import() | ast.ImportFrom() | ast.Assign([ast.Name()], ast.Constant()):
            return True
    return False


def imports_of(statement: ast.Import | ast.ImportFrom) -> list[Import]:
    if isinstance(statement, ast.Import):
        return [Import(alias.name, binds=(alias.asname or alias.name.partition(".")[0],)) for alias in statement.names]
    names = tuple(alias.name for alias in statement.names)
    binds = tuple(alias.asname or alias.name for alias in statement.names)
    return [Import(statement.module or "", names, statement.level, binds)]


def imports_anywhere(tree: ast.AST) -> Iterator[tuple[Import, int]]:
    """Every import of a syntax tree with its line, whether or not it ever runs."""
    for node in ast.walk(tree):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            yield from ((statement, node.lineno) for statement in imports_of(node))


def caught_by(handler: ast.ExceptHandler) -> tuple[str, ...]:
    """The last part of the name of each class that an `except` clause names."""
    if handler.type is None:
        return ("BaseException",)
    return tuple(map(class_name, handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]))


def class_name(expression: ast.expr) -> str:
    """`Error` for `Error`, `errors.Error` and `errors.Error(...)`."""
    return ast.unparse(expression.func if isinstance(expression, ast.Call) else expression).rpartition(".")[2]


def _bindings_in(*nodes: ast.AST) -> Iterator[Bind]:
    names = []
    pending = list(nodes)
    for inner in pending:  # grows as it goes
        # The variable of a comprehension is its own.
        pending += [inner.iter, *inner.ifs] if isinstance(inner, ast.comprehension) else ast.iter_child_nodes(inner)
        if isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Store):
            names.append(inner.id)
        elif isinstance(inner, (ast.MatchAs, ast.MatchStar)) and inner.name:
            names.append(inner.name)
    if names:
        yield Bind(tuple(names))
