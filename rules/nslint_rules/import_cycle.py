from __future__ import annotations

from collections.abc import Iterator, Sequence

from nslint.analysis.problems import Frame
from nslint.analysis.scan import FailingImport
from nslint.analysis.starts import packages_of
from nslint.evidence import Evidence
from nslint.model.findings import Finding
from nslint.model.names import parent_name
from nslint.model.wording import counted
from nslint.rule import Rule
from nslint_rules.common.breakages import broken_by_imports
from nslint_rules.common.failing_imports import consequence, failure_of, grouped, instances_of, start_of, stops_release


def check(evidence: Evidence) -> Iterator[Finding]:
    for skimmed in grouped(evidence, _subject):
        imports = list(evidence.imports.confirmed(skimmed))
        if not imports:
            continue
        is_unavoidable = _is_unavoidable(evidence, imports)
        if is_unavoidable or _has_likely_start(evidence, imports):
            yield _finding(evidence, imports, is_unavoidable)


def _subject(failing: FailingImport) -> str | None:
    """Name the cycle, which is one finding though it fails at another statement for each way into it."""
    return failing.problem.cycle if failing.problem.kind == "cycle" else None


def _is_unavoidable(evidence: Evidence, imports: Sequence[FailingImport]) -> bool:
    """Whether a package or an entry point runs into the cycle, or it fails whichever of its modules comes first."""
    return any(map(start_of, imports)) or all(map(evidence.imports.runs_into_cycle, _round(imports[0])[1:]))


def _round(failing: FailingImport) -> Sequence[Frame]:
    """The statements that lead from the unfinished module back to it."""
    importers = [frame.importer for frame in failing.problem.frames]
    return failing.problem.frames[importers.index(parent_name(failing.problem.module)) :]


def _has_likely_start(evidence: Evidence, imports: Sequence[FailingImport]) -> bool:
    """Whether it fails from a public module directly in a package. A deeper one is reached through the others."""
    wheels = evidence.imports.wheels
    return any(
        parent_name(start.module) in packages_of(wheels, wheels.distributions[start.distribution])
        and not start.module.rpartition(".")[2].startswith("_")
        for failing in imports
        for start in failing.starts
    )


def _finding(evidence: Evidence, imports: Sequence[FailingImport], is_unavoidable: bool) -> Finding:
    first = imports[0]
    module, _, name = first.problem.module.rpartition(".")
    circle = [*(frame.importer for frame in _round(first)), module]
    holder = evidence.shown(first.problem.holder)
    notes = [
        consequence(evidence, first),
        f"The imports go round: {' -> '.join(circle)}. By then {holder} has not got as far as {name}.",
    ]
    if others := len({(failing.site.path, failing.site.statement) for failing in imports}) - 1:
        notes.append(f"{counted(others, 'more import')} of this cycle can fail likewise.")
    return Finding(
        rule=RULE.name,
        severity="error" if stops_release(evidence, first) else "warning",
        path=first.site.path,
        line=first.line,
        message=f"{first.site.importer} imports {name} from {module}, which is itself still being imported",
        level=first.problem.module,
        distribution=first.site.distribution,
        notes=tuple(notes),
        remedy="move one of these imports into the function that needs it, or move what both need into a third module",
        instances=instances_of(imports),
        failure=failure_of(first),
        concerns=None if is_unavoidable else "release",
        breaks=broken_by_imports(evidence, imports),
    )


RULE = Rule("import-cycle", "Modules import one another in a way that fails", check, reads_imports=True)
