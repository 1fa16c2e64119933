"""Findings as seen from the checked folder, where that lies below the repository's root."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from nslint.model.failures import Failure
from nslint.model.findings import Finding, Report, Unjudged
from nslint.model.installs import Step
from nslint.model.paths import ROOT
from nslint.model.viewpoint import Viewpoint

Move = Callable[[str], str]


def shown_report(report: Report, viewpoint: Viewpoint) -> Report:
    findings = tuple(shown_finding(finding, viewpoint) for finding in report.findings)
    return replace(report, findings=findings, unjudged=shown_unjudged(report, viewpoint))


def shown_unjudged(report: Report, viewpoint: Viewpoint) -> tuple[Unjudged, ...]:
    return tuple(
        Unjudged(viewpoint.path(path), module, reason, viewpoint.path(distribution))
        for path, module, reason, distribution in report.unjudged
    )


def shown_finding(finding: Finding, viewpoint: Viewpoint) -> Finding:
    return finding if viewpoint.folder == ROOT else _relocated(finding, viewpoint.path)


def _relocated(finding: Finding, move: Move) -> Finding:
    """Apply `move` to the paths in a finding's fields. Its sentences were written for the checked folder already."""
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
