"""A repository as a check has seen it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from nslint.evidence import Evidence
from nslint.model.faults import Fault
from nslint.model.findings import Finding
from nslint.model.settings import Namespace, Settings
from nslint.repository import Repository
from nslint.rule import Repair, Rule


class State(NamedTuple):
    repository: Repository
    settings: Settings
    evidence: Evidence
    faults: Mapping[str, Fault]  # by culprit, whichever rules are selected
    namespaces: Mapping[str, Namespace]  # declared, or known to be shared
    findings: Sequence[Finding]  # shown or not
    rules: Mapping[str, Rule]

    def repair(self, finding: Finding) -> Repair | None:
        return self.rules[finding.rule].repair

    @property
    def style_rules(self) -> list[str]:
        return [rule.name for rule in self.rules.values() if rule.repair is Repair.MATCH_STYLE]


class Focus(NamedTuple):
    """As much of a check as some edits can affect."""

    names: Collection[str] | None  # the import names to survey, with all below them; None for all
    rules: Collection[str]


Recheck = Callable[[Repository, Focus], State]
