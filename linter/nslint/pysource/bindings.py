"""Whether `from MODULE import NAME` can find NAME, told from the module's text. In doubt it can."""

from __future__ import annotations

import re
from functools import cached_property

_OF_EVERY_MODULE = {"__name__", "__doc__", "__file__", "__path__", "__package__", "__spec__", "__loader__", "__dict__"}
# What stands before a name, in its line, where a statement may bind it.
_KEYWORDS_BEFORE = {b"def", b"class", b"import", b"as", b"for", b"type", b"global"}
_SIGNS_BEFORE = (b",", b"(", b"[", b"*", b"=", b";", b":", b"\r", b"\xbf")  # the last ends a byte order mark
_LOOK_BACK = 200
_WORD_CHARACTER = re.compile(rb"\w")
_BINDS_UNNAMED = (
    re.compile(rb"import\s*\*"),
    re.compile(rb"__getattr__\b(?!\(\s*(?:self|cls)\b)"),
    re.compile(rb"(?:globals|locals|vars)\(\)|\bexec\("),
    re.compile(rb"modules(?:\[|\.get\()__|_convert_?\(|global_enum"),
    re.compile(rb"__name__(?<=[( ]__name__)(?<!Logger\(__name__)\s*[,)]"),  # it hands itself to a function
)


class Bindings:
    def __init__(self, source: bytes) -> None:
        self._source = source

    def before(self, line: int) -> Bindings:
        """Those of a module that is still being imported, and has got to this line."""
        return Bindings(b"".join(self._source.splitlines(keepends=True)[: line - 1]))

    def may_include(self, name: str) -> bool:
        return name in _OF_EVERY_MODULE or not name.isascii() or self.spells(name) or self._binds_unnamed

    def spells(self, name: str) -> bool:
        """Whether the name stands where a statement may bind it."""
        word, source, start = name.encode(), self._source, -1
        while (start := source.find(word, start + 1)) >= 0:
            if _WORD_CHARACTER.match(source, start + len(word)) or (start and _WORD_CHARACTER.match(source, start - 1)):
                continue
            words = source[max(start - _LOOK_BACK, 0) : start].rpartition(b"\n")[2].split()
            if not words or words[-1] in _KEYWORDS_BEFORE or words[-1].endswith(_SIGNS_BEFORE):
                return True
        return False

    @cached_property
    def _binds_unnamed(self) -> bool:
        return any(pattern.search(self._source) for pattern in _BINDS_UNNAMED)
