from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from nslint.evidence import Evidence
from nslint.model.faults import FaultKind
from nslint.model.findings import Finding
from nslint.model.names import module_stem
from nslint.model.paths import basename
from nslint.pysource.import_hooks import replaces_itself
from nslint.rule import Repair, Rule
from nslint_rules.common.losses import finding_for, what_is_lost


def check(evidence: Evidence) -> Iterator[Finding]:
    for fault in evidence.faults_of(RULE.speaks_for):
        why = (
            f"{fault.level} is a single file in one distribution and a folder in another. Python takes one of them, "
            "and prefers the file to any folder without __init__.py."
        )
        if module_stem(basename(fault.path)) == "__init__":
            remedy = "rename this folder, or the other distribution's file"
        else:
            remedy = f"rename the file, or move its code into a module below {fault.level}"
        finding = finding_for(evidence, fault, RULE.name, f"this file {what_is_lost(fault)}", [why], remedy)
        if replaces_itself(evidence.imports.wheels.reader.code(fault.path).hook_text, fault.level):
            doubt = "This file puts another module in its own place, which may be the hidden one."
            finding = replace(finding, severity="warning", notes=(*finding.notes, doubt))
        yield finding


RULE = Rule(
    "module-shadows-namespace",
    "One distribution has a single file where another has a folder of the same name",
    check,
    speaks_for=(FaultKind.MODULE_AGAINST_FOLDER,),
    repair=Repair.SHARE_LEVEL,
)
