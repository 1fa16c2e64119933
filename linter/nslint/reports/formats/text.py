"""The default: findings for a person at a terminal."""

from __future__ import annotations

from collections.abc import Sequence

from nslint.model.findings import Finding, Report
from nslint.reports.context import Context
from nslint.reports.groups import Group, group_findings
from nslint.reports.terminal import SEVERITY_STYLES, Screen
from nslint.reports.wording import VERBOSE_HINT, consequences, location, remedy, summary, unjudged_import

_NAMED_REPEATS = 4  # of one problem
_NAMED_OTHERS = 10  # where the problems differ
_MARGIN = "bold blue"


def render(report: Report, context: Context) -> str:
    screen = Screen(context.color)
    if report.findings:
        _write_groups(screen, group_findings(report.findings), context)
    write_summary(screen, report, context)
    return screen.text()


def write_summary(screen: Screen, report: Report, context: Context) -> None:
    if context.verbose:
        for unjudged in report.unjudged:
            screen.line(("not judged", "bold"), ": ", unjudged_import(unjudged))
    for note in report.notes:
        screen.line(("note", "bold"), ": ", note)
    for sentence in report.untried:
        screen.line(("incomplete", SEVERITY_STYLES["error"]), ": ", sentence)
    is_clean = not (report.findings or report.untried or report.left_out)
    screen.line((summary(report, context), "bold green" if is_clean else "bold"))


def _write_groups(screen: Screen, groups: Sequence[Group], context: Context) -> None:
    from nslint.reports.reproduce import Reproducer  # a clean run does not pay for loading it

    reproducer = Reproducer(context)
    for group in groups:
        reproduction = reproducer.of(group.lead)
        group = group.shown(context)
        _write_finding(screen, group.lead, context.verbose)
        if reproduction:
            _write_detail(screen, "reproduce", *reproduction.commands)
            if reproduction.caveat:
                _write_detail(screen, "", reproduction.caveat)
        _write_remedy(screen, group.lead)
        if context.verbose:
            for finding in group.others:
                _write_finding(screen, finding, verbose=True)
                _write_remedy(screen, finding)
        elif group.others:
            _write_others(screen, group)
    screen.gap()


def _write_finding(screen: Screen, finding: Finding, verbose: bool) -> None:
    screen.gap()
    screen.line(
        (f"{finding.severity}[{finding.rule}]", SEVERITY_STYLES[finding.severity]), (f": {finding.message}", "bold")
    )
    screen.line(("  --> ", _MARGIN), location(finding))
    for note in finding.notes:
        _write_detail(screen, "", note)
    for label, text in consequences(finding, verbose, VERBOSE_HINT):
        _write_detail(screen, label, text)


def _write_remedy(screen: Screen, finding: Finding) -> None:
    if finding.remedy:
        _write_detail(screen, "fix", remedy(finding))


def _write_others(screen: Screen, group: Group) -> None:
    _write_detail(screen, "also", f"{group.also}{VERBOSE_HINT}")
    named = group.others[: _NAMED_REPEATS if group.causes == 1 else _NAMED_OTHERS]
    for finding in named:
        is_repeat = group.causes == 1 or finding.message == group.lead.message
        screen.line("       ", location(finding), ("" if is_repeat else f": {finding.message}", "dim"))
    if len(group.others) > len(named):
        screen.line("       ...")


def _write_detail(screen: Screen, label: str, first: str, *rest: str) -> None:
    heading = label and f"{label}: "
    screen.line(("   = ", _MARGIN), (heading, "bold"), first)
    for line in rest:
        screen.line(" " * (5 + len(heading)), line)
