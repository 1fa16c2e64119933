"""Whether `from MODULE import NAME` can find NAME, told from the module's text. In doubt it can."""

from __future__ import annotations

import re

# What stands before a name, in its line, where a statement may bind it.
_BEFORE_A_BINDING = re.compile(rb"(?:^|\b(?:def|class|import|as|for|type|global)|[,(\[*=;:\xbf\r])[ \t]*\Z")
_BINDS_UNNAMED = re.compile(
    rb"import\s*\*|^\s*(?:def )?__getattr__\b(?!\(\s*(?:self|cls))|, __getattr__|\b(?:globals|locals|vars)\(\)|\bexec\("
    rb"|modules(?:\[|\.get\()__|\b_convert_?\(|global_enum|[(,]\s*__name__\s*[,)](?<!getLogger\(__name__\))",
    re.MULTILINE,
)
_WORD_CHARACTER = re.compile(rb"[\w\x80-\xff]")
_OF_EVERY_MODULE = {"__name__", "__doc__", "__file__", "__path__", "__package__", "__spec__", "__loader__", "__dict__"}


def may_bind(source: bytes, name: str, before_line: int | None = None) -> bool:
    """`before_line` is where the module has got to, if it is still being imported."""
    if name in _OF_EVERY_MODULE or not name.isascii():
        return True
    if before_line is not None:
        source = b"".join(source.splitlines(keepends=True)[: before_line - 1])
    word, start = name.encode(), -1
    while (start := source.find(word, start + 1)) >= 0:
        is_whole = not _WORD_CHARACTER.match(source, start + len(word))
        before = source[max(start - 200, 0) : start].rpartition(b"\n")[2]
        if is_whole and not before[-1:].isalnum() and _BEFORE_A_BINDING.search(before):
            return True
    return _BINDS_UNNAMED.search(source) is not None
