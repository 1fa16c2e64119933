"""Take out of a report what a baseline, or an earlier commit, already has.

Each instance and each victim of a finding is judged alone, and so is each import and entry point that it breaks. So
mending one part of a finding never makes the rest look new, and a new part never hides behind the known ones.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from nslint.gate.baseline_facts import (
    Baseline,
    BaselineCulprit,
    BaselineEntry,
    BaselineVictim,
    Harm,
    baseline_of,
    claims_of,
    has_victims,
    instances_of,
    is_worse,
    narrowed_to,
    worst_by,
)
from nslint.gate.entries import KnownEntries
from nslint.gate.known_failures import KnownFailures, described
from nslint.model.failures import Breakage
from nslint.model.findings import Claim, Finding, Instance, Report, Severity
from nslint.model.names import lineage
from nslint.model.viewpoint import AT_ROOT, Viewpoint
from nslint.model.wording import counted, listed

_NAMED = 5  # how many victims, instances or stale entries a note names


def subtract(
    report: Report, baseline: Baseline, name: str, whole: Report | None = None, viewpoint: Viewpoint = AT_ROOT
) -> Report:
    """What is new or worse in the report. Notes call the baseline `name`.

    Where findings have been left out of the report already, `whole` has them all, so that none passes for mended.
    """
    comparison = _Comparison(baseline, baseline_of(whole or report), name, viewpoint)
    findings = tuple(filter(None, map(comparison.new_part, report.findings)))
    count = len(report.findings) - len(findings)
    notes = [f"Not shown: {counted(count, 'finding')} that {name} already has."] if count else []
    report = report.leaving_out(count, f"that {name} already has")
    return replace(report, findings=findings, notes=(*report.notes, *notes))


def stale_notes(report: Report, baseline: Baseline, name: str, viewpoint: Viewpoint) -> list[str]:
    stale = _stale(baseline, baseline_of(report), viewpoint)
    return [f"{name} has stale entries, which --update-baseline removes: {listed(stale, _NAMED)}."] if stale else []


class _Losses:
    def __init__(self, victims: Iterable[BaselineVictim]) -> None:
        self._keys = {(victim.harm, victim.module, victim.distribution) for victim in victims}

    def cover(self, harm: Harm, module: str, distribution: str) -> bool:
        """Whether this loss is among them, or a worse one: a hidden package takes along all that is below it."""
        if (harm, module, distribution) in self._keys:
            return True
        return any(("hidden", name, distribution) in self._keys for name in lineage(module))


class _Comparison:
    def __init__(self, before: Baseline, now: Baseline, name: str, viewpoint: Viewpoint) -> None:
        self._name = name
        self._shown = viewpoint.path
        self._entries = KnownEntries(before, now)
        self._failures = KnownFailures(before.failing)
        self._losses = _Losses(before.victims)
        self._masked = {file.path for file in before.masked}
        # A file that is reported for its style may gain victims, and a culprit may lose them.
        recorded: list[BaselineCulprit | BaselineEntry] = [*before.culprits, *before.entries]
        self._by_place = worst_by(((fact.level, fact.path), fact.severity) for fact in recorded)
        self._by_path = worst_by((culprit.path, culprit.severity) for culprit in before.culprits)
        remaining = {culprit.path for culprit in now.culprits}
        mended = [culprit for culprit in before.culprits if culprit.path not in remaining]
        self._former_culprits = worst_by(((culprit.level, culprit.path), culprit.severity) for culprit in mended)
        self._mended_levels = {culprit.level for culprit in mended}

    def new_part(self, finding: Finding) -> Finding | None:
        if has_victims(finding):
            return self._of_culprit(finding)
        return self._of_breakages(finding) if finding.breaks else self._of_entries(finding)

    def _of_breakages(self, finding: Finding) -> Finding | None:
        recorded = {breakage: self._earlier_severity(finding, breakage) for breakage in finding.breaks}
        new = [breakage for breakage, severity in recorded.items() if severity is None]
        if len(new) == len(recorded):
            return finding
        if new:
            labels = listed(list(dict.fromkeys(map(described, new))), _NAMED)
            return _noted(finding, f"Part of this is in {self._name}. What fails only now: {labels}.")
        if finding.severity == "error" and "error" not in recorded.values():
            return _noted(finding, f"In {self._name} this is only a warning.")
        return None

    def _earlier_severity(self, finding: Finding, breakage: Breakage) -> Severity | None:
        """Return the severity with which a breakage was recorded, or None if it is new.

        Where a wheel did not build or was empty, no list of its failing modules was made: they all failed.
        """
        folders = (finding.distribution, breakage.distribution)
        if any(self._entries.had_mended(folder, "does-not-build") for folder in folders):
            return "error"
        if breakage.kind != "entry-point" and self._entries.had_mended(breakage.distribution, "empty-wheel"):
            return "error"
        return self._failures.severity_of(breakage)

    def _of_culprit(self, finding: Finding) -> Finding | None:
        recorded = {instance: self._recorded_severity(finding, instance) for instance in instances_of(finding)}
        if new := [instance for instance, severity in recorded.items() if severity is None]:
            return self._narrowed(finding, new)
        was_only_a_warning = all(is_worse(finding.severity, severity) for severity in filter(None, recorded.values()))
        # Where a culprit is mended, the next in line takes over its errors. That must not hold up the improvement.
        if was_only_a_warning and not self._follows_a_mended_culprit(finding.level):
            return _noted(finding, f"In {self._name} this is only a warning.")
        # A victim stands under one of its culprits only, and moves on when that one is mended.
        claims = [claim for harm, claim in claims_of(finding) if not self._is_known_loss(harm, claim)]
        return self._with_first(finding, claims) if claims else None

    def _is_known_loss(self, harm: Harm, claim: Claim) -> bool:
        if self._losses.cover(harm, claim.module, claim.distribution):
            return True
        # Of rival `__init__.py` files only one runs. Which is shown as skipped changes as they go.
        return harm == "skipped" and claim.source in self._by_path and self._follows_a_mended_culprit(claim.module)

    def _recorded_severity(self, finding: Finding, instance: Instance) -> Severity | None:
        if severity := self._by_place.get((instance.name, instance.path)) or self._by_path.get(instance.path):
            return severity
        is_uncovered = instance.path in self._masked and self._follows_a_mended_culprit(instance.name)
        return finding.severity if is_uncovered else None

    def _follows_a_mended_culprit(self, level: str) -> bool:
        return not self._mended_levels.isdisjoint(lineage(level))

    def _of_entries(self, finding: Finding) -> Finding | None:
        new = [instance for instance in instances_of(finding) if not self._is_known_entry(finding, instance)]
        if not new:
            return None
        if count := self._entries.count(finding, new[0]):
            return _noted(finding, f"Of the findings like this one in this file, {self._name} has only {count}.")
        return self._narrowed(finding, new)

    def _is_known_entry(self, finding: Finding, instance: Instance) -> bool:
        former = self._former_culprits.get((instance.name, instance.path))
        if former and not is_worse(finding.severity, former):
            return True
        return self._entries.cover(finding, instance)

    def _narrowed(self, finding: Finding, new: Sequence[Instance]) -> Finding:
        """Narrow a group that is partly known to its new instances."""
        if len(new) >= len(finding.instances):
            return finding
        places = ((instance.name, self._shown(instance.path)) for instance in new)
        labels = dict.fromkeys(f"{name} in {path}" if name else path for name, path in places)
        return _noted(narrowed_to(finding, new), f"Not in {self._name}: {listed(list(labels), _NAMED)}.")

    def _with_first(self, finding: Finding, new: Sequence[Claim]) -> Finding:
        """Put a finding's new victims first, so that its command reproduces what is new."""
        first = set(map(id, new))
        modules = listed([claim.module for claim in new], _NAMED)
        return replace(
            _noted(finding, f"This file is in {self._name}, but not its effect on {modules}."),
            hidden=tuple(sorted(finding.hidden, key=lambda claim: id(claim) not in first)),
            skipped=tuple(sorted(finding.skipped, key=lambda claim: id(claim) not in first)),
        )


