"""Choose a fix for each finding, such that the simulation confirms all of them together.

The findings of one depth are tried at once, whatever their number, and each objection is traced to the fixes that it
may be due to. Those give way to their next proposal. So the number of simulations does not grow with the repository.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from nslint.fixes.edits import Fix
from nslint.fixes.focus import focus_on
from nslint.fixes.objections import Critic, Objection
from nslint.fixes.proposals import Proposals
from nslint.fixes.simulation import Outcome, Simulator
from nslint.fixes.state import Recheck, State
from nslint.model.errors import FileError
from nslint.model.findings import Finding
from nslint.model.names import lineage
from nslint.model.wording import listed
from nslint.rule import Repair

_MAX_ROUNDS = 16  # of one depth; past them, its findings are left to a person


class Case:
    """One finding, and how the search for its fix stands."""

    def __init__(self, finding: Finding, proposals: Iterator[Fix]) -> None:
        self.finding = finding
        self.proposals = proposals
        self.fix: Fix = ()  # the one being tried; in the end, the confirmed one, if any
        self.refuted: list[tuple[Fix, Objection]] = []


class Plan(NamedTuple):
    state: State  # before any fix
    cases: Sequence[Case]  # in the order of the findings
    outcome: Outcome | None  # of all confirmed fixes


def plan_fixes(state: State, shown: Sequence[Finding], simulator: Simulator, recheck: Recheck) -> Plan:
    proposals = Proposals(state, shown)
    cases = [Case(finding, proposals(finding)) for finding in shown]
    planner = _Planner(state, simulator, recheck)
    for case in cases:
        planner.advance(case)
    turn = partial(_turn, state)
    hopeful = sorted((case for case in cases if case.fix), key=turn)
    waves = [list(wave) for _, wave in groupby(hopeful, turn)]
    # Most often all first proposals work, and one simulation shows it.
    if len(waves) < 2 or planner.attempt(hopeful):
        for wave in waves:
            planner.settle(wave)
    return Plan(state, cases, planner.outcome)


def _turn(state: State, case: Case) -> tuple[int, int]:
    """Outer levels first, as they decide what reaches the inner ones. Wheels gain modules only after that."""
    repair = state.repair(case.finding)
    return (
        (2, 0)
        if repair is Repair.SHIP_PACKAGES
        else (1, 0)
        if repair is Repair.ADD_INIT
        else (0, case.finding.level.count("."))
    )


class _Planner:
    def __init__(self, state: State, simulator: Simulator, recheck: Recheck) -> None:
        self._state = state
        self._simulator = simulator
        self._recheck = recheck
        self._critic = Critic(state)
        self._confirmed: list[Case] = []
        self._tolerated: set[Objection] = set()
        self.outcome: Outcome | None = None

    def attempt(self, cases: Sequence[Case]) -> dict[Case, Objection]:
        """Confirm these fixes on top of the earlier ones, or else return what speaks against some of them."""
        outcome = self._simulator.after({edit: None for case in (*self._confirmed, *cases) for edit in case.fix})
        refuted = self._refuted_by_wheels(cases, outcome) or self._refuted_by_imports(cases, outcome)
        if not refuted:
            self._confirmed += cases
            self.outcome = outcome
        return refuted

    def settle(self, cases: list[Case]) -> None:
        for _ in range(_MAX_ROUNDS):
            if not cases or not (refuted := self.attempt(cases)):
                return
            for case, objection in refuted.items():
                case.refuted.append((case.fix, objection))
                self.advance(case)
            cases = [case for case in cases if case.fix]
        for case in cases:
            case.fix = ()

    def advance(self, case: Case) -> None:
        """On to the next proposal whose edits can be made."""
        for fix in case.proposals:
            try:
                for edit in fix:
                    self._simulator.changes(edit)
            except FileError as error:
                case.refuted.append((fix, Objection("file", f"{error.path}: {error.reason}")))
            else:
                case.fix = fix
                return
        case.fix = ()

    def _refuted_by_wheels(self, cases: Sequence[Case], outcome: Outcome) -> dict[Case, Objection]:
        by_entry = {
            entry: objection
            for objection in self._critic.of_wheels(outcome)
            for entry in outcome.touched[objection.distributions[0]].values()
        }
        return {
            case: by_entry[entry]
            for case in cases
            for edit in case.fix
            for entry in self._simulator.changes(edit)
            if entry in by_entry
        }

    def _refuted_by_imports(self, cases: Sequence[Case], outcome: Outcome) -> dict[Case, Objection]:
        focus = focus_on([case.finding for case in cases], self._state, outcome)
        after = self._recheck(outcome.repository, focus)
        useless = dict(_useless(cases, after))
        objections = [each for each in self._critic.of_imports(after, focus) if each not in self._tolerated]
        # The harm at a level may be owed to a useless fix there, so the others get another try without it.
        retried = {case.finding.level for case in useless}
        harmful = {case: why for case, why in _blame(cases, objections).items() if case.finding.level not in retried}
        if not useless and not harmful:
            self._tolerated.update(objections)
        return useless | harmful


def _useless(cases: Iterable[Case], after: State) -> Iterator[tuple[Case, Objection]]:
    remaining = {(each.path, each.rule): each for each in after.findings}
    for case in cases:
        path, rule = case.finding.path, case.finding.rule
        repair = after.repair(case.finding)
        rules = (rule,) if repair in (Repair.SHIP_PACKAGES, Repair.ADD_INIT) else (rule, *after.style_rules)
        fault = after.faults.get(path) if repair is not Repair.SHIP_PACKAGES else None
        if fault and fault.hidden:
            lost = listed(sorted({claim.module for claim in fault.hidden}), 2)
            yield case, Objection("useless", f"{lost} would still be hidden under some installs")
        elif fault:
            # Once every module imports, a `__version__` that was lost anyway is a finding of its own.
            if fault.is_error or not case.finding.hidden:
                yield case, Objection("useless", f"{fault.claims[0].source} would still not run under some installs")
        elif finding := next(filter(None, (remaining.get((path, each)) for each in rules)), None):
            yield case, Objection("useless", f"nslint would then report that {finding.message}")


def _blame(cases: Sequence[Case], objections: Iterable[Objection]) -> dict[Case, Objection]:
    """The narrowest circle of suspects: by level and distribution, by level, by distribution, or else all."""
    circles: dict[tuple[str | None, str | None], list[Case]] = {}
    for case in cases:
        for level in (case.finding.level, None):
            for distribution in (case.finding.distribution, None):
                circles.setdefault((level, distribution), []).append(case)
    accused: dict[tuple[tuple[str | None, str | None], bool], Objection] = {}
    for objection in objections:
        levels, parties = lineage(objection.name)[::-1], objection.distributions
        keys = [(level, party) for level in (*levels, None) for party in (*parties, None)]
        accused.setdefault((next(filter(circles.__contains__, keys)), objection.kind == "moved"), objection)
    # Trading an error for a warning about the same modules is a gain.
    return {
        case: objection
        for (key, is_moved), objection in accused.items()
        for case in circles[key]
        if not is_moved or case.finding.severity == "warning"
    }
