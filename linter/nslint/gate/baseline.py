"""What a repository is already known to have, and what a report adds to it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from nslint.model.findings import Claim, Finding, Report, Severity
from nslint.model.names import lineage
from nslint.model.wording import counted, listed

Harm = Literal["hidden", "skipped"]

_NAMED = 5  # how many victims or stale entries a note names


class Culprit(NamedTuple):
    """A file that hides or skips modules. It has no rule: which one speaks for a file may change."""

    level: str
    path: str
    severity: Severity


class Victim(NamedTuple):
    level: str
    harm: Harm
    module: str
    distribution: str


class Other(NamedTuple):
    """A finding without victims. Lines and messages change, so several alike are only counted."""

    path: str
    rule: str
    level: str
    severity: Severity


class Baseline(NamedTuple):
    culprits: frozenset[Culprit] = frozenset()
    victims: frozenset[Victim] = frozenset()
    others: tuple[Other, ...] = ()


def baseline_of(report: Report) -> Baseline:
    findings = report.findings
    return Baseline(
        frozenset(Culprit(each.level, each.path, each.severity) for each in findings if _has_victims(each)),
        frozenset(
            Victim(each.level, harm, claim.module, claim.distribution)
            for each in findings
            for harm, claim in _claims(each)
        ),
        tuple(sorted(other for each in findings if not _has_victims(each) for other in _others(each))),
    )


def subtract(report: Report, baseline: Baseline, name: str, *, report_stale: bool = True) -> Report:
    """What is new or worse in the report. Notes call the baseline `name`."""
    now = baseline_of(report)
    known = _Known(baseline, now)
    findings = tuple(news for finding in report.findings if (news := known.news(finding, name)))
    count = len(report.findings) - len(findings)
    notes = [f"Not shown: {counted(count, 'finding')} that {name} already has."] if count else []
    if report_stale and (stale := _stale(baseline, now)):
        notes.append(f"{name} has stale entries, which --update-baseline removes: {listed(stale, _NAMED)}.")
    return replace(report, findings=findings, notes=(*report.notes, *notes))


class _Known:
    def __init__(self, baseline: Baseline, now: Baseline) -> None:
        self._culprits = {culprit.path: culprit.severity for culprit in baseline.culprits}
        self._victims = _losses(baseline)
        self._before = Counter(baseline.others)
        self._now = Counter(now.others)
        # A file that is reported for its style may gain victims, and a culprit may lose them.
        self._victimless = {(each.level, each.path): each.severity for each in baseline.others}
        culprits = {culprit.path for culprit in now.culprits}
        self._former = {
            (each.level, each.path): each.severity for each in baseline.culprits if each.path not in culprits
        }
        self._mended = {level for level, _ in self._former}

    def news(self, finding: Finding, name: str) -> Finding | None:
        if not _has_victims(finding):
            return self._other_news(finding, name)
        severity = self._culprits.get(finding.path) or self._victimless.get((finding.level, finding.path))
        if severity is None:
            return finding
        # Where a culprit is fixed, the next in line takes over its errors. That must not hold up the fix.
        if _is_worse(finding.severity, severity) and self._mended.isdisjoint(lineage(finding.level)):
            return _noted(finding, f"In {name} this is only a warning.")
        # A victim stands under one of its culprits only, and moves on when that one is fixed.
        new = [claim for harm, claim in _claims(finding) if not _is_lost(harm, claim, self._victims)]
        if not new:
            return None
        first = set(map(id, new))  # so that the finding reproduces what is new
        return replace(
            _noted(
                finding,
                f"This file is in {name}, but not its effect on {listed([each.module for each in new], _NAMED)}.",
            ),
            hidden=tuple(sorted(finding.hidden, key=lambda claim: id(claim) not in first)),
            skipped=tuple(sorted(finding.skipped, key=lambda claim: id(claim) not in first)),
        )

    def _other_news(self, finding: Finding, name: str) -> Finding | None:
        former = self._former.get((finding.level, finding.path))
        if former and not _is_worse(finding.severity, former):
            return None
        new = next(filter(self._is_surplus, _others(finding)), None)
        if new and (count := self._before[new]):
            return _noted(finding, f"Of the findings like this one in this file, {name} has only {count}.")
        return finding if new else None

    def _is_surplus(self, other: Other) -> bool:
        """A recorded error that is gone may have become a warning."""
        error = other._replace(severity="error")
        spare = max(self._before[error] - self._now[error], 0) if other != error else 0
        return self._now[other] > self._before[other] + spare


def _stale(baseline: Baseline, now: Baseline) -> list[str]:
    culprits = {culprit.path for culprit in now.culprits}
    places = {(other.level, other.path) for other in now.others}
    gone = [each for each in baseline.culprits if each.path not in culprits and (each.level, each.path) not in places]
    others = Counter(each[:3] for each in baseline.others) - Counter(each[:3] for each in now.others)
    losses = _losses(now)
    healed = {each.module for each in baseline.victims if not _is_lost(each.harm, each, losses)}
    return [
        *sorted(culprit.path for culprit in gone),
        *(f"{path} ({rule})" for path, rule, _ in sorted(others.elements())),
        *sorted(healed),
    ]


def _losses(baseline: Baseline) -> set[tuple[Harm, str, str]]:
    return {(victim.harm, victim.module, victim.distribution) for victim in baseline.victims}


def _is_lost(harm: Harm, victim: Claim | Victim, losses: set[tuple[Harm, str, str]]) -> bool:
    """Whether `losses` has this one, or a worse one: a hidden package takes along all that is below it."""
    return (harm, victim.module, victim.distribution) in losses or any(
        ("hidden", name, victim.distribution) in losses for name in lineage(victim.module)
    )


def _has_victims(finding: Finding) -> bool:
    return bool(finding.hidden or finding.skipped)


def _claims(finding: Finding) -> Iterator[tuple[Harm, Claim]]:
    yield from (("hidden", claim) for claim in finding.hidden)
    yield from (("skipped", claim) for claim in finding.skipped)


def _others(finding: Finding) -> list[Other]:
    return [
        Other(finding.path, finding.rule, level, finding.severity) for level in (finding.level, *finding.further_levels)
    ]


def _is_worse(severity: Severity, before: Severity) -> bool:
    return severity == "error" and before == "warning"


def _noted(finding: Finding, note: str) -> Finding:
    return replace(finding, notes=(note, *finding.notes))
