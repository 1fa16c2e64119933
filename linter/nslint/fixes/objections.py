"""What a search of the simulated repository has against some fixes, and which of them each objection is due to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from nslint.fixes.affected_names import Affected, judging_rules
from nslint.fixes.checked_repository import CheckedRepository
from nslint.fixes.tasks import Objection, ObjectionKind, Task
from nslint.model.faults import Fault
from nslint.model.findings import Finding
from nslint.model.names import lineage
from nslint.model.wording import listed
from nslint.rule import Repair


class _LostModule(NamedTuple):
    is_hidden: bool  # otherwise only the package's `__init__.py` does not run
    module: str
    distribution: str
    is_uniform: bool  # it takes no mix of editable and wheel installs


class _Suspects(NamedTuple):
    """The tasks at a level and in a distribution. None stands for any."""

    level: str | None
    distribution: str | None


class Critic:
    def __init__(self, before: CheckedRepository) -> None:
        self._before = before
        self._shown = before.evidence.shown

    def useless(self, tasks: Iterable[Task], after: CheckedRepository) -> dict[Task, Objection]:
        """The tasks whose finding would still be there."""
        remaining = {
            (path, finding.rule): finding
            for finding in after.findings
            for path in (finding.path, *(instance.path for instance in finding.instances))
        }
        objections = {}
        for task in tasks:
            if faults := _own_faults(task, after):
                reason = _still_lost(task, faults, after)
            else:
                rules = judging_rules(task, self._before)
                reason = _still_reported(remaining.get((task.path, rule)) for rule in rules)
            if reason:
                objections[task] = Objection(ObjectionKind.USELESS, reason)
        return objections

    def harm(self, after: CheckedRepository, affected: Affected) -> Iterator[Objection]:
        for fault in after.evidence.faults:
            yield from self._new_losses(fault)
            yield from self._new_blame(fault)
        for finding in after.findings:
            if (
                affected.includes(finding.level)
                and not after.evidence.faults_in(finding.path)
                and self._is_new_error(finding)
            ):
                reason = f"{self._shown(finding.path)} would get a new error: {finding.message}"
                yield Objection(ObjectionKind.HARMFUL, reason, finding.level, (finding.distribution,))

    def _new_losses(self, fault: Fault) -> Iterator[Objection]:
        for loss in _losses_of(fault):
            # A hidden package takes along all that is below it.
            as_bad = (loss, *(loss._replace(is_hidden=True, module=name) for name in lineage(loss.module)))
            if self._losses.isdisjoint(as_bad):
                harm = f"{loss.module} would not import"
                if not loss.is_hidden:
                    harm = f"the __init__.py of {loss.module} in {self._shown(loss.distribution)} would not run"
                parties = (fault.distribution, loss.distribution)
                yield Objection(ObjectionKind.HARMFUL, f"{harm} under some installs", loss.module, parties)

    def _new_blame(self, fault: Fault) -> Iterator[Objection]:
        earlier, claim = self._before.evidence.faults_in(fault.path), fault.claims[0]
        parties = (fault.distribution, claim.distribution)
        if not earlier or (fault.is_error and not any(known.is_error for known in earlier)):
            kind = ObjectionKind.HARMFUL if fault.is_error else ObjectionKind.MOVES_WARNING
            reason = f"{claim.module} would be lost through {self._shown(fault.path)} instead"
            yield Objection(kind, reason, claim.module, parties)
        elif all(known.masked_by for known in earlier) and not fault.masked_by:
            reason = f"{self._shown(fault.path)} would break the install of everything editable, which works now"
            yield Objection(ObjectionKind.HARMFUL, reason, claim.module, parties)

    def _is_new_error(self, finding: Finding) -> bool:
        severities = self._severities.get((finding.path, finding.level), ())
        if self._before.rules[finding.rule].gives_way and severities:
            return False  # it was there, behind another rule's finding
        return finding.severity == "error" and "error" not in severities

    @cached_property
    def _losses(self) -> set[_LostModule]:
        """The losses before any fix. One that needs no mix of installs also stands for one that does."""
        losses = {loss for fault in self._before.evidence.faults for loss in _losses_of(fault)}
        return losses | {loss._replace(is_uniform=False) for loss in losses}

    @cached_property
    def _severities(self) -> dict[tuple[str, str], set[str]]:
        """The severities of the findings before any fix, by file and level."""
        severities: dict[tuple[str, str], set[str]] = {}
        for finding in self._before.findings:
            severities.setdefault((finding.path, finding.level), set()).add(finding.severity)
        return severities


def blame(tasks: Sequence[Task], objections: Iterable[Objection]) -> dict[Task, Objection]:
    """Hold each objection against the fewest tasks: by level and distribution, by level, by distribution, or all."""
    suspects: dict[_Suspects, list[Task]] = {}
    for task in tasks:
        for level in (task.level, None):
            for distribution in (task.distribution, None):
                suspects.setdefault(_Suspects(level, distribution), []).append(task)
    accused: dict[tuple[_Suspects, ObjectionKind], Objection] = {}
    for objection in objections:
        levels = (*reversed(lineage(objection.name)), None)
        candidates = (_Suspects(level, folder) for level in levels for folder in (*objection.distributions, None))
        narrowest = next(group for group in candidates if group in suspects)
        accused.setdefault((narrowest, objection.kind), objection)
    # Trading an error for a warning about the same modules is a gain.
    return {
        task: objection
        for (group, kind), objection in accused.items()
        for task in suspects[group]
        if kind is not ObjectionKind.MOVES_WARNING or task.finding.severity == "warning"
    }


def _own_faults(task: Task, after: CheckedRepository) -> list[Fault]:
    """Return the faults that remain in a task's file. A project file can have others, which do not count."""
    if task.repair is Repair.SHIP_PACKAGES:
        return []
    is_init = task.path.endswith("__init__.py")
    return [fault for fault in after.evidence.faults_in(task.path) if is_init or fault.level == task.level]


def _still_lost(task: Task, faults: Sequence[Fault], after: CheckedRepository) -> str | None:
    if hidden := sorted({claim.module for fault in faults for claim in fault.hidden}):
        return f"{listed(hidden, 2)} would still be hidden under some installs"
    # Once every module imports, a `__version__` that was lost anyway is a finding of its own.
    if any(fault.is_error for fault in faults) or not task.finding.hidden:
        return f"{after.evidence.shown(faults[0].claims[0].source)} would still not run under some installs"
    return None


def _still_reported(findings: Iterable[Finding | None]) -> str | None:
    return next((f"nslint would then report that {finding.message}" for finding in findings if finding), None)


def _losses_of(fault: Fault) -> Iterator[_LostModule]:
    for is_hidden, claims in (True, fault.hidden), (False, fault.skipped):
        for claim in claims:
            yield _LostModule(is_hidden, claim.module, claim.distribution, claim.uniform)
