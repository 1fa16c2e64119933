"""Fold repeats of one fault into a group, for every format that people read."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from nslint.model.findings import Finding
from nslint.model.wording import counted
from nslint.reports.context import Context

MANY_AT_ONE_LEVEL = 3
MANY_LEVELS = 5


class Group(NamedTuple):
    """Findings of one rule and severity. The one with the most victims speaks for the others."""

    lead: Finding
    others: tuple[Finding, ...] = ()

    @property
    def findings(self) -> tuple[Finding, ...]:
        return (self.lead, *self.others)

    def shown(self, context: Context) -> Group:
        return Group(context.shown(self.lead), tuple(map(context.shown, self.others)))

    @property
    def also(self) -> str:
        """What to call the others."""
        levels = {finding.level for finding in self.findings}
        where = f" at {self.lead.level}" if len(levels) == 1 and self.lead.level else ""
        return f"{counted(len(self.others), f'more {self.lead.severity}')} of this rule{where}"


def group_findings(findings: Iterable[Finding]) -> list[Group]:
    """Errors first, and otherwise in the order given."""
    groups = [Group(finding) for finding in sorted(findings, key=lambda finding: finding.severity != "error")]
    groups = _fold(groups, lambda lead: (lead.rule, lead.severity, lead.level), MANY_AT_ONE_LEVEL)
    return _fold(groups, lambda lead: (lead.rule, lead.severity), MANY_LEVELS)


def _fold(groups: list[Group], key: Callable[[Finding], Hashable], many: int) -> list[Group]:
    alike: dict[Hashable, list[Group]] = {}
    for group in groups:
        alike.setdefault(key(group.lead), []).append(group)
    folded = []
    for group in groups:
        members = alike[key(group.lead)]
        if len(members) < many:
            folded.append(group)
        elif group is members[0]:
            lead, *others = sorted((finding for each in members for finding in each.findings), key=_harm, reverse=True)
            folded.append(Group(lead, tuple(others)))
    return folded


def _harm(finding: Finding) -> tuple[int, int]:
    return finding.hidden_count, len(finding.hidden)
