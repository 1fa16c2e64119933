from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from nslint.analysis.problems import Cause
from nslint.analysis.scan import FailingImport
from nslint.analysis.similar_names import may_bind, similar_module
from nslint.analysis.wheels import Wheels
from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.findings import Finding
from nslint.model.names import parent_name, top_name, underscored
from nslint.model.paths import basename, join, parent
from nslint.model.wording import counted, listed
from nslint.rule import Rule
from nslint_rules.common.breakages import broken_by_imports
from nslint_rules.common.corrected_imports import Renaming, how_to_import
from nslint_rules.common.failing_imports import (
    advice_for_moved_name,
    consequence,
    failure_of,
    grouped,
    instances_of,
    start_of,
    stops_release,
)

# An import by a file's place works for code that is started there, and its corrected form does not.
_UNLESS_RUN_IN_PLACE = ", unless the code is meant to run from its folder without being installed"


class _Advice(NamedTuple):
    why: str
    remedy: str


def check(evidence: Evidence) -> Iterator[Finding]:
    for skimmed in grouped(evidence, lambda failing: _subject(evidence, failing)):
        if imports := list(evidence.imports.confirmed(skimmed)):
            yield _finding(evidence, imports)


def _subject(evidence: Evidence, failing: FailingImport) -> str | None:
    """What one finding is about: a module, or all that a distribution lacks of one shared package."""
    absence = failing.absence
    if failing.problem.kind not in ("absent", "relative") and not failing.may_mean_module:
        return None
    if absence.cause in (Cause.SIBLING, Cause.OUTSIDE):
        return None
    if absence.cause is Cause.LEFT_OUT and not evidence.imports.is_excluded(absence):
        return None  # what a wheel leaves out by accident is an `unshipped-portion`
    if project := _project_as_package(evidence, failing):
        return project.project_file
    if failing.problem.kind == "relative":
        return "."
    return parent_name(absence.missing) if _is_in_shared_package(evidence, failing) else absence.missing


def _is_in_shared_package(evidence: Evidence, failing: FailingImport) -> bool:
    absence = failing.problem.absence
    is_nobodys = absence is not None and absence.cause is Cause.NOWHERE and absence.owner is None
    return is_nobodys and not evidence.is_installed_environment


def _may_be_elsewhere(evidence: Evidence, failing: FailingImport) -> bool:
    """Whether the module is likely an outside distribution's, which users of the namespace tend to have installed."""
    absence, folder, start = failing.absence, failing.site.distribution, start_of(failing)
    if absence.owner is None and folder in evidence.imports.wheels.from_index:
        # A dependency's dependency often counts on a package that only those who use it have.
        return bool(absence.condition) or evidence.is_required(start.distribution if start else folder)
    if not _is_in_shared_package(evidence, failing):
        return False
    top = top_name(absence.name)
    siblings = (holder for holder in evidence.imports.wheels.shipped.holders(top) if holder != folder)
    return top in evidence.namespaces or not any(evidence.requires(folder, sibling) for sibling in siblings)


def _finding(evidence: Evidence, imports: Sequence[FailingImport]) -> Finding:
    first = imports[0]
    absence, advice = first.absence, _advice(evidence, first)
    notes = [consequence(evidence, first), advice.why, absence.condition, absence.doubt]
    if len(imports) > 1:
        names = listed(sorted({failing.absence.missing for failing in imports[1:]}), None)
        notes.append(f"{counted(len(imports) - 1, 'more import')} of {names} would fail likewise.")
    # Whoever builds a release may well take the generated file in by other means.
    is_certain = absence.cause is not Cause.IGNORED and not _may_be_elsewhere(evidence, first)
    project = _project_as_package(evidence, first)
    if project and not project.metadata.entry_points and not evidence.is_required(project.path):
        is_certain = False  # it may be run, or even built, in the folder above
    return Finding(
        rule=RULE.name,
        severity="error" if is_certain and stops_release(evidence, first) else "warning",
        path=first.site.path,
        line=first.line,
        message=f"{first.site.importer} imports {absence.name}, which {_predicament(evidence, first)}",
        level=first.site.importer if first.problem.kind == "relative" else absence.missing,
        distribution=first.site.distribution,
        notes=tuple(filter(None, notes)),
        remedy=advice.remedy,
        instances=instances_of(imports),
        failure=failure_of(first),
        concerns="wheel" if _works_in_source_folder(first) or project else None,
        breaks=broken_by_imports(evidence, imports),
        # Modules that import their neighbours by bare names are meant to be run in their own folder.
        common_cause=parent(first.site.path) if absence.cause is Cause.NEIGHBOUR else "",
    )


def _works_in_source_folder(failing: FailingImport) -> bool:
    """Whether the import fails only as the importer's own wheel lays the files out."""
    absence = failing.absence
    if absence.cause in (Cause.LEFT_OUT, Cause.IGNORED):
        return absence.owner == failing.site.distribution
    return absence.cause is not Cause.NOWHERE or failing.problem.kind == "relative"


def _project_as_package(evidence: Evidence, failing: FailingImport) -> Distribution | None:
    """The project whose own folder the import takes for a package. It is one to code that runs in the folder above."""
    absence, is_relative = failing.absence, failing.problem.kind == "relative"
    project = evidence.distributions.get(absence.owner or failing.site.distribution)
    if project is None or not evidence.tree.is_file(join(project.path, "__init__.py")):
        return None
    if is_relative:
        package = join(parent(failing.site.path), *[".."] * (failing.site.statement.level - 1))
        return project if package == project.path else None
    place = join(project.path, *absence.name.split(".")[1:])
    has_source = evidence.tree.is_file(f"{place}/__init__.py") or evidence.tree.is_file(f"{place}.py")
    return project if has_source and basename(project.path) == absence.missing else None


