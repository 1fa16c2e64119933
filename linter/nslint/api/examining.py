"""Run the selected rules on a repository."""

from __future__ import annotations

from typing import NamedTuple

import nslint_rules
from nslint.engine import Evidence, Repeat, report_on
from nslint.model.findings import Report
from nslint.model.settings import Settings
from nslint.repository import Repository


class Examination(NamedTuple):
    report: Report
    evidence: Evidence


def examine(repository: Repository, settings: Settings, repeat: Repeat | None = None) -> Examination:
    """All that the selected rules find, before anything is ignored."""
    selected = settings.rules
    rules = [
        rule for rule in nslint_rules.RULES.values() if (not rule.opt_in if selected is None else rule.name in selected)
    ]
    evidence = Evidence(repository, settings, {rule.name for rule in rules}, repeat)
    return Examination(report_on(evidence, [rule.check for rule in rules]), evidence)
