from __future__ import annotations

from argparse import ArgumentParser, Namespace

from nslint.api.checking import baseline_file, run_check, unaccepted
from nslint.api.loading import Loaded, load
from nslint.cli.options import add_inputs, add_output, add_paths, add_reading, add_selection, target_of
from nslint.cli.output import emit, show_report
from nslint.model.errors import NslintError
from nslint.model.wording import counted
from nslint.reports import FORMATS
from nslint.reports.escaping import printable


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
    loaded = load(target_of(options, format=options.format))
    if options.update_baseline:
        return _update_baseline(options, loaded)
    if options.fix or options.diff:
        from nslint.cli.fix import fix, preview

        return fix(options, loaded) if options.fix else preview(options, loaded)
    return show_report(options, loaded, run_check(loaded, options.since))


def _update_baseline(options: Namespace, loaded: Loaded) -> int:
    from nslint.gate.baseline import baseline_of
    from nslint.gate.baseline_file import write_baseline

    if options.since is not None:
        raise NslintError("--update-baseline accepts all findings, so it cannot be used with --since")
    file = baseline_file(loaded)
    if file is None:
        raise NslintError(
            "--update-baseline needs a file: pass --baseline FILE, or set `baseline` in the configuration"
        )
    report, _ = unaccepted(loaded)
    # A path that the checked repository chose must not lead out of it.
    write_baseline(file, baseline_of(report), None if options.baseline else loaded.root)
    emit(options, f"Wrote {counted(len(report.findings), 'finding')} to {printable(str(file))}.\n")
    return 0
