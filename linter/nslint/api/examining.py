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
    checks = [rule.check for rule in nslint_rules.RULES.values() if rule.name in settings.rules]
    evidence = Evidence(repository, settings, repeat)
    return Examination(report_on(evidence, checks), evidence)
