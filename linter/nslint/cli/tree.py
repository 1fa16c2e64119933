from __future__ import annotations

from argparse import ArgumentParser, Namespace

from nslint.api.check import unaccepted
from nslint.api.load_repository import load
from nslint.cli.options import add_inputs, add_output, add_reading, add_root, target_of
from nslint.cli.output import context_of, emit
from nslint.cli.progress import progress_line
from nslint.reports.namespaces import render_namespaces


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="only this import name, and what is below it")
    add_root(parser)
    add_output(parser, ("text", "json", "markdown", "html"))
    add_inputs(parser)
    add_reading(parser)


def run(options: Namespace) -> int:
    target = target_of(options)
    with progress_line(wanted=not options.debug) as progress:
        loaded = load(target)
        progress.begin("search")
        report, evidence = unaccepted(loaded)
    levels, context = tuple(evidence.shared_levels.values()), context_of(options, loaded)
    emit(options, render_namespaces(levels, report, options.name, options.format, context), options.format)
    return 0
