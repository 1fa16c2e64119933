from __future__ import annotations

from collections.abc import Iterator

from nslint.engine import Evidence
from nslint.model.findings import Finding
from nslint_rules.common.losses import finding_for, what_is_lost
from nslint_rules.common.table import faults_of, is_init

NAME = "module-shadows-namespace"
SUMMARY = "One distribution has a single file where another has a folder of the same name"


def check(evidence: Evidence) -> Iterator[Finding]:
    for fault in faults_of(NAME, evidence):
        why = (
            f"{fault.level} is a single file in one distribution and a folder in another. Python takes one of them, "
            "and prefers the file to any folder without __init__.py."
        )
        remedy = f"rename the file, or move its code into a module below {fault.level}"
        if is_init(fault.path):
            remedy = "rename this folder, or the other distribution's file"
        yield finding_for(fault, NAME, f"this file {what_is_lost(fault)}", [why], remedy)
