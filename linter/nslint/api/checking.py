"""A check, from a loaded repository to the findings that are shown."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from nslint.api.examining import Examination, examine
from nslint.api.loading import Loaded, repository_of
from nslint.config.layers import Layer
from nslint.config.unmatched import unmatched_settings
from nslint.discovery import NoDistributionError
from nslint.environments import declared_environments
from nslint.files.lazy import DiskTree
from nslint.files.tree import Tree
from nslint.gate.narrow import apply_ignores, narrow
from nslint.model.errors import NslintError
from nslint.model.findings import Report

Progress = Callable[[str], None]


def run_check(loaded: Loaded, since: str | None = None, progress: Progress = lambda stage: None) -> Report:
    if loaded.target.is_checkout and not loaded.repository.kept:
        raise NslintError("every project is set aside, so there is nothing to check", "`nslint list` says why.")
    progress("search")
    examination = examine(loaded.repository, loaded.settings)
    progress("gate")
    report = shown_of(examination, loaded, since)
    if not report.findings or not loaded.target.is_fixable:
        return report
    from nslint.api.planning import plan_for, with_remedies

    progress("fixes")
    return with_remedies(report, plan_for(examination, report.findings, guard=loaded.guard))


def unaccepted(loaded: Loaded) -> Examination:
    """The findings that the configuration does not ignore: what a baseline is made of."""
    examination = examine(loaded.repository, loaded.settings)
    return examination._replace(report=_less_ignored(examination, loaded))


def shown_of(examination: Examination, loaded: Loaded, since: str | None) -> Report:
    report = _less_ignored(examination, loaded)
    if file := baseline_file(loaded):
        report = _less_baseline(report, loaded, file)
    if since is not None:
        report = _less_earlier(report, loaded, since)
    if _applies(loaded, "only"):
        report = narrow(report, loaded.configuration.only, loaded.repository.distributions)
    if loaded.part:
        report = loaded.part.narrow(report)
    if loaded.target.staged and report.errors:
        report = replace(report, notes=(*report.notes, "Only what is staged was checked: `git add` what you change."))
    return report


def baseline_file(loaded: Loaded) -> Path | None:
    return loaded.configuration.baseline_file(loaded.root) if _applies(loaded, "baseline") else None


def _applies(loaded: Loaded, key: str) -> bool:
    """What a repository's file says of its own distributions has no bearing on an environment or on archives."""
    return loaded.target.is_checkout or loaded.configuration.values[key].layer is not Layer.FILE


def _less_ignored(examination: Examination, loaded: Loaded) -> Report:
    report, evidence = examination
    ran: Collection[str] = ()
    if loaded.target.is_whole_checkout:
        ran = evidence.settings.rules
        notes = unmatched_settings(loaded.settings, loaded.repository, evidence.outer_names)
        report = replace(report, notes=(*report.notes, *notes))
    return apply_ignores(report, loaded.configuration.ignores, loaded.settings, ran)


def _less_baseline(report: Report, loaded: Loaded, file: Path) -> Report:
    from nslint.api.baseline_paths import less_accepted
    from nslint.gate.baseline import subtract
    from nslint.gate.baseline_file import parse_baseline, read_baseline

    tree, path = loaded.repository.tree, DiskTree(os.path.abspath(loaded.root)).path(os.path.abspath(file))
    # A commit is judged by the baseline that it holds.
    is_staged = loaded.target.staged and tree.is_file(path)
    known = parse_baseline(tree.read(path), path) if is_staged else read_baseline(file)
    # What a run for the occasion does not look for is not stale.
    has_usual_rules = all(loaded.configuration.values[key].layer <= Layer.FILE for key in ("select", "ignore"))
    report_stale = has_usual_rules and loaded.target.env is None
    return less_accepted(report, loaded, lambda report: subtract(report, known, file.name, report_stale=report_stale))


def _less_earlier(report: Report, loaded: Loaded, ref: str) -> Report:
    from nslint.files.snapshots import commit_tree
    from nslint.gate.baseline import baseline_of, subtract
    from nslint.gate.moves import follow_moves

    if not loaded.target.is_checkout or loaded.target.inventory:
        raise NslintError("--since compares two states of a repository, so it cannot be used with another input")
    if not loaded.target.use_git:
        raise NslintError("--since reads git's history, so it cannot be used with --no-git")
    tree = commit_tree(loaded.root, ref)
    if not report.findings:
        return report
    try:
        before = _earlier(loaded, tree)
    except NoDistributionError:
        return report
    known = follow_moves(baseline_of(unaccepted(before).report), before.repository, loaded.repository)
    return subtract(report, known, ref, report_stale=False)


def _earlier(loaded: Loaded, tree: Tree) -> Loaded:
    """An earlier tree under today's configuration, less the environments that it cannot make."""
    repository = repository_of(loaded.target._replace(env=None), tree, loaded.settings)
    declared = declared_environments(repository, loaded.settings)
    possible = {}
    for name in {*declared.configured, loaded.target.env or ""} - {""}:
        with suppress(NslintError):
            possible[name] = declared.named(name)
    if loaded.target.env in possible:
        repository = repository.confined_to(possible[loaded.target.env])
    environments = {name: each for name, each in loaded.settings.environments.items() if name in possible}
    configuration = loaded.configuration._replace(settings=loaded.settings._replace(environments=environments))
    return loaded._replace(repository=repository, configuration=configuration)
