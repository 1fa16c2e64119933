from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nslint.analysis.loading import is_command
from nslint.analysis.scan import is_from_index
from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.findings import Finding, Instance
from nslint.model.names import normalise, parent_name, required_name, top_name
from nslint.model.wording import counted, listed
from nslint.rule import Rule
from nslint_rules.common.applications import as_warning_if_wheel_is_unused
from nslint_rules.common.imports.causes import Absence, Cause
from nslint_rules.common.imports.failing_imports import (
    FailingImport,
    confirmed,
    consequence,
    failing_imports,
    stops_release,
)
from nslint_rules.common.imports.renames import similar_module
from nslint_rules.common.projects import Projects

# Extras that nobody installs in order to use a distribution.
_FOR_DEVELOPERS = frozenset({"dev", "develop", "test", "tests", "testing", "doc", "docs", "lint", "typing", "types"})


class _Advice(NamedTuple):
    why: str
    remedy: str


def check(evidence: Evidence) -> Iterator[Finding]:
    by_subject: dict[tuple[str, str], list[FailingImport]] = {}
    for failing in failing_imports(evidence):
        if _is_missing(failing.absence) and not _is_optional(evidence, failing):
            subject = _subject(evidence, failing.absence)
            by_subject.setdefault((failing.importer.distribution, subject), []).append(failing)
    projects = Projects(evidence)
    for skimmed in by_subject.values():
        if imports := list(confirmed(evidence, skimmed)):
            finding = _finding(evidence, imports)
            works_in_source_folder = imports[0].absence.cause is not Cause.NOWHERE
            yield as_warning_if_wheel_is_unused(evidence, projects, finding) if works_in_source_folder else finding


def _subject(evidence: Evidence, absence: Absence) -> str:
    """What one finding is about: a module, or all that a distribution lacks of one shared package."""
    return parent_name(absence.missing) if _is_in_shared_package(evidence, absence) else absence.missing


def _is_in_shared_package(evidence: Evidence, absence: Absence) -> bool:
    return absence.cause is Cause.NOWHERE and absence.owner is None and not evidence.is_installed_environment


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
    is_dependency = is_from_index(distribution, evidence.tree)
    if start is None and is_dependency:
        return True
    if failing.absence.owner or failing.absence.cause is not Cause.NOWHERE:
        return False
    if start and start.entry_point and not is_command(start.entry_point):
        return True
    top = top_name(failing.absence.missing)
    if is_dependency and any(f"/{top}/" in path or path.endswith(f"/{top}.py") for path in distribution.files):
        return True  # a vendored copy, which some helper puts on `sys.path`
    loading = evidence.import_scan.loading
    if not is_dependency and start and not start.entry_point and start.module == loading.main_package(distribution):
        return False
    word = normalise(top)
    return any(
        (extra not in _FOR_DEVELOPERS or word in name) and not evidence.distributions_named(name)
        for extra, requirements in distribution.metadata.extras.items()
        for name in map(required_name, requirements)
    )


def _may_be_elsewhere(evidence: Evidence, failing: FailingImport) -> bool:
    """Whether the module is likely an outside distribution's, which users of the namespace tend to have installed."""
    absence, folder = failing.absence, failing.importer.distribution
    if absence.owner is None and is_from_index(evidence.distributions[folder], evidence.tree):
        # A dependency's dependency often counts on a package that only those who use it have.
        return evidence.is_required(failing.start.distribution if failing.start else folder)
    if not _is_in_shared_package(evidence, absence):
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
        names = listed(sorted({each.absence.missing for each in imports[1:]}), None)
        notes.append(f"{counted(len(imports) - 1, 'more import')} of {names} would fail likewise.")
    # Whoever builds a release may well take the generated file in by other means.
    is_certain = absence.cause is not Cause.IGNORED and not _may_be_elsewhere(evidence, first)
    instances = {(each.importer.source, each.absence.missing): each.line for each in reversed(imports)}
    return Finding(
        rule=RULE.name,
        severity="error" if is_certain and stops_release(evidence, first) else "warning",
        path=first.importer.source,
        line=first.line,
        message=f"{first.importer.name} imports {absence.name}, which {_predicament(evidence, absence)}",
        level=first.importer.name if absence.cause is Cause.ABOVE_TOP else absence.missing,
        distribution=distribution.path,
        notes=tuple(filter(None, notes)),
        remedy=advice.remedy,
        instances=tuple(Instance(path, name, distribution.path, line) for (path, name), line in instances.items()),
        failure=first.failure,
    )


def _predicament(evidence: Evidence, absence: Absence) -> str:
    if absence.cause is Cause.ABOVE_TOP:
        return "would lie outside its top-level package"
    if evidence.is_installed_environment:
        return "is not installed"
    return "none of its requirements provides" if _is_in_shared_package(evidence, absence) else "no wheel holds"


def _advice(evidence: Evidence, failing: FailingImport) -> _Advice:
    absence = failing.absence
    if absence.cause is Cause.LEFT_OUT and absence.owner:
        return _Advice(
            f"{absence.source} exists, but {_exclude_setting(evidence, absence.owner)} leaves it out.",
            "narrow that setting, or remove the import",
        )
    if absence.cause is Cause.IGNORED and absence.owner:
        setting = "tool.poetry.include" if absence.owner.backend == "poetry" else "tool.hatch.build.artifacts"
        return _Advice(
            f"{absence.source} names its file, so {absence.owner.backend} leaves it out even where it exists.",
            f"if it is generated, list it in {setting}; otherwise narrow the pattern and commit it",
        )
    if absence.cause is Cause.ABOVE_TOP:
        return _Advice(
            f"The file is shipped as {failing.importer.name}, and a relative import needs a package to count from.",
            "import it by its full name, or have the wheel ship the folder above as a package",
        )
    if absence.cause is Cause.BY_PATH:
        return _Advice(
            f"That is the file's path in the checkout. The wheel ships it as {absence.real_name}.",
            f"import {absence.real_name}",
        )
    if absence.cause is Cause.NEIGHBOUR:
        package, _, stem = absence.real_name.rpartition(".")
        by_protoc = ", or run protoc with the folder that holds the top-level package as its --proto_path"
        return _Advice(
            f"The module is shipped as {absence.real_name}. Python does not look for it beside the importing file.",
            f"write `from {package} import {stem}`{by_protoc if '_pb2' in stem else ''}",
        )
    return _advice_without_cause(evidence, failing)


def _advice_without_cause(evidence: Evidence, failing: FailingImport) -> _Advice:
    absence = failing.absence
    if similar := similar_module(evidence, failing.importer.distribution, absence.name, but=failing.importer.name):
        return _Advice(f"It may have been renamed or moved: there is {similar}.", f"import {similar}, if that is meant")
    if absence.owner:
        where = f"{absence.owner.name} ships the package {parent_name(absence.missing)}"
        return _Advice(f"{where}, without such a module.", "correct or remove the import, or add the module")
    if evidence.is_installed_environment:
        return _Advice("", f"install what provides {absence.missing}, and have the importer require or ship it")
    return _Advice(
        "None of the checked distributions ships it, and no other is required.",
        f"require the distribution that provides {absence.missing}, or correct the import",
    )


def _exclude_setting(evidence: Evidence, owner: Distribution) -> str:
    """The setting with its place, where the project file has a line for it."""
    path = owner.project_file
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
