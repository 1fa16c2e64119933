"""Join the warnings that repeat one mistake. That comes last, as an ignore or a baseline may accept only some."""

from __future__ import annotations

from dataclasses import replace

from nslint.gate.baseline_facts import instances_of
from nslint.model.findings import Finding, Report
from nslint.model.viewpoint import Viewpoint
from nslint.model.wording import listed

_MOST_QUOTED = 4


def one_for_each_cause(report: Report, viewpoint: Viewpoint) -> Report:
    groups: dict[object, list[Finding]] = {}
    for number, finding in enumerate(report.findings):
        is_joined = finding.common_cause and finding.severity == "warning"
        groups.setdefault((finding.rule, finding.common_cause) if is_joined else number, []).append(finding)
    return replace(report, findings=tuple(_joined(group, viewpoint) for group in groups.values()))


def _joined(findings: list[Finding], viewpoint: Viewpoint) -> Finding:
    first, *others = findings
    if not others:
        return first
    notes = [f"Also at {viewpoint.path(other.path)}:{other.line}, {other.message}." for other in others[:_MOST_QUOTED]]
    if rest := others[_MOST_QUOTED:]:
        notes.append(f"The same goes for {listed([viewpoint.path(other.path) for other in rest])}.")
    if any(other.distribution != first.distribution for other in others):
        notes.append("`--only NAME` shows those of one distribution, with their own fix.")
    return replace(
        first,
        message=f"{first.message} (and {len(others)} more like it)",
        notes=(*first.notes, *notes),
        instances=tuple(instance for part in findings for instance in instances_of(part)),
    )
