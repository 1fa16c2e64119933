"""`nslint check --fix` and `--diff`."""

from __future__ import annotations

import sys
from argparse import Namespace

from nslint.api.fix import Fixing, plan_changes
from nslint.api.load_repository import Loaded, load
from nslint.cli.output import emit_bytes, show_report, status_of
from nslint.cli.progress import progress_line
from nslint.fixes.diff import patch
from nslint.fixes.lock import locked
from nslint.model.wording import counted
from nslint.reports.escaping import printable


def fix(options: Namespace, loaded: Loaded) -> int:
    with locked(loaded.root, on_wait=lambda: print("Waiting for another `nslint check --fix`.", file=sys.stderr)):
        # Until now another run may have been at work, so the files are read again.
        fixing = _planned(options, load(loaded.target))
        _show_text_that_git_lacks(fixing)
        fixing.checkout.apply(fixing.changes)
        for path in fixing.checkout.remove_leftovers():
            print(
                printable(f"Removed {loaded.viewpoint.path(path)}, which an interrupted --fix left."), file=sys.stderr
            )
    if fixing.changes:
        staging = ", for you to review and `git add`" if loaded.target.staged else ""
        _tell(fixing, f"Changed {counted(len(fixing.changes), 'file')}{staging}:")
    status = show_report(options, fixing.fixed, fixing.after)
    # The index still has the faults, and pre-commit does not notice a file that is new.
    return 1 if fixing.changes and loaded.target.staged else status


def preview(options: Namespace, loaded: Loaded) -> int:
    fixing = _planned(options, loaded)
    emit_bytes(options, patch(fixing.changes, loaded.root))
    heading = f"--fix would change {counted(len(fixing.changes), 'file')}:" if fixing.changes else "Nothing to fix."
    _tell(fixing, heading)
    if left := len(fixing.after.findings):
        print(f"That leaves {counted(left, 'finding')}, which `nslint check` shows.", file=sys.stderr)
    return 1 if fixing.changes else status_of(loaded, fixing.before)


def _planned(options: Namespace, loaded: Loaded) -> Fixing:
    with progress_line(wanted=not options.debug) as progress:
        progress.begin("fixes")
        return plan_changes(loaded, options.since)


def _show_text_that_git_lacks(fixing: Fixing) -> None:
    """Print the text of files about to be deleted that no commit has, so that it is never only in memory."""
    for text, paths in fixing.checkout.uncommitted_texts(fixing.changes).items():
        files = ", ".join(map(fixing.fixed.viewpoint.path, paths))
        lines = [f"No commit has the text of {files}, so here it is:", *(f"  | {line}" for line in text.splitlines())]
        print(*(printable(line.expandtabs()) for line in lines), sep="\n", file=sys.stderr, flush=True)


def _tell(fixing: Fixing, heading: str) -> None:
    """Print the changes on standard error, so that a report or a patch on standard output stays whole."""
    lines = [f"  - {printable(description)}" for description in fixing.descriptions]
    print(heading, *lines, sep="\n", file=sys.stderr)
