"""Change a Python file at the places that its syntax tree gives, and leave every other byte as it is."""

from __future__ import annotations

import ast
import re
import tokenize
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from nslint.model.errors import FileError
from nslint.pysource.parsing import parse_python

_LINE_END = re.compile(rb"\r\n|\r|\n")

Node = ast.stmt | ast.expr | ast.keyword | ast.alias


class _Replacement(NamedTuple):
    start: int
    end: int
    text: bytes


class PythonText:
    """Offsets count the bytes of `text`, which is UTF-8 whatever the file's encoding: `ast` counts its columns so."""

    def __init__(self, source: bytes, path: str) -> None:
        self.path = path
        self.module = parse_python(source, path)
        try:
            self._encoding, _ = tokenize.detect_encoding(iter(source.splitlines(keepends=True)).__next__)
            self.text = source.decode(self._encoding).encode()
        except (SyntaxError, UnicodeError):
            raise self.refusal() from None
        self._line_starts = [0, *accumulate(map(len, self.text.splitlines(keepends=True)))]
        self._replacements: list[_Replacement] = []
        self.line_end = found[0].decode() if (found := _LINE_END.search(self.text)) else "\n"

    def start(self, node: Node) -> int:
        return self._line_starts[node.lineno - 1] + node.col_offset

    def end(self, node: Node) -> int:
        return self._line_starts[(node.end_lineno or node.lineno) - 1] + (node.end_col_offset or 0)

    def start_of_line(self, offset: int) -> int:
        return self._line_starts[bisect_right(self._line_starts, offset, hi=len(self._line_starts) - 1) - 1]

    def end_of_line(self, offset: int) -> int:
        """Where the line's text ends, before its line break."""
        found = _LINE_END.search(self.text, offset)
        return found.start() if found else len(self.text)

    def skip(self, pattern: bytes, offset: int, limit: int | None = None) -> int:
        """The offset after what the pattern matches there, if it does."""
        found = re.compile(pattern).match(self.text, offset, len(self.text) if limit is None else limit)
        return found.end() if found else offset

    def replace(self, start: int, end: int, text: str) -> None:
        self._replacements.append(_Replacement(start, end, text.replace("\n", self.line_end).encode()))

    def insert(self, offset: int, text: str) -> None:
        self.replace(offset, offset, text)

    def remove(self, start: int, end: int, separator: bytes) -> None:
        """Remove a statement or an item with its `;` or `,`, and its line if nothing else stands on that."""
        line_start = self.start_of_line(start)
        before = self.text[line_start:start]
        after = self.skip(rb"[ \t]*" + separator, end)
        if before.strip() and after == end:  # the last of its line: the separator before it goes
            self.replace(line_start + len(before.rstrip(separator + b" \t")), end, "")
        elif not before.strip() and not self.text[after : self.end_of_line(after)].strip():
            self.replace(line_start, self.skip(_LINE_END.pattern, self.end_of_line(after)), "")
        else:
            self.replace(start, self.skip(rb"[ \t]*", after), "")

    def result(self) -> bytes:
        pieces, done = [], 0
        for start, end, text in sorted(self._replacements):
            pieces += [self.text[done:start], text]
            done = max(done, end)
        try:
            source = b"".join([*pieces, self.text[done:]]).decode().encode(self._encoding)
            parse_python(source, self.path)
        except (UnicodeError, FileError):
            raise self.refusal() from None
        return source

    def refusal(self) -> FileError:
        return FileError(self.path, "the file is written in a way that nslint cannot edit safely")
