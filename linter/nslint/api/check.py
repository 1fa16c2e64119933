"""A check, from a loaded repository to the findings that are shown."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import nslint_rules
from nslint.api.load_repository import Loaded
from nslint.api.releases import with_history
from nslint.api.run_rules import Examination, examine
from nslint.config.layers import Layer
from nslint.config.unmatched_settings import unmatched_settings
from nslint.discovery import NoDistributionError
from nslint.files.disk_tree import DiskTree
from nslint.model.errors import NslintError
from nslint.model.findings import Report
from nslint.search.budget import Progress

if TYPE_CHECKING:
    from nslint.api.history import History


def run_check(loaded: Loaded, since: str | None = None, progress: Progress = lambda stage: None) -> Report:
    if loaded.target.is_checkout and not loaded.repository.kept:
        raise NslintError(
            "every project is excluded or looks like a sample, so there is nothing to check", "`nslint list` says why."
        )
    loaded = with_history(loaded, since)
    progress("search")
    examination = examine(loaded.repository, loaded.settings, progress=progress)
    progress("gate")
    report = shown_of(examination, loaded, since)
    may_be_fixable = (finding.change or nslint_rules.RULES[finding.rule].repair for finding in report.findings)
    if not loaded.target.is_fixable or not any(may_be_fixable):
        return report
    from nslint.api.plan_fixes import plan_for, raised_bounds, with_remedies

    progress("fixes")
    report = with_remedies(report, plan_for(examination, report, loaded))
    return replace(report, findings=raised_bounds(report, loaded).findings)


def unaccepted(loaded: Loaded) -> Examination:
    """The findings that the configuration does not ignore: what a baseline is made of."""
    examination = examine(loaded.repository, loaded.settings)
    return examination._replace(report=_less_ignored(examination, loaded))


def shown_of(examination: Examination, loaded: Loaded, since: str | None) -> Report:
    history = None if since is None else _history(loaded, since)
    if history:
        examination = examination._replace(report=history.with_lost_modules(examination.report))
    report = whole = _less_ignored(examination, loaded)
    if file := baseline_file(loaded):
        report = _less_baseline(report, loaded, file)
    if history and report.findings:
        report = history.less_known(report, whole, unaccepted(history.earlier))
    if loaded.configuration.only and _applies(loaded, "only"):
        from nslint.gate.narrow import narrow

        report = narrow(report, loaded.configuration.only, loaded.repository.distributions)
    if loaded.part:
        report = loaded.part.narrow(report)
    if any(finding.common_cause for finding in report.findings):
        from nslint.gate.common_causes import one_for_each_cause

        report = one_for_each_cause(report, loaded.viewpoint)
    if loaded.target.staged and report.errors:
        report = replace(report, notes=(*report.notes, "Only what is staged was checked: `git add` what you change."))
    return report


def baseline_file(loaded: Loaded) -> Path | None:
    return loaded.configuration.baseline_file(loaded.root) if _applies(loaded, "baseline") else None


def _applies(loaded: Loaded, key: str) -> bool:
    """What a repository's file says of its own distributions has no bearing on an environment or on archives."""
    return loaded.target.is_checkout or loaded.configuration.values[key].layer is not Layer.FILE


def file_outside_sparse_checkout(loaded: Loaded) -> str | None:
    from nslint.gate.sparse import file_left_out

    reads_working_tree = loaded.repository.tree.from_git and not loaded.target.staged
    return file_left_out(loaded.root) if reads_working_tree else None


def rules_not_run(loaded: Loaded) -> set[str]:
    """Return the rules that are selected in vain: only `--releases` finds all that they report."""
    history = loaded.settings.history
    rules = () if history and history.is_demanded else nslint_rules.RULES.values()
    return {rule.name for rule in rules if rule.reads_history}


def _less_ignored(examination: Examination, loaded: Loaded) -> Report:
    report, evidence = examination
    if loaded.target.is_whole_checkout:
        notes = unmatched_settings(loaded.settings, loaded.repository, evidence.outer_names)
        report = replace(report, notes=(*report.notes, *notes))
    if not loaded.configuration.ignores:
        return report
    from nslint.gate.baseline_facts import LOST_MODULE
    from nslint.gate.narrow import apply_ignores

    is_complete = loaded.target.is_whole_checkout and not report.untried
    ran = evidence.settings.rules - {LOST_MODULE} - rules_not_run(loaded) if is_complete else ()
    return apply_ignores(report, loaded.configuration.ignores, loaded.settings, ran)


def _less_baseline(report: Report, loaded: Loaded, file: Path) -> Report:
    from nslint.api.baseline_paths import as_read
    from nslint.gate.baseline import stale_notes, subtract
    from nslint.gate.baseline_file import parse_baseline, read_baseline
    from nslint.gate.earlier_releases import is_outdated

    tree, path = loaded.repository.tree, DiskTree(os.path.abspath(loaded.root)).path(os.path.abspath(file))
    # A commit is judged by the baseline that it holds.
    is_staged = loaded.target.staged and tree.is_file(path)
    stored = parse_baseline(tree.read(path), path) if is_staged else read_baseline(file)
    known = as_read(stored, report, loaded)
    news = subtract(report, known, file.name, viewpoint=loaded.viewpoint)
    # An entry is stale only if this run would have found it.
    has_usual_rules = all(loaded.configuration.values[key].layer <= Layer.FILE for key in ("select", "ignore"))
    if not has_usual_rules or loaded.target.env is not None or report.untried:
        return news
    not_run = rules_not_run(loaded)
    looked_for = known._replace(entries=tuple(entry for entry in known.entries if entry.rule not in not_run))
    notes = stale_notes(report, looked_for, file.name, loaded.viewpoint)
    if is_outdated(stored, known):
        notes.insert(0, f"{file.name} has an older format, which records less. --update-baseline renews it.")
    return replace(news, notes=(*news.notes, *notes)) if notes and not file_outside_sparse_checkout(loaded) else news


def _history(loaded: Loaded, ref: str) -> History | None:
    """None where the earlier tree has no distribution, so that all is new."""
    from nslint.api.history import History

    try:
        return History(loaded, ref)
    except NoDistributionError:
        return None
