"""`check --update-baseline`."""

from __future__ import annotations

from argparse import Namespace

from nslint.api.baseline_paths import findings_to_accept, levels_to_record
from nslint.api.checking import baseline_file, file_outside_sparse_checkout, in_todays_terms, unaccepted
from nslint.api.loading import Loaded
from nslint.cli.output import emit
from nslint.gate.baseline import subtract
from nslint.gate.baseline_file import read_baseline, write_baseline
from nslint.gate.recorded import Baseline, baseline_of
from nslint.model.errors import NslintError
from nslint.model.findings import Report
from nslint.model.paths import ROOT
from nslint.model.wording import counted
from nslint.reports.escaping import printable


def update_baseline(options: Namespace, loaded: Loaded) -> int:
    if options.since is not None:
        raise NslintError("--update-baseline accepts all findings, so it cannot be used with --since")
    file = baseline_file(loaded)
    if file is None:
        raise NslintError(
            "--update-baseline needs a file: pass --baseline FILE, or set `baseline` in the configuration"
        )
    if missing := file_outside_sparse_checkout(loaded):
        raise NslintError(
            f"this sparse checkout lacks {missing}, so a baseline written here could lose entries that others need",
            "Add --staged to check all files as git has them, or run this in a full checkout.",
        )
    report, evidence = unaccepted(loaded)
    if report.untried:
        raise NslintError("the check was incomplete, so a baseline written from it could lose entries", *report.untried)
    # Only a run on a part of the repository needs the old entries: those of the other distributions stay.
    is_partial = loaded.part is not None or loaded.viewpoint.folder != ROOT
    known = read_baseline(file) if is_partial and file.exists() else Baseline()

    def less_known(report: Report) -> Report:
        return subtract(report, in_todays_terms(known, report, loaded), file.name)

    levels = levels_to_record(evidence.shared_levels.values(), report, loaded, less_known)
    report = findings_to_accept(report, loaded, less_known)
    baseline = baseline_of(report, levels)
    # A path that the checked repository chose must not lead out of it.
    write_baseline(file, baseline, None if options.baseline else loaded.root)
    emit(options, f"Wrote {counted(len(report.findings), 'finding')} to {printable(str(file))}.\n")
    return 0
