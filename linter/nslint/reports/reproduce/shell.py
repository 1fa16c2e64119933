"""Quoting for a POSIX shell. The result is one printable line, so it survives being shown and copied."""

from __future__ import annotations

import os
import shlex

from nslint.model.paths import ROOT, leaves_tree
from nslint.reports.escaping import printable, without_log_commands


def quote(word: str) -> str:
    if printable(word) == word:
        return shlex.quote(word)
    spelled = (
        chr(byte) if bytes([byte]).isalnum() or byte in b"./_" else f"\\{byte:03o}" for byte in os.fsencode(word)
    )
    return f"\"$(printf '{''.join(spelled)}')\""


def quote_path(path: str) -> str:
    """With `./` before it, no program takes a path for an option, and pip does not take it for a project's name."""
    return quote(path if path == ROOT or leaves_tree(path) else "./" + path)


def quote_code(code: str) -> str:
    """For Python source whose strings are `literal`s. Double quotes work in the shells of Windows too."""
    return f'"{code}"' if set(code).isdisjoint('"$`\\!') else shlex.quote(code)


def literal(value: str | list[str]) -> str:
    return without_log_commands(repr(value), r"\x5b")
