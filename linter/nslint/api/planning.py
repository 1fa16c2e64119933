"""Search for fixes, with the rules as the judge of each simulated repository."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import nslint_rules
from nslint.api.examining import Examination, examine
from nslint.fixes.edits import Editor
from nslint.fixes.planner import Plan, plan_fixes
from nslint.fixes.remedies import remedied
from nslint.fixes.simulation import Guard, Simulator
from nslint.fixes.stand_ins import stand_in
from nslint.fixes.state import Focus, State
from nslint.model.findings import Finding, Report
from nslint.repository import Repository


def plan_for(
    examination: Examination, shown: Sequence[Finding], editor: Editor = stand_in, guard: Guard = lambda path: None
) -> Plan:
    state = _state_of(examination)

    def recheck(repository: Repository, focus: Focus) -> State:
        settings = state.settings._replace(rules=frozenset(focus.rules))
        return _state_of(examine(repository, settings, state.evidence, focus.names))

    return plan_fixes(state, shown, Simulator(state, editor, guard), recheck)


def with_remedies(report: Report, plan: Plan) -> Report:
    return replace(report, findings=remedied(plan))


def _state_of(examination: Examination) -> State:
    report, evidence = examination
    return State(
        evidence.repository,
        evidence.settings,
        evidence,
        {fault.path: fault for fault in evidence.faults},
        evidence.namespaces,
        report.findings,
        nslint_rules.RULES,
    )
