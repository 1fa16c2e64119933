"""A repository as a check has seen it, be it the real one or one with simulated fixes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from nslint.evidence import Evidence
from nslint.model.findings import Finding
from nslint.rule import Repair, Rule


class CheckedRepository(NamedTuple):
    evidence: Evidence
    findings: Sequence[Finding]  # shown or not
    rules: Mapping[str, Rule]  # all that there are

    def repair_of(self, finding: Finding) -> Repair | None:
        return self.rules[finding.rule].repair

    def selected_rules(self, repair: Repair) -> list[str]:
        """The names of the rules that ran, and whose findings have this kind of fix."""
        return [name for name in sorted(self.evidence.settings.rules) if self.rules[name].repair is repair]
