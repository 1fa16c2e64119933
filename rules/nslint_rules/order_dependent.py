from __future__ import annotations

from collections.abc import Iterator

from nslint.engine import Evidence
from nslint.model.findings import Finding
from nslint.model.names import top_name
from nslint.model.wording import counted, listed
from nslint.search.faults import Fault
from nslint_rules.common.losses import finding_for, what_is_lost
from nslint_rules.common.table import faults_of

NAME = "order-dependent"
SUMMARY = "Several regular packages have one name, and the order of installation picks the winner"


def check(evidence: Evidence) -> Iterator[Finding]:
    applications: dict[str, list[Fault]] = {}
    for fault in faults_of(NAME, evidence):
        if fault.is_between_applications:
            applications.setdefault(top_name(fault.level), []).append(fault)
            continue
        why = (
            f"Several distributions have a regular package named {fault.level}, and Python takes only the first. "
            "Among editable installs, that is the one whose .pth file sorts first."
        )
        remedy = f"to share {fault.level}, remove its __init__.py from all of them; otherwise rename one"
        yield finding_for(fault, NAME, f"this file {what_is_lost(fault)} when it is found first", [why], remedy)
    for name, faults in applications.items():
        yield _between_applications(evidence, name, max(faults, key=lambda fault: len(fault.claims)))


def _between_applications(evidence: Evidence, name: str, fault: Fault) -> Finding:
    survey = evidence.survey
    owners = sorted(survey.graph.folders[index] for index in survey.scopes.by_name[name].shipped)
    message = f"the name {name} is taken by {counted(len(owners), 'distribution')}, which cannot share an environment"
    note = f"They are {listed(owners)}. They look like separate applications: nothing installs them together."
    return finding_for(fault, NAME, message, [note], "if they are ever to be installed together, rename the packages")
