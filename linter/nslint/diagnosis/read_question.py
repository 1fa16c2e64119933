"""What the user has at hand, read as a question: a name, a statement, a file, an error or a traceback."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NamedTuple

from nslint.diagnosis.tracebacks import ShownFailure, read_failure, statements_in
from nslint.model.errors import NslintError
from nslint.model.names import module_stem
from nslint.pysource.actions import Import

_NAME = r"[^\W\d][\w.-]*"  # with dashes, since people give a distribution's name
# `acme.cli:main`, also as an entry point or a server's argument has it: `acme = acme.cli:main [extra]`, `app:make()`.
_OBJECT = re.compile(rf"(?:[\w.-]+ *= *[\"']?)?({_NAME}):(\w+)[\w.]*(?:\(.*\)| *\[.*\])?[\"']?")
_QUOTES = "\"'`"
_SHOWN_LENGTH = 60
FORMS = "Give an import name or statement, MODULE:NAME, a file, or a traceback: `python app.py 2>&1 | nslint why -`."


class Asked(NamedTuple):
    """A user's question. With neither statements nor a file, it is about all that the script imports."""

    statements: tuple[Import, ...] = ()  # the answer is about the first that fails
    file: Path | None = None  # a module, given by its path
    shown: ShownFailure | None = None  # what a pasted error says


def read_question(text: str) -> Asked:
    text = text.strip()
    if not text:
        raise NslintError("there is no name or traceback to answer for", FORMS)
    is_quoted = len(text) > 2 and text[0] == text[-1] and text[0] in _QUOTES
    bare = text[1:-1].strip() if is_quoted else text
    if _is_path(bare):
        return Asked(file=Path(bare))
    if re.fullmatch(_NAME, bare):
        return Asked((Import(bare),))
    if match := _OBJECT.fullmatch(bare):
        return Asked((Import(match[1], (match[2],)),))
    if statements := statements_in(bare):
        if relative := next((statement for statement in statements if statement.level), None):
            raise NslintError(f"{relative.written} is relative to a package: give the file that has the statement")
        return Asked(tuple(statements))
    if shown := read_failure(text):
        return Asked(shown.statements, shown.module_file, shown)
    raise _not_a_question(text, bare)


def _not_a_question(text: str, unquoted: str) -> NslintError:
    last_line = text.splitlines()[-1].strip()
    quoted = repr(last_line if len(last_line) <= _SHOWN_LENGTH else last_line[:_SHOWN_LENGTH] + "...")
    if re.fullmatch(r"\S*[/\\]\S*", unquoted):
        return NslintError(f"{quoted}: there is no such module file or package folder")
    return NslintError(f"this text shows no import: {'it ends in ' if last_line != text else ''}{quoted}", FORMS)


def _is_path(text: str) -> bool:
    """Whether a question is a path. A bare word is a module's name, even if a folder has that name too."""
    if os.path.isdir(text):
        return os.path.basename(text) != text
    return os.path.isfile(text) and module_stem(os.path.basename(text)) is not None
