"""A GitLab Code Quality report."""

from __future__ import annotations

from nslint.model.findings import Finding, Report
from nslint.reports.anchors import Anchor, anchors
from nslint.reports.context import Context
from nslint.reports.escaping import dump_json, printable
from nslint.reports.wording import remedy

_SEVERITIES = {"error": "major", "warning": "minor"}


def render(report: Report, context: Context) -> str:
    findings = (*_incomplete(report, context), *report.findings)
    return dump_json([_entry(anchor) for anchor in anchors(findings, context)])


def _incomplete(report: Report, context: Context) -> list[Finding]:
    """Return an entry that says that the check is incomplete. An empty list would read as a clean check."""
    if not report.untried:
        return []
    message = " ".join(("The check is incomplete.", *report.untried))
    return [Finding(rule="incomplete", severity="error", path=context.repository.kept[0].project_file, message=message)]


def _entry(anchor: Anchor) -> dict[str, object]:
    finding = anchor.finding
    return {
        "description": printable(finding.message + (f". Fix: {remedy(finding)}" if finding.remedy else "")),
        "check_name": finding.rule,
        "fingerprint": anchor.fingerprint,
        "severity": _SEVERITIES[finding.severity],
        "location": {"path": _as_unicode(anchor.path), "lines": {"begin": finding.line}},
    }


def _as_unicode(path: str) -> str:
    """Escape the bytes of a name that are not UTF-8. One would make a strict parser refuse the whole report."""
    return path.encode(errors="backslashreplace").decode()
