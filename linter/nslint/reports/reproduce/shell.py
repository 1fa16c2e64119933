"""Quoting for a POSIX shell. The result is one printable line, so it survives being shown and copied."""

from __future__ import annotations

import os
import shlex

from nslint.model.paths import ROOT, leaves_tree
from nslint.reports.escaping import printable, without_log_commands


def quote(word: str) -> str:
    if printable(word) == word:
        quoted = shlex.quote(word)
        # Double quotes spare a marker or a line of Python its own, and work in the shells of Windows too.
        return f'"{word}"' if quoted != word and set(word).isdisjoint('"$`\\!') else quoted
    spelled = (
        chr(byte) if bytes([byte]).isalnum() or byte in b"./_" else f"\\{byte:03o}" for byte in os.fsencode(word)
    )
    return f"\"$(printf '{''.join(spelled)}')\""


def quote_path(path: str) -> str:
    """Quote a path. With `./` before it, no program takes it for an option, nor pip for a project's name."""
    return quote(path if path == ROOT or leaves_tree(path) else "./" + path)


def literal(value: str | list[str]) -> str:
    """Spell a value as Python source that no CI runner acts on."""
    return without_log_commands(repr(value), r"\x5b")
