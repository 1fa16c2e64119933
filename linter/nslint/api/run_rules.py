"""Run the selected rules on a repository."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

import nslint_rules
from nslint.engine import gather_evidence, report_on
from nslint.evidence import Evidence
from nslint.model.findings import Report
from nslint.model.settings import Settings
from nslint.repository import Repository


class Examination(NamedTuple):
    report: Report
    evidence: Evidence


def examine(
    repository: Repository,
    settings: Settings,
    earlier: Evidence | None = None,
    within: Collection[str] | None = None,
    progress: Callable[[str], None] | None = None,
) -> Examination:
    """All that the selected rules find, before anything is ignored. `gather_evidence` explains the options."""
    rules = [rule for rule in nslint_rules.RULES.values() if rule.name in settings.rules]
    evidence = gather_evidence(repository, settings, rules, earlier, within, progress)
    report = report_on(evidence, rules)
    if any(rule.reads_history for rule in rules) and (releases := evidence.releases):
        unjudged = sorted({*report.unjudged, *releases.unjudged})
        report = replace(report, notes=(*report.notes, *releases.notes), unjudged=tuple(unjudged))
    return Examination(report, evidence)
