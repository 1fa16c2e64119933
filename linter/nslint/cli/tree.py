from __future__ import annotations

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter

from nslint.api.check import unaccepted
from nslint.api.load_repository import load
from nslint.cli.options import add_inputs, add_output, add_reading, add_root, target_of
from nslint.cli.output import context_of, emit
from nslint.cli.progress import progress_line
from nslint.reports.namespaces import render_namespaces

_EPILOG = """\
A row is what one distribution ships under a shared name. `native` means that
its folder has no __init__.py, and `pkgutil` that it has one which calls
extend_path. A `host` is the distribution that the others plug into.

A map of more than 30 rows keeps only hosts, rows with a finding, and rows that
differ from their neighbours in style. With NAME, every row is listed.

JSON: {"levels": [{"name", "style", "host", "portions"}]}. A portion has
`distribution`, `kind`, `path`, `shipped`, `names`, `hidden` and `rules`.
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog, parser.formatter_class = _EPILOG, RawDescriptionHelpFormatter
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
