from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from importlib import import_module
from threading import Thread

from nslint.api.target import Target, tree_of
from nslint.cli.options import add_inputs, add_output, add_paths, add_reading, add_selection, target_of
from nslint.cli.progress import progress_line
from nslint.files.tree import Tree
from nslint.reports import FORMATS

_RELEASES_HINT = "`nslint check --releases` also checks the older siblings that the requirements allow."


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "It finds packages that hide each other, wheels that lack code or data or do not build, imports of missing "
        "modules or names, cycles, undeclared or unmet requirements, and broken entry points. It counts the imports "
        "that it cannot judge, and runs none of the repository's code. `nslint rule` lists the rules."
    )
    add_paths(parser, from_any_folder=True)
    parser.add_argument("--since", metavar="REF", help="leave out the findings that this git revision had already")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--fix", action="store_true", help="apply the fixes that the simulation confirms")
    add("--diff", action="store_true", help="show what --fix would change, and change nothing")
    add("--update-baseline", action="store_true", help="accept today's findings: write them to the baseline")
    add_selection(parser)
    add_output(parser, FORMATS, default=None)
    add_inputs(parser)
    add_reading(parser)


def run(options: Namespace) -> int:
    target = target_of(options, format=options.format)
    with progress_line(wanted=not options.debug) as progress:
        tree = _list_while_importing(target)
        from nslint.api.check import run_check
        from nslint.api.load_repository import load
        from nslint.api.releases import could_check_releases
        from nslint.cli.output import show_report

        loaded = load(target, tree)
        is_plain_check = not (options.update_baseline or options.fix or options.diff)
        report = run_check(loaded, options.since, progress.begin) if is_plain_check else None
    if report is not None:
        # Only for a person at a terminal: what programs read is the same in every clone.
        if options.since is None and loaded.configuration.format == "text" and could_check_releases(loaded):
            report = replace(report, notes=(*report.notes, _RELEASES_HINT))
        return show_report(options, loaded, report)
    if options.update_baseline:
        from nslint.cli.baseline import update_baseline

        return update_baseline(options, loaded)
    from nslint.cli.fix import fix, preview

    return fix(options, loaded) if options.fix else preview(options, loaded)


def _list_while_importing(target: Target) -> Tree:
    """List the files while another thread imports the rest of nslint, which takes about as long.

    The listing stays in this thread, where Ctrl-C and its errors arrive as usual.
    """
    importing = Thread(target=import_module, args=("nslint.api.check",))
    importing.start()
    try:
        return tree_of(target)
    finally:
        importing.join()
