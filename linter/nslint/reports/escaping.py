"""Keep names from the checked files as text, whatever reads the output."""

from __future__ import annotations

from typing import Any


def printable(text: str) -> str:
    """One line that neither a terminal nor a CI runner acts on. Applying it twice changes nothing more."""
    if not text.isprintable():  # control and format characters, line separators, undecodable bytes
        text = "".join(character if character.isprintable() else _escape(character) for character in text)
    # GitHub's runner obeys `::` at the start of a line, and `##[` anywhere; Azure's obeys `##vso[`.
    if text.lstrip().startswith("::"):
        text = text.replace(":", r"\x3a", 1)
    return without_log_commands(text, r"\x5b")


def without_log_commands(text: str, bracket: str) -> str:
    """Disarm a CI runner's commands in a text. `bracket` is how the text's own language can spell `[`."""
    return text.replace("##[", "##" + bracket).replace("##vso[", "##vso" + bracket)


def dump_json(document: Any) -> str:
    """Dump JSON in ASCII only, and without loss: a parser gets the real names back."""
    import json  # the text format, and `--version`, do without

    return without_log_commands(json.dumps(document, indent=2), r"\u005b") + "\n"


def _escape(character: str) -> str:
    if "\udc80" <= character <= "\udcff":  # how Python holds a byte of a file name that is not UTF-8
        return f"\\x{ord(character) - 0xDC00:02x}"
    return ascii(character)[1:-1]
