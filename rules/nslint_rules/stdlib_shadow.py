from __future__ import annotations

from collections.abc import Iterator

from nslint.evidence import Evidence
from nslint.model.faults import FaultKind
from nslint.model.findings import Finding
from nslint.rule import Rule
from nslint_rules.common.losses import finding_for


def check(evidence: Evidence) -> Iterator[Finding]:
    version = "{}.{}".format(*evidence.repository.python)
    for fault in evidence.faults_of(RULE.speaks_for):
        message = f"{fault.level} never imports from this distribution: Python {version} has a module of that name"
        why = "The standard library stands ahead of everything that is installed."
        yield finding_for(evidence, fault, RULE.name, message, [why], f"rename {fault.level}")


RULE = Rule(
    "stdlib-shadow",
    "The standard library has a top-level name that a wheel ships, and is found first",
    check,
    speaks_for=(FaultKind.STDLIB_NAME,),
)
