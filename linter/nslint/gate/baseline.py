"""What a repository is already known to have, and what a report adds to it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from nslint.gate.narrow import UNUSED_IGNORE
from nslint.model.findings import Claim, Finding, Report, Severity
from nslint.model.names import lineage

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
    """An unused ignore is left out: the remedy is to delete it, not to record it."""
    findings = [finding for finding in report.findings if finding.rule != UNUSED_IGNORE]
    return Baseline(
        frozenset(Culprit(each.level, each.path, each.severity) for each in findings if _has_victims(each)),
        frozenset(
            Victim(each.level, harm, claim.module, claim.distribution)
            for each in findings
            for harm, claim in _claims(each)
        ),
        tuple(sorted(_other(each) for each in findings if not _has_victims(each))),
    )


def subtract(report: Report, baseline: Baseline, name: str, *, report_stale: bool = True) -> Report:
    """What is new or worse in the report. Notes call the baseline `name`."""
    now = baseline_of(report)
    known = _Known(baseline, now)
    findings = tuple(news for finding in report.findings if (news := known.news(finding, name)))
    count = len(report.findings) - len(findings)
    notes = [f"Not shown: {count} finding{'s' * (count != 1)} that {name} already has."] if count else []
    if report_stale and (stale := _stale(baseline, now)):
        entries = "1 stale entry" if len(stale) == 1 else f"{len(stale)} stale entries"
        notes.append(f"{name} has {entries}, no longer found: {_some(stale)}. Remove with --update-baseline.")
    return replace(report, findings=findings, notes=(*report.notes, *notes))


class _Known:
    def __init__(self, baseline: Baseline, now: Baseline) -> None:
        self._severities = {culprit.path: culprit.severity for culprit in baseline.culprits}
        self._victims = _losses(baseline)
        self._before = Counter(baseline.others)
        self._now = Counter(now.others)
        # A culprit that has lost its victims may still be reported, for its style. That is no news.
        culprits = {culprit.path for culprit in now.culprits}
        self._former = {
            (each.level, each.path): each.severity for each in baseline.culprits if each.path not in culprits
        }

    def news(self, finding: Finding, name: str) -> Finding | None:
        if not _has_victims(finding):
            return self._other_news(finding, name)
        if finding.path not in self._severities:
            return finding
        if _is_worse(finding.severity, self._severities[finding.path]):
            return _noted(finding, f"In {name} this is only a warning.")
        # A victim stands under one of its culprits only, and moves on when that one is fixed.
        new = [claim for harm, claim in _claims(finding) if not _is_lost(harm, claim, self._victims)]
        if not new:
            return None
        first = set(map(id, new))  # so that the finding reproduces what is new
        return replace(
            _noted(finding, f"This file is in {name}, but not its effect on {_some(each.module for each in new)}."),
            hidden=tuple(sorted(finding.hidden, key=lambda claim: id(claim) not in first)),
            skipped=tuple(sorted(finding.skipped, key=lambda claim: id(claim) not in first)),
        )

    def _other_news(self, finding: Finding, name: str) -> Finding | None:
        if finding.rule == UNUSED_IGNORE:
            return finding
        former = self._former.get((finding.level, finding.path))
        if former and not _is_worse(finding.severity, former):
            return None
        error, warning = (_other(finding)._replace(severity=each) for each in ("error", "warning"))
        spare_errors = self._before[error] - self._now[error]
        spare_warnings = self._before[warning] - self._now[warning] + max(spare_errors, 0)
        if (spare_errors if finding.severity == "error" else spare_warnings) >= 0:
            return None
        if count := self._before[_other(finding)]:
            return _noted(finding, f"Of the findings like this one in this file, {name} has only {count}.")
        return finding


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


def _other(finding: Finding) -> Other:
    return Other(finding.path, finding.rule, finding.level, finding.severity)


def _is_worse(severity: Severity, before: Severity) -> bool:
    return severity == "error" and before == "warning"


def _noted(finding: Finding, note: str) -> Finding:
    return replace(finding, notes=(note, *finding.notes))


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    more = len(listed) - _NAMED
    return ", ".join(listed[:_NAMED]) + (f" and {more} more" if more > 0 else "")
