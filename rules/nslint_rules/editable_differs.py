from __future__ import annotations

from collections.abc import Iterator

from nslint.engine import Evidence
from nslint.model.findings import Finding
from nslint.model.wording import listed
from nslint_rules.common.losses import finding_for
from nslint_rules.common.table import faults_of

NAME = "editable-differs"
SUMMARY = "A distribution's editable install does not give what its wheel ships"


def check(evidence: Evidence) -> Iterator[Finding]:
    leftovers = {each.files[0].replace("/", ".") for each in evidence.repository.leftovers if each.kind == "cache-only"}
    for fault in faults_of(NAME, evidence):
        lost = listed(sorted({claim.module for claim in fault.claims if claim.distribution == fault.distribution}))
        if cause := fault.causes.get("preempted"):
            if cause.level in leftovers:
                continue  # broken-install names the folder to delete
            rival = cause.owner or cause.place
            message = f"installed editable, {lost} does not import beside {rival}"
            why = (
                "This install is served by an import finder, which Python asks only if it finds no folder of the name."
            )
            remedy = f"move what {rival} has in {cause.level} out of that package, or install both as wheels"
        else:
            message = f"installed editable, this project does not give {lost}, which its wheel ships"
            why = "An editable install imports from the source folders as they are. Only the wheel moves or adds files."
            remedy = "lay the source folders out as the wheel has them, so that nothing needs to be mapped"
        yield finding_for(fault, NAME, message, [why], remedy)
