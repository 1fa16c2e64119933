"""One line a finding, for editors and grep."""

from __future__ import annotations

from nslint.model.findings import Report
from nslint.reports.context import Context
from nslint.reports.formats.text import write_summary
from nslint.reports.terminal import SEVERITY_STYLES, Screen


def render(report: Report, context: Context) -> str:
    screen = Screen(context.color)
    for finding in map(context.shown, report.findings):
        label = (f"{finding.severity}[{finding.rule}]", SEVERITY_STYLES[finding.severity])
        screen.line(f"{finding.path}:{finding.line}: ", label, ": ", finding.message)
    write_summary(screen, report, context)
    return screen.text()
