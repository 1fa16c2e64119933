from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections import deque
from pathlib import Path

from nslint.api.why import run_why
from nslint.cli.options import add_output
from nslint.cli.output import color_of, emit
from nslint.reports.diagnosis import render_diagnosis

_MOST_LINES = 10_000

_EPILOG = """\
exit status:
  0  it imports; a `but:` line says if it is probably not the module meant
  1  it does not
  2  only running code would tell, the text shows no import, or nslint failed

causes (`cause.kind` in JSON):
  stray-init         an __init__.py keeps Python from the module's folder
  shadowed           a local file, PYTHONPATH, another install or the standard
                     library has the name first
  not-installed      a project of the repository, a requirement, or a
                     distribution whose version is looked up, is not installed
  moved-editable     the folder of an editable install was moved or deleted
  outdated-install   the install is older than the module, or of another folder
  left-out-of-wheel  the project's settings do not ship the module
  deleted-files      its files are gone, as after uninstalling another's copy
  other-environment  it is in a .venv that is not active, or in the base Python
  other-python       it is for another Python or system, or not in this
                     Python's standard library
  not-on-path        it lies nearby, in a folder that Python does not search
  distribution-name  the name is a distribution's, such as PyYAML for yaml
  misspelling        a similar name exists
  not-a-package      the name is something inside a module
  missing-name       `from A import b` finds no b: a wrong version, or a cycle
  broken-module      the file is not valid Python, raises, exits, needs
                     pkg_resources, or climbs out of its package
  start-up           a .pth file is skipped, or sets the package up without it
  not-found          none of these
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog, parser.formatter_class = _EPILOG, RawDescriptionHelpFormatter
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
