"""Join the warnings that repeat one mistake. That comes last, as an ignore or a baseline may accept only some."""

from __future__ import annotations

from dataclasses import replace

from nslint.model.findings import Finding, Instance, Report
from nslint.model.viewpoint import Viewpoint
from nslint.model.wording import listed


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
    names = ("" if other.level in ("", first.level) else f"{other.level} in " for other in others)
    places = listed([name + viewpoint.path(other.path) for name, other in zip(names, others, strict=True)])
    instances = tuple(Instance(part.path, part.level, part.distribution, part.line) for part in findings)
    return replace(first, notes=(*first.notes, f"The same goes for {places}."), instances=instances)
