"""Put a fault into words: what is lost, and under which installs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from nslint.model.findings import Finding
from nslint.model.names import is_at_or_below
from nslint.model.wording import counted, listed
from nslint.search.faults import Fault


def what_is_lost(fault: Fault) -> str:
    """The end of a sentence that starts with the culprit: `hides 50 packages under acme`."""
    hidden, skipped = sorted({name for name, _ in fault.hidden}), sorted({name for name, _ in fault.skipped})
    count = len(fault.hidden) + fault.unlisted
    if count > 1 and hidden == [fault.level]:
        return f"hides the {fault.level} of {counted(count, 'other distribution')}"
    if count > 1:
        below = all(is_at_or_below(name, fault.level) for name in hidden)
        are_packages = all(claim.source.endswith("/__init__.py") for claim in fault.hidden.values())
        return f"hides {counted(count, 'package' if are_packages else 'module')}" + f" under {fault.level}" * below
    if hidden == [fault.level] and all(owner != fault.distribution for _, owner in fault.hidden):
        return f"hides another distribution's {fault.level}"
    if hidden:
        return f"hides {hidden[0]}"
    return f"keeps the code in the __init__.py of {listed(skipped)} from running"


def finding_for(fault: Fault, rule: str, message: str, notes: Sequence[str], remedy: str, line: int = 1) -> Finding:
    return Finding(
        rule=rule,
        severity="error" if fault.is_error else "warning",
        path=fault.path,
        line=line,
        message=message,
        level=fault.level,
        distribution=fault.distribution,
        notes=(*notes, *_circumstances(fault)),
        remedy=remedy,
        hidden=tuple(claim for _, claim in sorted(fault.hidden.items())),
        skipped=tuple(claim for _, claim in sorted(fault.skipped.items())),
        hidden_count=len(fault.hidden) + fault.unlisted,
        environments=tuple(fault.environments),
    )


def _circumstances(fault: Fault) -> Iterator[str]:
    claims = fault.claims
    if not fault.environments and not any(claim.uniform for claim in claims):
        yield "It takes a mix of editable and wheel installs to show."
    if fault.masked_by is not None and fault.masked_by != fault.distribution:
        yield f"Installing everything editable happens to work, only because {fault.masked_by} sorts first."
