from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections import deque
from pathlib import Path

from nslint.api.why import run_why
from nslint.cli.options import add_output
from nslint.cli.output import color_of, emit
from nslint.reports.diagnosis import render_diagnosis

_MOST_LINES = 10_000


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 it imports, 1 it does not, 2 could not tell."
    add = parser.add_argument
    add(
        "words",
        nargs="*",
        metavar="WHAT",
        help="an import name, an import statement, MODULE:NAME, a file, or a pasted error; "
        "- reads a traceback from standard input",
    )
    add("--script", type=Path, metavar="FILE", help="answer for `python FILE`; alone, for all that FILE imports")
    add(
        "--venv",
        dest="venvs",
        action="append",
        default=[],
        type=Path,
        metavar="PATH",
        help="a venv, an interpreter, a prefix or a folder of packages; repeat it to stack several "
        "(default: the active environment, else a .venv here or above, else the python on PATH)",
    )
    add("--debug", action="store_true", help="log how the environment and the repository were chosen")
    add_output(parser)


def _standard_input() -> str:
    """Return the last lines of standard input. All is read, so that the program before the pipe can finish."""
    last_lines = deque(sys.stdin.buffer if sys.stdin else (), maxlen=_MOST_LINES)
    return b"".join(last_lines).decode("utf-8-sig", "replace")


def run(options: Namespace) -> int:
    text = " ".join(options.words) if options.words else None
    if text == "-":
        text = _standard_input()
    diagnosis = run_why(text, options.venvs, options.script, is_output=options.words == ["-"])
    emit(options, render_diagnosis(diagnosis, options.format, options.verbose, color_of(options)), options.format)
    return diagnosis.status
