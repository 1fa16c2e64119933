"""The import statements that always run when a module is imported: not under `try`, `if` or `with`, nor in a function.

Parsing every file of a large repository would take a minute. So `skim` finds the statements by their look, and
`read_imports` parses a file, no further than its last import, where a line number or certainty is needed.
"""

from __future__ import annotations

import ast
import codecs
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from nslint.model.errors import FileError
from nslint.pysource.parsing import parse_python

_STATEMENT = re.compile(rb"\n((?:from[ \t.][^\n(#]*(?:\([^)#]*(?:#[^\n]*[^)#]*)*\))?)|import[ \t][^\n#]*)")
_FIRST_DEFINITION = re.compile(rb"\n(?:class|def) ")
_UNINDENTED_BLOCKS = (b"\nclass ", b"\ndef ", b"\nasync def ", b"\nif ", b"\ntry:")
_FROM = re.compile(r"from\s*(\.*)\s*([\w.]*?)\s*\bimport\b(.*)", re.DOTALL)
_COMMENT = re.compile(r"#.*")


class Import(NamedTuple):
    """`import MODULE`, or `from MODULE import NAMES` with `level` dots before MODULE."""

    module: str
    names: tuple[str, ...] = ()
    level: int = 0
    line: int = 0  # 0 where the file was only skimmed

    def absolute(self, package: str) -> str | None:
        """The module's full name, for a statement in a file of `package`. None if its dots climb out of the package."""
        if not self.level:
            return self.module
        above = package.rsplit(".", self.level - 1)
        if not package or len(above) < self.level:
            return None
        return f"{above[0]}.{self.module}" if self.module else above[0]


class Skim(NamedTuple):
    statements: list[bytes]  # the text of each unindented import statement, for `imports_in`
    end: int  # no import that always runs lies beyond this offset
    is_exact: bool  # False where a statement may lie in a string, or one that runs may have been passed by


def skim(source: bytes) -> Skim:
    text = b"\n" + source.removeprefix(codecs.BOM_UTF8) if source[:1] != b"#" else source
    text = text.replace(b"\r", b"\n")  # Python ends a line at either, and this keeps the offsets
    definition = _FIRST_DEFINITION.search(text)
    end, in_class = _end_of_imports(text, definition.start()) if definition else (len(text), False)
    statements = _STATEMENT.findall(text, 0, end)
    is_exact = not in_class and (not statements or _are_plain(statements, text, end))
    return Skim(statements, end + len(source) - len(text), is_exact)


def _end_of_imports(text: bytes, definitions: int) -> tuple[int, bool]:
    """Where the imports end, and whether one may stand in a class's body. Few files have any below a definition."""
    end = definitions
    found = text.find(b"import", definitions)
    searched, inside_class = definitions, False
    while found >= 0:
        line = text.rfind(b"\n", 0, found) + 1
        if text.startswith((b"import", b"from"), line):
            end = len(text)
        elif text.startswith((b"    import ", b"    from ", b"\timport ", b"\tfrom ", b"  import ", b"  from "), line):
            starts = [text.rfind(start, searched, line) for start in _UNINDENTED_BLOCKS]
            inside_class = starts[0] == max(starts) if max(starts) >= 0 else inside_class
            searched = line - 1
            if inside_class and not is_in_long_string(text, line):
                return len(text), True
        found = text.find(b"import", text.find(b"\n", found) % (len(text) + 1))
    return end, False


def is_in_long_string(text: bytes, offset: int) -> bool:
    return bool(text.count(b'"""', 0, offset) % 2 or text.count(b"'''", 0, offset) % 2)


def _are_plain(statements: list[bytes], text: bytes, end: int) -> bool:
    """Whether each statement stands alone on its lines, and no long string can hold one."""
    first, last = text.find(b"\n" + statements[0]), text.rfind(b"\n" + statements[-1], 0, end)
    joined = b"".join(statements)
    if b";" in joined or b"\\" in joined:
        return False
    for quote in (b'"', b"'"):
        if text.find(quote, 0, last) >= 0 and (text.count(quote * 3, 0, first) % 2 or quote * 3 in text[first:last]):
            return not any(is_in_long_string(text, each.start()) for each in _STATEMENT.finditer(text, 0, end))
    return True


@lru_cache(maxsize=65536)  # the files of a repository repeat one another's statements
def imports_in(statement: bytes) -> tuple[Import, ...]:
    """What one skimmed statement imports."""
    text = statement.decode(errors="replace")
    if text.startswith("import"):
        return tuple(map(Import, _names(text.removeprefix("import"))))
    match = _FROM.match(text)
    return (Import(match[2], _names(match[3]), len(match[1])),) if match else ()


def _names(text: str) -> tuple[str, ...]:
    """`a` and `b` for `(a as x, b)`."""
    items = (_COMMENT.sub("", text) if "#" in text else text).strip(" \t\r()").split(",")
    return tuple([words[0] for item in items if (words := item.split())])


def read_imports(source: bytes, path: str) -> list[Import]:
    """In order, each with its line. FileError if the file is not valid Python, for the Python that runs nslint."""
    try:
        module = parse_python(source[: skim(source).end], path)
    except FileError:  # the cut fell inside a string or after a decorator
        module = parse_python(source, path)
    return list(_always_run(module.body))


def quick_imports(source: bytes, path: str) -> list[Import]:
    """As `read_imports`, ten times as fast, but mostly without lines. It does not notice invalid Python."""
    skimmed = skim(source)
    if skimmed.is_exact:
        return [each for statement in skimmed.statements for each in imports_in(statement)]
    return read_imports(source, path)


def imports_in_functions(source: bytes, path: str) -> list[Import]:
    """Those that run whenever their function does. This parses the whole file, and finds none in an invalid one."""
    try:
        nodes = ast.walk(parse_python(source, path))
    except FileError:
        return []
    functions = (node for node in nodes if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)))
    return [statement for function in functions for statement in _always_run(function.body)]


def _always_run(statements: list[ast.stmt]) -> Iterator[Import]:
    for statement in statements:
        if isinstance(statement, ast.Import):
            yield from (Import(alias.name, line=statement.lineno) for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom):
            names = tuple(alias.name for alias in statement.names)
            yield Import(statement.module or "", names, statement.level, statement.lineno)
        elif isinstance(statement, ast.ClassDef):
            yield from _always_run(statement.body)
        elif isinstance(statement, ast.Raise):
            return
