"""`check --update-baseline`."""

from __future__ import annotations

import json
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from nslint.api.baseline_paths import renewed
from nslint.api.check import baseline_file, file_outside_sparse_checkout, rules_not_run, unaccepted
from nslint.api.load_repository import Loaded
from nslint.api.releases import with_history
from nslint.cli.commit_advice import shown, what_to_commit
from nslint.cli.output import emit
from nslint.config.source import place_of_configuration
from nslint.gate.baseline_facts import Baseline
from nslint.gate.baseline_file import read_baseline, write_baseline
from nslint.model.errors import NslintError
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
    loaded = with_history(loaded)
    report, evidence = unaccepted(loaded)
    if report.untried:
        raise NslintError("the check was incomplete, so a baseline written from it could lose entries", *report.untried)
    # Only a run on a part of the repository needs the old entries: those of the other distributions stay.
    is_partial = loaded.part is not None or loaded.viewpoint.folder != ROOT
    stored = read_baseline(file) if is_partial and file.exists() else Baseline()
    baseline, count = renewed(stored, report, list(evidence.shared_levels.values()), loaded)
    if (not_run := rules_not_run(loaded)) and file.exists():
        with suppress(NslintError):  # a file that cannot be read is replaced
            kept = {entry for entry in read_baseline(file).entries if entry.rule in not_run} - set(baseline.entries)
            baseline = baseline._replace(entries=tuple(sorted((*baseline.entries, *kept))))
    # A path that the checked repository chose must not lead out of it.
    write_baseline(file, baseline, None if options.baseline else loaded.root)
    emit(options, f"Wrote {counted(count, 'finding')} to {printable(str(file))}.\n{_next_step(file, options, loaded)}")
    return 0


def _next_step(file: Path, options: Namespace, loaded: Loaded) -> str:
    """What it takes for the hook and CI to use the baseline."""
    root, source = loaded.root.resolve(), loaded.configuration.source
    if not file.resolve().is_relative_to(root) or not loaded.target.is_checkout:
        return ""
    path, keys = place_of_configuration(root, source)
    settings_file = Path(options.config) if options.config else root / path
    from_root = file.resolve().relative_to(root).as_posix()
    configured = source.table.values.get("baseline") if source else None
    if isinstance(configured, str) and (root / configured).resolve() == file.resolve():
        return what_to_commit([file, settings_file])
    if loaded.viewpoint.folder != ROOT:  # its paths may start at that folder, and those of a configured one do not
        return what_to_commit([file])
    where = f"under [{'.'.join(keys)}] in" if keys else "at the top of"
    setting = printable(f"baseline = {json.dumps(from_root, ensure_ascii=False)}")
    advice = f"For the hook and CI to use it, put `{setting}` {where} {shown(settings_file)}.\n"
    return advice + what_to_commit([file], to_edit=[settings_file])
