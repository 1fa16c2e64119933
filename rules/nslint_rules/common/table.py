"""The one ordered table that picks which rule speaks for a culprit file."""

from __future__ import annotations

from collections.abc import Iterator

from nslint.engine import Evidence
from nslint.model.names import module_stem
from nslint.model.paths import basename
from nslint.search.faults import Fault


def faults_of(rule: str, evidence: Evidence) -> Iterator[Fault]:
    return (fault for fault in evidence.faults.values() if speaker(fault, evidence) == rule)


def is_init(path: str) -> bool:
    return module_stem(basename(path)) == "__init__"


def speaker(fault: Fault, evidence: Evidence) -> str:
    causes = fault.causes.keys()
    if "stdlib" in causes:
        return "stdlib-shadow"
    if "raises" in causes:
        return "pkg-resources"
    if "displaced" in causes:
        return "file-collision"
    if "editable" in causes:
        return "editable-differs"
    if fault.is_between_applications:
        return "order-dependent"
    if "module" in causes:
        return "module-shadows-namespace"
    if causes & {"pinned", "front", "unextended"}:
        return "mixed-styles"
    if _is_its_own_victim(fault):
        loses_modules = any(owner == fault.distribution for _, owner in fault.hidden)
        return "editable-differs" if loses_modules and "preempted" in causes else "skipped-init-code"
    return _speaker_for_rival_file(fault, evidence)


def _is_its_own_victim(fault: Fault) -> bool:
    """Whether the worst of it is that the file itself does not run."""
    own = [claim for claim in fault.claims if claim.source == fault.path]
    if "shadows" not in fault.causes:
        return bool(own) or fault.causes.keys() == {"preempted"}
    return any(claim.uniform for claim in own) and not any(claim.uniform for claim in fault.hidden.values())


def _speaker_for_rival_file(fault: Fault, evidence: Evidence) -> str:
    """The file takes a name that others fill too: the rule depends on what the others put there."""
    levels = evidence.survey.levels
    level, others = levels.get(fault.level), levels.kinds_beside(fault.level, fault.distribution)
    if not is_init(fault.path):
        return "file-collision" if others <= {"module"} else "module-shadows-namespace"
    if others == {"module"}:
        return "module-shadows-namespace"
    if levels.is_copied_package(fault.level):
        return "file-collision"
    host = level.host if level else None
    if "shadows" not in fault.causes and (evidence.survey.sources.code(fault.path).matters or host is None):
        return "file-collision" if "overwrites" in fault.causes else "order-dependent"
    if host == fault.distribution or others & {"pkgutil", "pkg_resources"}:
        return "mixed-styles"
    return "order-dependent" if host is None and others and "native" not in others else "stray-init"
