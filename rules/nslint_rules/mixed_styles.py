from __future__ import annotations

from collections.abc import Iterator

from nslint.evidence import Evidence
from nslint.model.faults import Fault, FaultKind
from nslint.model.findings import Finding
from nslint.rule import Repair, Rule
from nslint_rules.common.losses import finding_for, what_is_lost
from nslint_rules.common.packaging_advice import limited_search


def check(evidence: Evidence) -> Iterator[Finding]:
    return (_finding(evidence, fault) for fault in evidence.faults_of(RULE.speaks_for))


def _finding(evidence: Evidence, fault: Fault) -> Finding:
    name, lost, line = fault.level, what_is_lost(fault), 1
    if fault.kind is FaultKind.NAMESPACE_PACKAGES:
        message = f"namespace_packages {lost}"
        why = f"It installs a -nspkg.pth file, which fixes the folders of {name} when Python starts."
        search = f"use find_namespace_packages(), {limited_search(evidence.distributions[fault.distribution], [name])}"
        remedy = f"drop namespace_packages and the __init__.py of {name}, and {search}"
        line = evidence.tree.line_of(fault.path, "namespace_packages")
    elif fault.kind is FaultKind.FINDER_IN_FRONT:
        backend = evidence.distributions[fault.distribution].backend
        message = f"this project's editable install {lost}"
        why = f"{backend} installs an import hook that answers for {name} before Python looks anywhere else."
        remedy = "install this distribution as a wheel, or move it out of the shared namespace"
    elif fault.kind is FaultKind.EXTEND_PATH_MISSES_FINDER:
        message = f"this file {lost}"
        why = (
            "Its extend_path collects only folders on sys.path. "
            "The hidden ones are not there: their editable install works through an import hook."
        )
        remedy = f"share {name} in one way: no __init__.py in any distribution is the one that every backend supports"
    elif not fault.shuts_portions_out:
        message = f"this file {lost}"
        why = f"Python runs only one __init__.py for {name}, and this one can take the place of the other's."
        remedy = f"delete this file, so that the {name}/__init__.py with the code is the only one"
    elif fault.kind is FaultKind.HOST_WITHOUT_EXTEND_PATH:
        message = f"this file lacks extend_path, and so {lost}"
        why = f"Other distributions add to {name}, but Python looks only in the folder of the __init__.py that runs."
        remedy = f"have the others install into a package of their own, or move this file's code out of {name}"
    else:
        message = f"this file lacks extend_path, and so {lost}"
        why = f"Others share {name} by calling extend_path in its __init__.py. Only the first such file runs."
        remedy = f"make this file like the other distributions' __init__.py of {name}"
    return finding_for(evidence, fault, RULE.name, message, [why], remedy, line)


RULE = Rule(
    "mixed-styles",
    "Distributions share one package name in ways that do not work together",
    check,
    speaks_for=(
        FaultKind.NAMESPACE_PACKAGES,
        FaultKind.FINDER_IN_FRONT,
        FaultKind.EXTEND_PATH_MISSES_FINDER,
        FaultKind.HOST_WITHOUT_EXTEND_PATH,
        FaultKind.STUB_WITHOUT_EXTEND_PATH,
    ),
    repair=Repair.SHARE_LEVEL,
)
