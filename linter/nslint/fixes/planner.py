"""Choose a fix for each finding, such that one search of the simulated repository confirms all of them together.

What concerns one distribution alone is settled first, with no search: whether the edit can be made, whether the
file's readers survive it, and whether the wheel stays whole. Then all fixes are tried at once, whatever their number.
Each objection is traced to the fixes that it may be due to, and those give way to their next proposal. So most
repositories take one search, and the number never grows with their size.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from nslint.fixes.affected_names import Affected, affected_by
from nslint.fixes.checked_repository import CheckedRepository
from nslint.fixes.disk import Checkout
from nslint.fixes.edits import Edit, EditAction
from nslint.fixes.objections import Critic, blame
from nslint.fixes.proposals import Proposals
from nslint.fixes.readers.dependence import Readers
from nslint.fixes.simulation import Guard, Simulation, Simulator
from nslint.fixes.tasks import Objection, ObjectionKind, Rejection, Task, tasks_for
from nslint.fixes.wheels import damaged_wheels
from nslint.model.errors import FileError
from nslint.model.findings import Finding
from nslint.model.names import lineage
from nslint.repository import Repository
from nslint.rule import Repair

MAX_SEARCHES = 12  # past them, the findings are left to a person

Recheck = Callable[[Repository, Affected], CheckedRepository]
_Objections = Mapping[Task, Objection]


class FixPlan(NamedTuple):
    before: CheckedRepository
    tasks: Sequence[Task]  # in the order of the findings
    simulation: Simulation | None  # of all confirmed fixes, if there are any


def plan_fixes(
    before: CheckedRepository,
    shown: Sequence[Finding],
    checkout: Checkout,
    guard: Guard,
    recheck: Recheck,
    *,
    is_for_writing: bool,
) -> FixPlan:
    tasks = [task for finding in shown for task in tasks_for(finding, before.repair_of(finding))]
    readers = Readers(before.evidence, checkout, is_for_writing=is_for_writing)
    proposals = Proposals(before, tasks, readers, checkout)
    for task in tasks:
        task.proposals = proposals.for_task(task)
    simulator = Simulator(
        before.evidence.repository, before.evidence.settings, checkout, guard, is_for_writing=is_for_writing
    )
    return FixPlan(before, tasks, _Planner(before, tasks, readers, simulator, recheck).run())


class _Planner:
    def __init__(
        self, before: CheckedRepository, tasks: Sequence[Task], readers: Readers, simulator: Simulator, recheck: Recheck
    ) -> None:
        self._before = before
        self._tasks = tasks
        self._readers = readers
        self._simulator = simulator
        self._recheck = recheck
        self._critic = Critic(before)

    def run(self) -> Simulation | None:
        for task in self._tasks:
            self._advance(task)
        for _ in range(MAX_SEARCHES):
            if (simulation := self._simulation_with_whole_wheels()) is None:
                return None
            affected = affected_by(self._hopeful(), self._before, simulation)
            after = self._recheck(simulation.repository, affected)
            if after.evidence.untried:
                break
            if not (objections := self._objections(after, affected)):
                return simulation
            self._reject(_outermost(objections))
        unconfirmed = Objection(ObjectionKind.UNCONFIRMED, "nslint reached its limit before it knew the effect")
        for task in self._hopeful():
            task.rejections.append(Rejection(task.fix, unconfirmed))
            task.fix = ()
        return None

    def _hopeful(self) -> list[Task]:
        return [task for task in self._tasks if task.fix]

    def _reject(self, objections: _Objections) -> None:
        for task, objection in objections.items():
            task.rejections.append(Rejection(task.fix, objection))
            self._advance(task)

    def _advance(self, task: Task) -> None:
        """Move a task on to its next proposal whose edits can be made."""
        for fix in task.proposals:
            objection = next(filter(None, (self._obstacle(edit, task) for edit in fix)), None)
            if objection is None:
                task.fix = fix
                return
            task.rejections.append(Rejection(fix, objection))
        task.fix = ()

    def _obstacle(self, edit: Edit, task: Task) -> Objection | None:
        def objection(kind: ObjectionKind, path: str, reason: str) -> Objection:
            return Objection(kind, reason if path == task.finding.path else f"{evidence.shown(path)}: {reason}")

        evidence = self._before.evidence
        try:
            self._simulator.entry(edit)
        except FileError as error:
            return objection(ObjectionKind.REFUSED, error.path, error.reason)
        if edit.action is EditAction.DELETE and evidence.code(edit.path).matters:
            return objection(
                ObjectionKind.REFUSED, edit.path, "the file holds code, which has to move into another module first"
            )
        if harm := self._readers.harm_from(edit, evidence.distributions[task.distribution]):
            return objection(ObjectionKind.NEEDED, edit.path, harm)
        return None

    def _simulation_with_whole_wheels(self) -> Simulation | None:
        """Simulate the fixes, and reject those that damage a wheel until none does.

        This ends soon: each pass uses up a proposal of some task, and a task has only a few.
        """
        while tasks := self._hopeful():
            simulation = self._simulator.simulate([edit for task in tasks for edit in task.fix])
            if objections := self._leaving_links_dangling(tasks, simulation):
                self._reject(objections)
                continue
            damage = dict(damaged_wheels(self._before.evidence, simulation))
            if not damage:
                return simulation
            self._reject(self._damaging(tasks, damage))
        return None

    def _leaving_links_dangling(self, tasks: Sequence[Task], simulation: Simulation) -> _Objections:
        shown = self._before.evidence.shown
        return {
            task: Objection(ObjectionKind.NEEDED, f"{shown(link)} is a link to {shown(edit.path)}")
            for task in tasks
            for edit in task.fix
            if (link := self._simulator.dangling_link(edit, simulation))
        }

    def _damaging(self, tasks: Sequence[Task], damage: Mapping[str, str]) -> _Objections:
        objections = {
            task: Objection(ObjectionKind.DAMAGES_WHEEL, damage[folder])
            for task in tasks
            for edit in task.fix
            for folder in sorted(self._simulator.distributions_seeing(edit) & damage.keys())
        }
        # Most damage is owed to a deletion, so a distribution's other fixes get another try without it.
        deleting = {task for task in objections if any(edit.action is EditAction.DELETE for edit in task.fix)}
        retried = {task.distribution for task in deleting}
        return {task: why for task, why in objections.items() if task in deleting or task.distribution not in retried}

    def _objections(self, after: CheckedRepository, affected: Affected) -> _Objections:
        tasks = self._hopeful()
        useless = self._critic.useless(tasks, after)
        harmful = blame(tasks, self._critic.harm(after, affected))
        # The harm at a level may be owed to a useless fix there, so the others get another try without it.
        retried = {task.level for task in useless}
        return useless | {task: why for task, why in harmful.items() if task.level not in retried}


def _outermost(objections: _Objections) -> _Objections:
    """Keep the objections at the outermost levels. Inner fixes get another try once those have changed."""
    unsettled = {task.level for task in objections if task.repair not in (Repair.SHIP_PACKAGES, Repair.ADD_INIT)}
    return {task: why for task, why in objections.items() if unsettled.isdisjoint(lineage(task.level)[:-1])}
