"""A GitLab Code Quality report."""

from __future__ import annotations

from nslint.model.findings import Report
from nslint.reports.anchors import anchors
from nslint.reports.context import Context
from nslint.reports.escaping import dump_json, printable
from nslint.reports.wording import remedy

_SEVERITIES = {"error": "major", "warning": "minor"}


def render(report: Report, context: Context) -> str:
    return dump_json(
        [
            {
                "description": printable(finding.message + (f". Fix: {remedy(finding)}" if finding.remedy else "")),
                "check_name": finding.rule,
                "fingerprint": fingerprint,
                "severity": _SEVERITIES[finding.severity],
                "location": {"path": _as_unicode(path), "lines": {"begin": finding.line}},
            }
            for finding, path, fingerprint in anchors(report.findings, context)
        ]
    )


def _as_unicode(path: str) -> str:
    """One lone surrogate, from a name that is not UTF-8, would make a strict parser refuse the whole report."""
    return path.encode(errors="backslashreplace").decode()