def _stale(baseline: Baseline, now: Baseline, viewpoint: Viewpoint) -> list[str]:
    """Name the culprits, entries, victims and failures of a baseline that today's findings no longer have."""
    places = {(entry.level, entry.path) for entry in now.entries}
    mended_files = {culprit.path for culprit in baseline.culprits if (culprit.level, culprit.path) not in places}
    mended_files -= {culprit.path for culprit in now.culprits}
    stale = [viewpoint.path(path) for path in sorted(mended_files)]

    gone_entries = _without_severity(baseline.entries) - _without_severity(now.entries)
    stale += (f"{viewpoint.path(path)} ({rule})" for path, rule, _ in sorted(gone_entries.elements()))

    losses = _Losses(now.victims)
    stale += sorted({module for _, harm, module, folder in baseline.victims if not losses.cover(harm, module, folder)})

    failures = KnownFailures(now.failing)
    stale += sorted({described(breakage) for breakage, _ in baseline.failing if not failures.severity_of(breakage)})
    return stale


def _without_severity(entries: Iterable[BaselineEntry]) -> Counter[tuple[str, str, str]]:
    return Counter((entry.path, entry.rule, entry.level) for entry in entries)


def _noted(finding: Finding, note: str) -> Finding:
    return replace(finding, notes=(note, *finding.notes))
