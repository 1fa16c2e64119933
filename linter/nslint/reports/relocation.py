"""Findings as seen from the checked folder, where that lies below the repository's root."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from nslint.files.tree import Tree
from nslint.model.failures import Failure
from nslint.model.findings import Finding, Report, Unjudged
from nslint.model.installs import Step
from nslint.model.paths import ROOT, parent
from nslint.model.viewpoint import Viewpoint

Move = Callable[[str], str]

# A word with a slash. One that follows a quote or a backtick is a setting's value or a command, and stays as it is.
_PATH_IN_SENTENCE = re.compile(r"(?<![^\s(])[^\s\"'`(),;:]*/[^\s\"'`(),;:]*[^\s\"'`(),;:./]")


def shown_report(report: Report, viewpoint: Viewpoint, tree: Tree) -> Report:
    findings = tuple(shown_finding(finding, viewpoint, tree) for finding in report.findings)
    notes = tuple(shown_sentence(note, viewpoint, tree) for note in report.notes)
    return replace(report, findings=findings, notes=notes, unjudged=shown_unjudged(report, viewpoint, tree))


def shown_unjudged(report: Report, viewpoint: Viewpoint, tree: Tree) -> tuple[Unjudged, ...]:
    return tuple(
        Unjudged(viewpoint.path(path), module, shown_sentence(reason, viewpoint, tree), viewpoint.path(distribution))
        for path, module, reason, distribution in report.unjudged
    )


def shown_finding(finding: Finding, viewpoint: Viewpoint, tree: Tree) -> Finding:
    if viewpoint.folder == ROOT:
        return finding
    return replace(
        relocated(finding, viewpoint.path),
        message=shown_sentence(finding.message, viewpoint, tree),
        notes=tuple(shown_sentence(note, viewpoint, tree) for note in finding.notes),
        remedy=shown_sentence(finding.remedy, viewpoint, tree),
    )


def shown_sentence(sentence: str, viewpoint: Viewpoint, tree: Tree) -> str:
    """Only a word that names something in the repository, or a file to be made there, is taken for a path."""
    if viewpoint.folder == ROOT:
        return sentence

    def shown_word(match: re.Match[str]) -> str:
        word = match[0]
        is_new_file = word.endswith(".py") and parent(word) != ROOT and tree.is_dir(parent(word))
        return viewpoint.path(word) if tree.is_file(word) or tree.is_dir(word) or is_new_file else word

    return _PATH_IN_SENTENCE.sub(shown_word, sentence)


def relocated(finding: Finding, move: Move) -> Finding:
    """The finding with `move` applied to the paths in its fields. Its sentences stay as they are."""
    whole = finding.narrowed_from
    return replace(
        finding,
        path=move(finding.path),
        distribution=move(finding.distribution),
        hidden=tuple(claim.relocated(move) for claim in finding.hidden),
        skipped=tuple(claim.relocated(move) for claim in finding.skipped),
        instances=tuple(
            instance._replace(path=move(instance.path), distribution=move(instance.distribution))
            for instance in finding.instances
        ),
        narrowed_from=whole and whole._replace(path=move(whole.path), distribution=move(whole.distribution)),
        breaks=tuple(broken._replace(distribution=move(broken.distribution)) for broken in finding.breaks),
        failure=finding.failure and _relocated_failure(finding.failure, move),
    )


def _relocated_failure(failure: Failure, move: Move) -> Failure:
    install = tuple(Step(mode, move(folder)) for mode, folder in failure.install)
    return replace(failure, distribution=move(failure.distribution), install=install)
