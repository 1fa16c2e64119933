"""One line a finding, for editors and grep."""

from __future__ import annotations

from nslint.model.findings import Report
from nslint.reports.context import Context
from nslint.reports.formats.text import write_summary
from nslint.reports.groups import group_findings
from nslint.reports.terminal import SEVERITY_STYLES, Screen


def render(report: Report, context: Context) -> str:
    screen = Screen(context.color)
    worst_first = (finding for group in group_findings(report.findings) for finding in group.findings)
    for finding in map(context.shown, worst_first):
        label = (f"{finding.severity}[{finding.rule}]", SEVERITY_STYLES[finding.severity])
        screen.line(f"{finding.path}:{finding.line}: ", label, ": ", finding.message)
    write_summary(screen, report, context)
    return screen.text()
