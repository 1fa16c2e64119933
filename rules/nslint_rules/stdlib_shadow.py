from __future__ import annotations

from collections.abc import Iterator

from nslint.engine import Evidence
from nslint.model.findings import Finding
from nslint_rules.common.losses import finding_for
from nslint_rules.common.table import faults_of

NAME = "stdlib-shadow"
SUMMARY = "The standard library has a top-level name that a wheel ships, and is found first"


def check(evidence: Evidence) -> Iterator[Finding]:
    version = "{}.{}".format(*evidence.repository.python)
    for fault in faults_of(NAME, evidence):
        message = f"{fault.level} never imports from this distribution: Python {version} has a module of that name"
        why = "The standard library stands ahead of everything that is installed."
        yield finding_for(fault, NAME, message, [why], f"rename {fault.level}")
