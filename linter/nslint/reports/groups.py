"""Fold repeats of one problem into a group, for every format that people read."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from nslint.model.findings import Finding
from nslint.model.wording import counted
from nslint.reports.context import Context

MANY_OF_ONE_CAUSE = 3
MANY_OF_ONE_RULE = 5

_PATH_OR_NUMBER = re.compile(r"\S*/\S*|\d[\d,]*")


class Group(NamedTuple):
    """Findings of one rule and severity. The most harmful speaks for the others."""

    lead: Finding
    others: tuple[Finding, ...] = ()
    causes: int = 1  # how many separate problems they are

    @property
    def findings(self) -> tuple[Finding, ...]:
        return (self.lead, *self.others)

    def shown(self, context: Context) -> Group:
        return Group(context.shown(self.lead), tuple(map(context.shown, self.others)), self.causes)

    @property
    def also(self) -> str:
        """What to call the others."""
        if self.causes > 1:
            return f"{counted(len(self.others), f'more {self.lead.severity}')} of this rule"
        is_one_each = len({finding.distribution for finding in self.findings}) == len(self.findings)
        return f"the same problem in {counted(len(self.others), 'more distribution' if is_one_each else 'more place')}"


def group_findings(findings: Iterable[Finding]) -> list[Group]:
    """Group findings: errors first, then the most harmful, and otherwise in the order given."""
    groups = [Group(finding) for finding in findings]
    groups = [_merged(alike, causes=1) for alike in _batches(groups, _cause, MANY_OF_ONE_CAUSE)]
    batches = _batches(groups, lambda lead: (lead.rule, lead.severity), MANY_OF_ONE_RULE)
    groups = [_merged(alike, causes=len(alike)) for alike in batches]
    return sorted(groups, key=lambda group: _harm(*group.findings), reverse=True)


def _cause(finding: Finding) -> Hashable:
    """Return what findings of one cause share: their import name, or else their message less paths and numbers.

    Of the files that hide modules, those that `--fix` mends are another problem than those that it leaves.
    """
    subject = finding.level or _PATH_OR_NUMBER.sub("", finding.message)
    return finding.rule, finding.severity, subject, finding.fixable and finding.hidden_count > 0


def _batches(groups: list[Group], key: Callable[[Finding], Hashable], many: int) -> list[list[Group]]:
    """Where `many` groups have one key they form a batch, in the place of the first. Any other stands alone."""
    keys = [key(group.lead) for group in groups]
    alike: dict[Hashable, list[Group]] = {}
    for group, group_key in zip(groups, keys, strict=True):
        alike.setdefault(group_key, []).append(group)
    batches = []
    for group, group_key in zip(groups, keys, strict=True):
        if len(alike[group_key]) < many:
            batches.append([group])
        elif group is alike[group_key][0]:
            batches.append(alike[group_key])
    return batches


def _merged(groups: list[Group], causes: int) -> Group:
    lead, *others = sorted((finding for group in groups for finding in group.findings), key=_harm, reverse=True)
    return Group(lead, tuple(others), causes)


class _HarmMeasures(NamedTuple):
    """The measures of harm, the weightiest first."""

    is_error: bool
    distributions: int  # that suffer
    breaks_declared_environment: bool
    hidden_modules: int
    listed_modules: int


def _harm(*findings: Finding) -> _HarmMeasures:
    suffering = {folder for finding in findings for folder in _suffering(finding)}
    # A victim that stands under another finding is known only by the count, and is taken for one distribution.
    widest = max(len(_suffering(finding)) + max(finding.hidden_count - len(finding.hidden), 0) for finding in findings)
    return _HarmMeasures(
        is_error=findings[0].severity == "error",
        distributions=max(len(suffering), widest),
        breaks_declared_environment=any(finding.environments for finding in findings),
        hidden_modules=max(finding.hidden_count for finding in findings),
        listed_modules=max(len(finding.hidden) for finding in findings),
    )


def _suffering(finding: Finding) -> set[str]:
    """The folders of a finding's victims; where it has none, of those that have the fault or run into it."""
    if finding.hidden_count or finding.hidden or finding.skipped:
        return {claim.distribution for claim in (*finding.hidden, *finding.skipped)}
    owners = {finding.distribution, *(instance.distribution for instance in finding.instances)}
    return owners | {broken.distribution for broken in finding.breaks}
