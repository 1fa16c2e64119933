from __future__ import annotations

from collections.abc import Iterator

from nslint.engine import Evidence
from nslint.model.findings import Finding
from nslint_rules.common.losses import finding_for
from nslint_rules.common.table import faults_of

NAME = "skipped-init-code"
SUMMARY = "An __init__.py with real code does not run under some install"


def check(evidence: Evidence) -> Iterator[Finding]:
    for fault in faults_of(NAME, evidence):
        is_code = evidence.survey.sources.code(fault.path).substance == "code"
        lost = "the code in this file does not run" if is_code else "what this file sets, such as __version__, is lost"
        remedy = f"move it into a module below {fault.level} that only this distribution ships"
        if cause := fault.causes.get("preempted"):
            rival = cause.owner or cause.place
            why = (
                f"Installed editable, it is served by an import finder. Python first finds a bare folder "
                f"in {rival}, makes {fault.level} a namespace package, and never asks the finder."
            )
            if is_code:  # it may be the public API, which cannot move
                remedy += f", or move what {rival} has in {fault.level} out of that package"
        else:
            rival = next((each.place for each in fault.causes.values() if each.place != fault.path), "another's")
            why = f"Python runs one __init__.py for {fault.level}, and {rival} can take its place."
        yield finding_for(fault, NAME, f"{lost} when {fault.level} is imported under some installs", [why], remedy)
