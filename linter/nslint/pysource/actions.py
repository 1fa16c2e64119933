"""What a module does as it is imported, as far as that can make the import fail."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from nslint.model.errors import FileError
from nslint.pysource.conditions import Conditions
from nslint.pysource.parsing import parse_python
from nslint.pysource.statements import Import, is_in_long_string, quick_imports

# An unindented statement of a kind that `quick_imports` passes by, with all of its further lines.
_BLOCK = re.compile(
    rb"\n(?:try\b|if\b|raise\b|assert\b|(?:__version__|VERSION)\b)[^\n]*"
    rb"(?:\n(?=[\s)\]}#]|except\b|else\b|elif\b|finally\b)[^\n]*)*"
)
_MAY_FAIL = re.compile(rb"import|raise|assert|version\(|exit\(")
_NEVER_RUNS = re.compile(rb"\nif (?:(?:\w+\.)?TYPE_CHECKING|__name__ == .__main__.):")
_GETS_VERSION = ("version", "metadata.version", "importlib.metadata.version", "importlib_metadata.version")
_BASES = {"PackageNotFoundError": "ModuleNotFoundError"}  # for the errors that are followed and not built in


class Raise(NamedTuple):
    error: str | None  # the last part of the class's name; None for a bare `raise`
    line: int
    text: str  # the statement


class VersionLookup(NamedTuple):
    """`importlib.metadata.version(...)`, which raises unless that distribution is installed."""

    distribution: str | None  # None for the module's own name
    line: int


class Handler(NamedTuple):
    errors: tuple[str, ...]  # the last part of each class's name
    body: Sequence[Action]

    def catches(self, error: str) -> bool | None:
        """None where one of the classes is not known."""
        if {error, "BaseException"}.intersection(self.errors):
            return True
        raised, *caught = (getattr(builtins, name, None) for name in (_BASES.get(error, error), *self.errors))
        if not isinstance(raised, type):
            return True if "Exception" in self.errors else None
        if any(isinstance(each, type) and issubclass(raised, each) for each in caught):
            return True
        return None if None in caught else False


class Try(NamedTuple):
    body: Sequence[Action]
    handlers: Sequence[Handler]
    if_no_error: Sequence[Action]


Action = Import | Raise | VersionLookup | Try


def read_actions(source: bytes, path: str, conditions: Conditions) -> list[Action]:
    """In order. FileError if the file is not valid Python, though that is noticed only where it has to be parsed."""
    try:
        return list(_piece_by_piece(b"\n" + source.removeprefix(b"\xef\xbb\xbf"), path, conditions))
    except FileError:  # the file was cut inside a statement
        return list(_Reader(source, conditions).actions(parse_python(source, path).body))


def _piece_by_piece(text: bytes, path: str, conditions: Conditions) -> Iterator[Action]:
    """Whole files would take seconds, so only the blocks that matter are parsed. `text` starts with a newline."""
    reader, done = _Reader(text, conditions), 0
    for block in _BLOCK.finditer(text):
        start, end = block.span()
        if not _MAY_FAIL.search(block[0]) or (_NEVER_RUNS.match(block[0]) and b"\nel" not in block[0]):
            continue
        if is_in_long_string(text, start):
            continue
        yield from _without_lines(quick_imports(text[done:start], path))
        lines_above = b"\n" * text.count(b"\n", 0, start)
        yield from reader.actions(parse_python(lines_above + block[0][1:], path).body)
        done = end
    yield from _without_lines(quick_imports(text[done:], path))


def _without_lines(statements: list[Import]) -> Iterator[Import]:
    """Any line that a piece gives is counted from the piece's start."""
    return (each._replace(line=0) if each.line else each for each in statements)


class _Reader:
    def __init__(self, source: bytes, conditions: Conditions) -> None:
        self._source = source
        self._conditions = conditions

    def actions(self, statements: Sequence[ast.stmt]) -> Iterator[Action]:
        for statement in statements:
            line = statement.lineno
            match statement:
                case ast.Import(aliases):
                    yield from (Import(alias.name, line=line) for alias in aliases)
                case ast.ImportFrom(module, aliases, level):
                    yield Import(module or "", tuple(alias.name for alias in aliases), level, line)
                case ast.ClassDef():
                    yield from self.actions(statement.body)
                case ast.If(test, body, otherwise) if (holds := self._conditions.holds(test)) is not None:
                    yield from self.actions(body if holds else otherwise)
                case ast.Assert(test) if self._conditions.holds(test) is False:
                    yield Raise("AssertionError", line, ast.unparse(statement))
                case ast.Raise(error):
                    yield Raise(_class_name(error) if error else None, line, ast.unparse(statement))
                case ast.Expr(ast.Call(function)) if ast.unparse(function) == "sys.exit":
                    yield Raise("SystemExit", line, ast.unparse(statement))
                case ast.Try():
                    yield self._try(statement)
                    yield from self.actions(statement.finalbody)
                case ast.Assign(_, ast.Call() as call) | ast.AnnAssign(_, _, ast.Call() as call):
                    yield from self._version_lookup(call)

    def _try(self, statement: ast.Try) -> Try:
        handlers = [Handler(_class_names(each.type), list(self.actions(each.body))) for each in statement.handlers]
        # Any other statement may raise an error that is caught, and then neither the rest nor the `else` runs.
        imports = list(takewhile(lambda each: isinstance(each, (ast.Import, ast.ImportFrom)), statement.body))
        is_about_imports = any(handler.catches("ModuleNotFoundError") for handler in handlers)
        body = statement.body if is_about_imports or not handlers else imports
        if_no_error = statement.orelse if imports == statement.body else []
        return Try(list(self.actions(body)), handlers, list(self.actions(if_no_error)))

    def _version_lookup(self, call: ast.Call) -> Iterator[VersionLookup]:
        if ast.unparse(call.func) in _GETS_VERSION and re.search(rb"importlib(?:[._]| import )metadata", self._source):
            match call.args:
                case [ast.Constant(str(name))]:
                    yield VersionLookup(name, call.lineno)
                case [ast.Name("__name__")] | [ast.BoolOp(ast.Or(), [ast.Name("__package__"), ast.Name("__name__")])]:
                    yield VersionLookup(None, call.lineno)


def _class_names(caught: ast.expr | None) -> tuple[str, ...]:
    if caught is None:
        return ("BaseException",)
    return tuple(map(_class_name, caught.elts if isinstance(caught, ast.Tuple) else [caught]))


def _class_name(error: ast.expr) -> str:
    return ast.unparse(error.func if isinstance(error, ast.Call) else error).rpartition(".")[2]
