from __future__ import annotations

from collections.abc import Iterator

from nslint.evidence import Evidence
from nslint.model.faults import FaultKind
from nslint.model.findings import Finding
from nslint.rule import Repair, Rule
from nslint_rules.common.losses import finding_for


def check(evidence: Evidence) -> Iterator[Finding]:
    for fault in evidence.faults_of(RULE.speaks_for):
        is_code = evidence.code(fault.path).substance == "code"
        lost = "the code in this file does not run" if is_code else "what this file sets, such as __version__, is lost"
        remedy = f"move it into a module below {fault.level} that only this distribution ships"
        rival = evidence.shown(fault.rival) or "another's"
        if fault.kind is FaultKind.INIT_PREEMPTED:
            why = (
                "Its editable install works through an import hook, which Python asks last. Before that it finds "
                f"a folder for {fault.level} in {rival}, with no __init__.py, and is content with that."
            )
            if is_code:  # it may be the public API, which cannot move
                remedy += f", or move what {rival} has in {fault.level} out of that package"
        else:
            why = f"Python runs one __init__.py for {fault.level}, and {rival} can take its place."
        yield finding_for(
            evidence, fault, RULE.name, f"{lost} when {fault.level} is imported under some installs", [why], remedy
        )


RULE = Rule(
    "skipped-init-code",
    "An __init__.py with real code does not run under some install",
    check,
    speaks_for=(FaultKind.INIT_REPLACED, FaultKind.INIT_PREEMPTED),
    repair=Repair.SHARE_LEVEL,
)
