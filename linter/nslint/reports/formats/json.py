"""Every finding with its evidence, for programs."""

from __future__ import annotations

from nslint.model.findings import Claim, Finding, Report
from nslint.reports.context import Context
from nslint.reports.escaping import dump_json
from nslint.reports.reproduce import Reproducer, Reproduction


def render(report: Report, context: Context) -> str:
    reproducer = Reproducer(context)
    return dump_json(
        {
            "findings": [_finding(context.shown(finding), reproducer.of(finding)) for finding in report.findings],
            "checked": report.checked,
            "notes": report.notes,
            "unjudged": [unjudged._asdict() for unjudged in report.unjudged],
            "untried": report.untried,
            "version": context.version,
        }
    )


def _finding(finding: Finding, reproduction: Reproduction | None) -> dict[str, object]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "path": finding.path,
        "line": finding.line,
        "message": finding.message,
        "level": finding.level or None,
        "distribution": finding.distribution or None,
        "notes": finding.notes,
        "fix": finding.remedy or None,
        "fixable": finding.fixable,
        "environments": finding.environments,
        "reproduce": reproduction.commands if reproduction else (),
        "instances": [instance._asdict() for instance in finding.instances],
        "hidden_count": finding.hidden_count,
        "hidden": [_claim(claim) for claim in finding.hidden],
        "skipped": [_claim(claim) for claim in finding.skipped],
    }


def _claim(claim: Claim) -> dict[str, object]:
    return {
        "module": claim.module,
        "distribution": claim.distribution,
        "source": claim.source,
        "imports_instead": claim.imports_instead,
        "assumes_dependencies": claim.assumes_dependencies,
        "install": claim.install,
        "python_path": claim.python_path,
    }