def _predicament(evidence: Evidence, failing: FailingImport) -> str:
    if failing.problem.kind == "relative":
        return "would lie outside its top-level package"
    if failing.problem.kind == "no-name":
        return f"is neither a module nor a name in {parent_name(failing.absence.name)}"
    if evidence.is_installed_environment:
        return "is not installed"
    return "none of its requirements provides" if _is_in_shared_package(evidence, failing) else "no wheel holds"


def _advice(evidence: Evidence, failing: FailingImport) -> _Advice:
    absence = failing.absence
    owner = evidence.distributions.get(absence.owner or "")
    if absence.cause is Cause.LEFT_OUT and owner:
        return _Advice(
            f"{evidence.shown(absence.source)} exists, but {_exclude_setting(evidence, owner)} leaves it out.",
            "change that setting so that the wheel holds it, or remove the import",
        )
    if absence.cause is Cause.IGNORED and owner:
        setting = "tool.poetry.include" if owner.backend == "poetry" else "tool.hatch.build.artifacts"
        return _Advice(
            f"{evidence.shown(absence.source)} names its file, so {owner.backend} leaves it out even where it exists.",
            f"if it is generated, list it in {setting}; otherwise narrow the pattern and commit it",
        )
    if project := _project_as_package(evidence, failing):
        package = underscored(project.name) if failing.problem.kind == "relative" else absence.missing
        place = evidence.shown(join(project.path, "src", package))
        return _Advice(
            f"That takes the folder of {project.name} for a package. A wheel holds only what is inside the folder.",
            f"move the code into {place}/, and ship that package",
        )
    if failing.problem.kind == "relative":
        return _Advice(
            f"The file is shipped as {failing.site.importer}, and a relative import needs a package to count from.",
            "import it by its full name, or have the wheel ship the folder above as a package",
        )
    if absence.cause is Cause.BY_PATH:
        return _Advice(
            f"That is the file's path in the checkout. The wheel ships it as {absence.real_name}.",
            _how_to_import(evidence, failing, absence.real_name) + _UNLESS_RUN_IN_PLACE,
        )
    if absence.cause is Cause.NEIGHBOUR:
        stem = absence.real_name.rpartition(".")[2]
        by_protoc = ", or run protoc with the folder that holds the top-level package as its --proto_path"
        return _Advice(
            f"The module is shipped as {absence.real_name}. Python does not look for it beside the importing file.",
            _how_to_import(evidence, failing, absence.real_name)
            + (by_protoc if "_pb2" in stem else _UNLESS_RUN_IN_PLACE),
        )
    return _advice_without_cause(evidence, failing)


def _advice_without_cause(evidence: Evidence, failing: FailingImport) -> _Advice:
    absence, wheels = failing.absence, evidence.imports.wheels
    if similar := similar_module(wheels, failing.site.distribution, absence.name, partial(_serves, wheels, failing)):
        remedy = f"{_how_to_import(evidence, failing, similar)}, if that is meant"
        return _Advice(f"It may have been renamed or moved: there is {similar}.", remedy)
    if failing.problem.kind == "no-name" and (moved := advice_for_moved_name(evidence, failing)):
        return _Advice(*moved)
    if failing.problem.kind == "no-name" and (similar := evidence.imports.similar_name(failing.problem)):
        holder = evidence.shown(failing.problem.holder)
        return _Advice(f"It may have been renamed: {holder} has {similar}.", f"import {similar}, if that is meant")
    if absence.owner and absence.owner in evidence.distributions and "." not in absence.missing:
        namesake = evidence.distributions[absence.owner].name
        return _Advice(f"{namesake} ships no package of that name.", "correct the import, or have the wheel ship it")
    if absence.owner and absence.owner in evidence.distributions:
        where = f"{evidence.distributions[absence.owner].name} ships the package {parent_name(absence.missing)}"
        return _Advice(f"{where}, without such a module.", "correct or remove the import, or add the module")
    if evidence.is_installed_environment:
        return _Advice("", f"install what provides {absence.missing}, and have the importer require or ship it")
    return _Advice(
        "None of the checked distributions ships it, and no other is required.",
        f"require the distribution that provides {absence.missing}, or correct the import",
    )


def _serves(wheels: Wheels, failing: FailingImport, module: str) -> bool:
    """Whether a module has the names that the statement takes from the absent one."""
    statement = failing.site.statement
    is_imported_itself = failing.absence.name.rpartition(".")[2] in statement.names
    names = () if is_imported_itself else set(statement.names) - {"*"}
    has_names = all(wheels.shipped.holders(f"{module}.{name}") or may_bind(wheels, module, name) for name in names)
    return has_names and module != failing.site.importer


def _how_to_import(evidence: Evidence, failing: FailingImport, real_name: str) -> str:
    site, absence = failing.site, failing.absence
    package = site.importer if basename(site.path) == "__init__.py" else parent_name(site.importer)
    return how_to_import(evidence, site.path, failing.line, package, Renaming(absence.name, absence.missing, real_name))


def _exclude_setting(evidence: Evidence, owner: Distribution) -> str:
    """The setting with its place, where the project file has a line for it."""
    file = evidence.shown(owner.project_file)
    for key in ("wheel-exclude", "source-exclude", "exclude", "excludes"):
        if line := evidence.tree.find_line(owner.project_file, key):
            return f"`{key}` at {file}:{line}"
    return f"the choice of packages in {file}"


RULE = Rule(
    "missing-module",
    "Shipped code imports a module that no wheel holds",
    check,
    reads_imports=True,
)
