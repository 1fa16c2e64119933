from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from nslint.api.diagnosing import run_why
from nslint.cli.options import add_output
from nslint.cli.output import color_of, emit
from nslint.reports.diagnosis import render_diagnosis


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 it imports, 1 it does not, 2 could not tell."
    add = parser.add_argument
    add("module", metavar="MODULE", help="an import name")
    add("--script", type=Path, metavar="FILE", help='answer for `python FILE`, not for `python -c "import MODULE"`')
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


def run(options: Namespace) -> int:
    diagnosis = run_why(options.module, options.venvs, options.script)
    emit(options, render_diagnosis(diagnosis, options.format, options.verbose, color_of(options)), options.format)
    return diagnosis.status
