"""All that fails through a finding about imports, in the terms by which the gate compares two states."""

from __future__ import annotations

from collections.abc import Iterable

from nslint.analysis.scan import FailingImport
from nslint.analysis.starts import Start
from nslint.evidence import Evidence
from nslint.model.distribution import EntryPoint
from nslint.model.failures import Breakage


def broken_by_imports(evidence: Evidence, imports: Iterable[FailingImport]) -> tuple[Breakage, ...]:
    """The failing statements, and the modules and entry points of any distribution that run into them."""
    breakages = set()
    for failing in imports:
        breakages.add(Breakage(failing.site.distribution, "import", failing.site.importer, failing.problem.module))
        breakages.update(map(_broken_start, evidence.imports.stopped_by(failing)))
    return tuple(sorted(breakages))


def broken_by_empty_wheel(evidence: Evidence, folder: str) -> tuple[Breakage, ...]:
    """What imports the packages that an empty wheel should hold, in the distributions that require it."""
    breakages = set()
    for problem, start in evidence.imports.stopped_by_empty_wheel(folder):
        site = problem.frames[-1]
        breakages |= {_broken_start(start), Breakage(site.distribution, "import", site.importer, problem.module)}
    return tuple(sorted(breakages))


def broken_entry_point(folder: str, entry_point: EntryPoint) -> Breakage:
    return Breakage(folder, "entry-point", f"{entry_point.group}:{entry_point.name}")


def _broken_start(start: Start) -> Breakage:
    if start.entry_point:
        return broken_entry_point(start.distribution, start.entry_point)
    return Breakage(start.distribution, "module", start.module)
