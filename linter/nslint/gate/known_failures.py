"""Tell whether an import or an entry point that fails today failed at the baseline too, for whatever reason."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from nslint.gate.baseline_facts import Failing, worst_by
from nslint.model.failures import Breakage
from nslint.model.findings import Severity
from nslint.model.names import lineage


class KnownFailures:
    def __init__(self, recorded: Iterable[Failing]) -> None:
        self._severities = worst_by(recorded)

    def severity_of(self, breakage: Breakage) -> Severity | None:
        """Return the worst severity recorded for this breakage, or for one that takes it along. None if it is new."""
        severities = {self._severities.get(wider) for wider in _taking_along(breakage)}
        if "error" in severities:
            return "error"
        return "warning" if "warning" in severities else None


def _taking_along(breakage: Breakage) -> Iterator[Breakage]:
    """The breakages of which this one is a part, itself included."""
    distribution, kind, name, imported = breakage
    if kind == "entry-point":
        yield breakage
        return
    for package in lineage(name):
        yield Breakage(distribution, "absent", package)
        if kind == "module":
            yield Breakage(distribution, "module", package)
    if kind == "import":
        # Once a module that was missing is there, it may turn out to lack what the statement takes from it.
        yield from (breakage._replace(imported=package) for package in (imported, *lineage(imported)))


def described(breakage: Breakage) -> str:
    if breakage.kind == "import":
        return f"the import of {breakage.imported} in {breakage.name}"
    return f"the entry point {breakage.name}" if breakage.kind == "entry-point" else f"`import {breakage.name}`"
