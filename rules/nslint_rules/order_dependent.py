from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from nslint.evidence import Evidence
from nslint.model.faults import Fault, FaultKind
from nslint.model.findings import Finding, Instance
from nslint.model.names import top_name
from nslint.model.wording import counted, listed
from nslint.rule import Repair, Rule
from nslint_rules.common.losses import finding_for, what_is_lost


def check(evidence: Evidence) -> Iterator[Finding]:
    accidents: dict[str, list[Fault]] = {}
    for fault in evidence.faults_of(RULE.speaks_for):
        if fault.kind is FaultKind.ACCIDENTAL_NAME:
            accidents.setdefault(top_name(fault.level), []).append(fault)
        else:
            yield _rival_package(fault)
    for name, faults in accidents.items():
        yield _accidental_name(evidence, name, faults)


def _rival_package(fault: Fault) -> Finding:
    why = (
        f"Several distributions have a regular package named {fault.level}, and Python takes only the first. "
        "Among editable installs, that is the one whose .pth file sorts first."
    )
    remedy = f"to share {fault.level}, remove its __init__.py from all of them; otherwise rename one"
    return finding_for(fault, RULE.name, f"this file {what_is_lost(fault)} when it is found first", [why], remedy)


def _accidental_name(evidence: Evidence, name: str, faults: Sequence[Fault]) -> Finding:
    shippers = evidence.shippers(name)
    owners = sorted(shippers)
    message = f"the name {name} is taken by {counted(len(owners), 'distribution')}, which cannot share an environment"
    note = f"They are {listed(owners)}. They look like separate applications: nothing installs them together."
    remedy = "if they are ever to be installed together, rename the packages"
    finding = finding_for(max(faults, key=lambda fault: len(fault.claims)), RULE.name, message, [note], remedy)
    instances = [
        Instance(shippers[each].source or evidence.distributions[each].project_file, name, each) for each in owners
    ]
    return replace(finding, instances=tuple(instances))


RULE = Rule(
    "order-dependent",
    "Several regular packages have one name, and the order of installation picks the winner",
    check,
    speaks_for=(FaultKind.RIVAL_PACKAGES, FaultKind.ACCIDENTAL_NAME),
    repair=Repair.SHARE_LEVEL,
)
