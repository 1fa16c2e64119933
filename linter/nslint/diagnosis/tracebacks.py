"""Find the import that failed in a program's output: Python's traceback, pytest's, or the error's line alone."""

from __future__ import annotations

import ast
import re
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from nslint.model.errors import FileError
from nslint.model.names import is_at_or_below
from nslint.pysource.actions import Import, imports_of
from nslint.pysource.parsing import parse_python

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_START = re.compile(r"Traceback \(most recent call last\):|(?=ImportError while (?:importing test|loading conftest))")
# None is tied to the start of a line, which in a log has a time or a container's name.
_FRAME = re.compile(r'File "(?P<path>[^"]+)", line (?P<line>\d{1,9})(?:, in (?P<function>\S+))?')
_PYTEST_FRAME = re.compile(r"(?<!\S)(?P<path>\S+\.py):(?P<line>\d{1,9}): in (?P<function>\S+)")
_PYTEST_FILE = re.compile(r"ImportError while (?:importing test module|loading conftest) '(.+)'")
_ERROR = re.compile(r"(?<![\w.])[\w.]*(?:Error|Exception|Exit)\w*(?::.*)?$")
_NO_MODULE = re.compile(r"No module named \\?['\"]?(\w+(?:\.\w+)*)")
_NO_NAME = re.compile(r"cannot import name '(\w+)' from (?:partially initialized module )?'([\w.]+)'")
_UNFINISHED = re.compile(r"from\s+([\w.]+)\s+import\b.*")


class ShownFrame(NamedTuple):
    path: str
    line: int
    function: str
    source: str  # the line's text, if it is shown


class ShownFailure(NamedTuple):
    error: str  # its line
    is_absence: bool  # the error says that a module or a name is not there
    frames: tuple[ShownFrame, ...]  # outermost first
    statements: tuple[Import, ...]  # the one that failed, and then those that led to it
    module_file: Path | None  # where no statement is shown, the module that was being imported
    script: Path | None  # the file that Python was started with


def statements_in(text: str) -> list[Import]:
    """The imports of a text that holds nothing else."""
    source = textwrap.dedent(re.sub(r"(?m)^>>> ", "", text))
    try:
        body = parse_python(source.encode(errors="replace"), "").body if source.startswith(("import", "from")) else []
    except FileError:
        return []
    statements = [node for node in body if isinstance(node, (ast.Import, ast.ImportFrom))]
    return [found for node in statements for found in imports_of(node)] if statements == body else []


def read_failure(output: str) -> ShownFailure | None:
    """The last failed import. A later traceback may only be that of a handler, which raises an error of its own."""
    blocks = [block.splitlines() for block in _START.split(_COLOUR.sub("", output))]
    script = _script(blocks[-1])
    for lines in reversed(blocks):
        if failure := _failure_in(lines, script):
            return failure
    return None


def _failure_in(lines: Sequence[str], script: Path | None) -> ShownFailure | None:
    """Read one traceback. Return None if it shows no import."""
    frames, rest = _frames_and_rest(lines)
    error = _error_line(rest)
    shown = [statement for frame in reversed(frames) for statement in _statements_at(frame)]
    absent = _absent(error, _statements_at(frames[-1]) if frames else [])
    statements = [absent] if absent else []
    statements += [statement for statement in shown if not statement.level]
    module_file = None if statements else _module_being_imported(frames)
    if not (statements or module_file or (shown and script)):
        return None
    named = _ERROR.search(error)
    quoted = (named[0] if named else error).strip()
    return ShownFailure(quoted, absent is not None, frames, tuple(dict.fromkeys(statements)), module_file, script)


def _error_line(lines: Sequence[str]) -> str:
    """Return the first line that says that a module or name is absent, or else the first with any error."""
    for line in lines:
        if _NO_MODULE.search(line) or _NO_NAME.search(line):
            return line
    return next(filter(_ERROR.search, lines), "")


def _module_being_imported(frames: Sequence[ShownFrame]) -> Path | None:
    for frame in reversed(frames[1:]):
        if frame.function in ("<module>", "") and frame.path.endswith(".py"):
            return Path(frame.path)
    return None


def _absent(error: str, statements: Sequence[Import]) -> Import | None:
    """Return the import that an error calls absent. The error names only the first part that is missing."""
    if match := _NO_NAME.search(error):
        return Import(match[2], (match[1],))
    if match := _NO_MODULE.search(error):
        whole = (found for found in statements if not found.level and is_at_or_below(found.module, match[1]))
        return next(whole, Import(match[1]))
    return None


def _frames_and_rest(lines: Sequence[str]) -> tuple[tuple[ShownFrame, ...], Sequence[str]]:
    """The frames up to the first error, and the lines from that error on."""
    frames: list[ShownFrame] = []
    margin, source_at = 0, -1
    for number, line in enumerate(lines):
        if match := _FRAME.search(line) or _PYTEST_FRAME.search(line):
            margin = match.start()
            following = lines[number + 1][margin:] if number + 1 < len(lines) else ""
            is_source = following.startswith("  ") and not _FRAME.search(following)
            source_at = number + 1 if is_source else -1
            source = following.strip() if is_source else ""
            frames.append(ShownFrame(match["path"], int(match["line"]), match["function"] or "", source))
        elif frames and number != source_at and not line[margin:].startswith("  ") and _ERROR.search(line):
            return tuple(frames), lines[number : number + 1]
    return tuple(frames), lines


def _statements_at(frame: ShownFrame) -> list[Import]:
    """Return the imports on a frame's line, which may be only the first line of a statement."""
    unfinished = _UNFINISHED.fullmatch(frame.source)
    whole = statements_in(frame.source.partition(";")[0])
    return whole or (statements_in(f"from {unfinished[1]} import *") if unfinished else [])


def _script(lines: Sequence[str]) -> Path | None:
    """Return the file whose folder was first on `sys.path`: the script, or the test that pytest was importing."""
    for line in lines:
        if match := _PYTEST_FILE.search(line):
            test = Path(match[1])
            return None if test.with_name("__init__.py").exists() else test
    frames, _ = _frames_and_rest(lines)
    is_script = bool(frames) and frames[0].function == "<module>" and not frames[0].path.startswith("<")
    return Path(frames[0].path) if is_script else None
