"""Put a fault into words: what is lost, and under which installs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from nslint.evidence import Evidence
from nslint.model.faults import Fault
from nslint.model.findings import Finding
from nslint.model.names import is_at_or_below
from nslint.model.wording import counted, listed


def what_is_lost(fault: Fault) -> str:
    """The end of a sentence that starts with the culprit: `hides 50 packages under acme`."""
    hidden = sorted({claim.module for claim in fault.hidden})
    if not hidden:
        skipped = sorted({claim.module for claim in fault.skipped})
        return f"keeps the code in the __init__.py of {listed(skipped)} from running"
    if fault.hidden_count > 1:
        return f"hides {_many(fault, hidden)}"
    if hidden == [fault.level] and fault.hidden[0].distribution != fault.distribution:
        return f"hides another distribution's {fault.level}"
    return f"hides {hidden[0]}"


def _many(fault: Fault, hidden: Sequence[str]) -> str:
    if hidden == [fault.level]:
        return f"the {fault.level} of {counted(fault.hidden_count, 'other distribution')}"
    are_packages = all(claim.source.endswith("/__init__.py") for claim in fault.hidden)
    victims = counted(fault.hidden_count, "package" if are_packages else "module")
    if all(is_at_or_below(name, fault.level) for name in hidden):
        return f"{victims} under {fault.level}"
    return victims


def finding_for(
    evidence: Evidence, fault: Fault, rule: str, message: str, notes: Sequence[str], remedy: str, line: int = 1
) -> Finding:
    return Finding(
        rule=rule,
        severity="error" if fault.is_error else "warning",
        path=fault.path,
        line=line,
        message=message,
        level=fault.level,
        distribution=fault.distribution,
        notes=(*notes, *_circumstances(evidence, fault)),
        remedy=remedy,
        hidden=fault.hidden,
        skipped=fault.skipped,
        hidden_count=fault.hidden_count,
        environments=fault.environments,
    )


def _circumstances(evidence: Evidence, fault: Fault) -> Iterator[str]:
    if not fault.is_error and not fault.environments and not any(claim.uniform for claim in fault.claims):
        yield "It takes a mix of editable and wheel installs to show."
    if fault.masked_by is not None and fault.masked_by != fault.distribution:
        first = evidence.shown(fault.masked_by)
        yield f"Installing everything editable happens to work, only because {first} sorts first."
