from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from nslint.evidence import Evidence
from nslint.model.faults import Fault, FaultKind
from nslint.model.findings import Finding
from nslint.model.wording import listed
from nslint.rule import Repair, Rule
from nslint_rules.common.losses import finding_for


def check(evidence: Evidence) -> Iterator[Finding]:
    # Where an uninstall left the folder behind, the install is at fault and not the project.
    left_behind = {
        leftover.files[0].replace("/", ".")
        for leftover in evidence.repository.leftovers
        if leftover.kind == "cache-only"
    }
    for fault in evidence.faults_of(RULE.speaks_for):
        if fault.kind is FaultKind.EDITABLE_LACKS_MODULE:
            yield _lacking(evidence, fault)
        elif fault.level not in left_behind:
            yield _preempted(evidence, fault)


def _lacking(evidence: Evidence, fault: Fault) -> Finding:
    message = f"installed editable, this project does not give {_own_victims(fault)}, which its wheel ships"
    why = "An editable install imports from the source folders as they are. Only the wheel moves or adds files."
    remedy = "lay the source folders out as the wheel has them, so that nothing needs to be mapped"
    finding = finding_for(evidence, fault, RULE.name, message, [why], remedy)
    return finding if finding.environments else replace(finding, concerns="editable install")


def _preempted(evidence: Evidence, fault: Fault) -> Finding:
    rival = evidence.shown(fault.rival)
    message = f"installed editable, {_own_victims(fault)} does not import beside {rival}"
    why = (
        "This editable install works through an import hook, "
        f"which Python asks only if it finds no folder for {fault.level} anywhere else."
    )
    remedy = f"move what {rival} has in {fault.level} out of that package, or install both as wheels"
    return finding_for(evidence, fault, RULE.name, message, [why], remedy)


def _own_victims(fault: Fault) -> str:
    return listed(sorted({claim.module for claim in fault.claims if claim.distribution == fault.distribution}))


RULE = Rule(
    "editable-differs",
    "A distribution's editable install does not give what its wheel ships",
    check,
    speaks_for=(FaultKind.EDITABLE_LACKS_MODULE, FaultKind.EDITABLE_PREEMPTED),
    repair=Repair.SHARE_LEVEL,
)
