"""`nslint check --fix` and `--diff`."""

from __future__ import annotations

import sys
from argparse import Namespace

from nslint.api.fixing import Fixing, plan_changes
from nslint.api.loading import Loaded, load
from nslint.cli.output import emit_bytes, show_report, status_of
from nslint.cli.progress import progress_line
from nslint.fixes.diff import patch
from nslint.fixes.lock import locked
from nslint.model.wording import counted
from nslint.reports.escaping import printable

_NAMED_CHANGES = 10


def fix(options: Namespace, loaded: Loaded) -> int:
    with locked(loaded.root, on_wait=lambda: print("Waiting for another `nslint check --fix`.", file=sys.stderr)):
        # Until now another run may have been at work, so the files are read again.
        fixing = _planned(options, load(loaded.target))
        fixing.checkout.apply(fixing.changes)
        fixing.checkout.remove_leftovers()
    if fixing.changes:
        staging = ", for you to review and `git add`" if loaded.target.staged else ""
        _tell(fixing, f"Changed {counted(len(fixing.changes), 'file')}{staging}:", options.verbose)
    status = show_report(options, fixing.fixed, fixing.after)
    # The index still has the faults, and pre-commit does not notice a file that is new.
    return 1 if fixing.changes and loaded.target.staged else status


def preview(options: Namespace, loaded: Loaded) -> int:
    fixing = _planned(options, loaded)
    emit_bytes(options, patch(fixing.changes, loaded.root))
    heading = f"--fix would change {counted(len(fixing.changes), 'file')}:" if fixing.changes else "Nothing to fix."
    _tell(fixing, heading, options.verbose)
    if left := len(fixing.after.findings):
        print(f"That leaves {counted(left, 'finding')}, which `nslint check` shows.", file=sys.stderr)
    return 1 if fixing.changes else status_of(loaded, fixing.before)


def _planned(options: Namespace, loaded: Loaded) -> Fixing:
    with progress_line(wanted=not options.debug) as progress:
        progress.begin("fixes")
        return plan_changes(loaded, options.since)


def _tell(fixing: Fixing, heading: str, verbose: bool) -> None:
    """On standard error, so that a report or a patch stays whole."""
    named = fixing.descriptions if verbose else fixing.descriptions[:_NAMED_CHANGES]
    lines = [f"  - {printable(description)}" for description in named]
    if unnamed := len(fixing.descriptions) - len(named):
        lines.append(f"  and {unnamed:,} more (--verbose lists them)")
    print(heading, *lines, sep="\n", file=sys.stderr)
