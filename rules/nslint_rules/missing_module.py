from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nslint.evidence import Evidence
from nslint.imports.loading import is_command
from nslint.imports.scan import is_from_index
from nslint.model.findings import Finding, Instance
from nslint.model.names import normalise, parent_name, required_name, top_name
from nslint.model.wording import counted
from nslint.rule import Rule
from nslint_rules.common.absences import Absence, Cause
from nslint_rules.common.failing_imports import FailingImport, consequence, failing_imports, stops_release
from nslint_rules.common.renames import similar_module


class _Advice(NamedTuple):
    why: str
    remedy: str


def check(evidence: Evidence) -> Iterator[Finding]:
    by_module: dict[tuple[str, str], list[FailingImport]] = {}
    for failing in failing_imports(evidence):
        if _is_missing(failing.absence) and not _is_optional(evidence, failing):
            by_module.setdefault((failing.importer.distribution, failing.absence.missing), []).append(failing)
    for imports in by_module.values():
        yield _finding(evidence, imports)


def _is_missing(absence: Absence) -> bool:
    """What a wheel leaves out by accident is an `unshipped-portion`."""
    if absence.cause is Cause.LEFT_OUT:
        return absence.is_excluded
    return absence.cause is not Cause.SIBLING


def _is_optional(evidence: Evidence, failing: FailingImport) -> bool:
    """Whether an installed environment lacks a module that only an extra, or the host of a plugin, would bring."""
    distribution, start = evidence.distributions[failing.importer.distribution], failing.start
    if not evidence.is_installed_environment:
        return False
    if start is None and is_from_index(distribution, evidence.tree):
        return True
    if failing.absence.owner or failing.absence.cause is Cause.NEIGHBOUR:
        return False
    if start and start.entry_point and not is_command(start.entry_point):
        return True
    extras = distribution.metadata.extras.values()
    if all(evidence.distributions_named(required_name(each)) for extra in extras for each in extra):
        return False
    packages = evidence.import_scan.loading.packages(distribution)
    is_main = start is not None and (
        packages == [start.module] or normalise(start.module) == normalise(distribution.name)
    )
    return not is_main or bool(start and start.entry_point)


def _may_be_elsewhere(evidence: Evidence, failing: FailingImport) -> bool:
    """Whether the module is likely an outside distribution's, which users of the namespace tend to have installed."""
    absence, folder = failing.absence, failing.importer.distribution
    if absence.cause is not Cause.NOWHERE or absence.owner or evidence.is_installed_environment:
        return False
    top = top_name(absence.name)
    siblings = (each for each in evidence.import_scan.shipped.holders(top) if each != folder)
    return top in evidence.namespaces or not any(evidence.requires(folder, each) for each in siblings)


def _finding(evidence: Evidence, imports: Sequence[FailingImport]) -> Finding:
    first = imports[0]
    absence, distribution = first.absence, evidence.distributions[first.importer.distribution]
    advice = _advice(evidence, first)
    notes = [consequence(evidence, first), advice.why]
    if len(imports) > 1:
        notes.append(f"{counted(len(imports) - 1, 'more import')} of {absence.missing} would fail likewise.")
    lacks = "is not installed" if evidence.is_installed_environment else "no wheel holds"
    return Finding(
        rule=RULE.name,
        severity="error" if stops_release(evidence, first) and not _may_be_elsewhere(evidence, first) else "warning",
        path=first.importer.source,
        line=first.line,
        message=f"{first.importer.name} imports {absence.name}, which {lacks}",
        level=absence.missing,
        distribution=distribution.path,
        notes=tuple(filter(None, notes)),
        remedy=advice.remedy,
        instances=tuple(
            Instance(path, absence.missing, distribution.path, line)
            for path, line in {each.importer.source: each.line for each in reversed(imports)}.items()
        ),
        failure=first.failure,
    )


def _advice(evidence: Evidence, failing: FailingImport) -> _Advice:
    absence = failing.absence
    if absence.cause is Cause.LEFT_OUT:
        return _Advice(
            f"{absence.source} exists, but {_exclude_setting(evidence, absence)} leaves it out.",
            "narrow that setting, or remove the import",
        )
    if absence.cause is Cause.NEIGHBOUR:
        package, _, stem = absence.source.rpartition(".")
        by_protoc = ", or run protoc with the folder that holds the top-level package as its --proto_path"
        return _Advice(
            f"The module is shipped as {absence.source}. Python does not look for it beside the importing file.",
            f"write `from {package} import {stem}`{by_protoc if '_pb2' in stem else ''}",
        )
    if similar := similar_module(evidence, failing.importer.distribution, absence.name, but=failing.importer.name):
        return _Advice(f"It may have been renamed or moved: there is {similar}.", f"import {similar}, if that is meant")
    if absence.owner:
        where = f"The package {parent_name(absence.missing)} belongs to {absence.owner.name}"
        return _Advice(f"{where}, and has no such module.", "correct or remove the import, or add the module")
    if evidence.is_installed_environment:
        return _Advice("", f"install what provides {absence.missing}, and have the importer require or ship it")
    return _Advice("", f"correct the import, or require the distribution that provides {absence.missing}")


def _exclude_setting(evidence: Evidence, absence: Absence) -> str:
    """The setting with its place, where the project file has a line for it."""
    assert absence.owner is not None
    path = absence.owner.project_file
    lines = {
        key: evidence.tree.line_of(path, key) for key in ("wheel-exclude", "source-exclude", "exclude", "excludes")
    }
    key = next((key for key, line in lines.items() if line > 1), None)
    return f"`{key}` at {path}:{lines[key]}" if key else f"the choice of packages in {path}"


RULE = Rule(
    "missing-module",
    "Shipped code imports a module that no wheel holds",
    check,
    reads_imports=True,
)
