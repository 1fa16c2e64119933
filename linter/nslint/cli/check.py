from __future__ import annotations

from argparse import ArgumentParser, Namespace

from nslint.api.target import start_listing
from nslint.cli.options import add_inputs, add_output, add_paths, add_reading, add_selection, target_of
from nslint.reports import FORMATS


def add_arguments(parser: ArgumentParser) -> None:
    add_paths(parser)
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
    wait_for_tree = start_listing(target)
    # These take as long to import as git takes to list a large repository.
    from nslint.api.checking import run_check
    from nslint.api.loading import load
    from nslint.cli.output import show_report

    loaded = load(target, wait_for_tree())
    if options.update_baseline:
        from nslint.cli.baseline import update_baseline

        return update_baseline(options, loaded)
    if options.fix or options.diff:
        from nslint.cli.fix import fix, preview

        return fix(options, loaded) if options.fix else preview(options, loaded)
    return show_report(options, loaded, run_check(loaded, options.since))
