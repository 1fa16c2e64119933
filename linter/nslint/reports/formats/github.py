"""Annotations for GitHub Actions."""

from __future__ import annotations

from nslint.model.findings import Report
from nslint.reports.anchors import Anchor, anchors
from nslint.reports.context import Context
from nslint.reports.escaping import printable
from nslint.reports.formats.text import write_summary
from nslint.reports.groups import group_findings
from nslint.reports.terminal import Screen
from nslint.reports.wording import paragraphs, shortened

_MESSAGE_LENGTH = 4096
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\n": "%0A"})
_PROPERTY_ESCAPES = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def render(report: Report, context: Context) -> str:
    # GitHub shows only a step's first ten errors and ten warnings, so one of each group comes before the repeats.
    groups = group_findings(report.findings)
    ordered = [group.lead for group in groups] + [finding for group in groups for finding in group.others]
    ordered.sort(key=lambda finding: finding.severity != "error")
    screen = Screen(color=False)
    write_summary(screen, report, context)
    return "".join((*map(_incomplete, report.untried), *map(_annotation, anchors(ordered, context)), screen.text()))


def _incomplete(sentence: str) -> str:
    return f"::error title=nslint (incomplete)::{printable(sentence).translate(_MESSAGE_ESCAPES)}\n"


def _annotation(anchor: Anchor) -> str:
    finding = anchor.finding
    properties = {"file": anchor.path, "line": str(finding.line), "title": f"nslint ({finding.rule})"}
    written = ",".join(f"{key}={printable(value).translate(_PROPERTY_ESCAPES)}" for key, value in properties.items())
    first, *rest = paragraphs(finding)
    # The job's log shows the message alone, so it has to name the file too.
    message = shortened("\n".join(map(printable, (f"{anchor.path}: {first}", *rest))), _MESSAGE_LENGTH)
    return f"::{finding.severity} {written}::{message.translate(_MESSAGE_ESCAPES)}\n"
