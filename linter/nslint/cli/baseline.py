"""`check --update-baseline`."""

from __future__ import annotations

from argparse import Namespace

from nslint.api.checking import baseline_file, unaccepted
from nslint.api.loading import Loaded
from nslint.cli.output import emit
from nslint.gate.baseline import baseline_of
from nslint.gate.baseline_file import write_baseline
from nslint.model.errors import NslintError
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
    report, _ = unaccepted(loaded)
    # A path that the checked repository chose must not lead out of it.
    write_baseline(file, baseline_of(report), None if options.baseline else loaded.root)
    emit(options, f"Wrote {counted(len(report.findings), 'finding')} to {printable(str(file))}.\n")
    return 0
