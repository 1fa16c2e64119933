from __future__ import annotations

from collections.abc import Iterator

from nslint.evidence import Evidence
from nslint.imports.loading import is_command
from nslint.imports.stdlib import standard_library
from nslint.model.distribution import Distribution, EntryPoint
from nslint.model.failures import Failure
from nslint.model.findings import Finding
from nslint.model.names import lineage, normalise, top_name
from nslint.model.paths import join
from nslint.rule import Rule
from nslint_rules.common.absences import Absence, Absences, Cause
from nslint_rules.common.renames import similar_module
from nslint_rules.common.source_folders import SourceFolders


def check(evidence: Evidence) -> Iterator[Finding]:
    absences = Absences(evidence)
    for distribution in evidence.import_scan.distributions.values():
        by_module = {each.module: each for each in reversed(distribution.metadata.entry_points)}
        for module, entry_point in by_module.items():
            if _is_module_elsewhere(evidence, distribution, entry_point):
                absence = absences.of_module(distribution.path, module)
                absence = absence or _own_absence(evidence, absences, distribution, module)
                if absence and _is_broken(evidence, absences, distribution, absence):
                    yield _finding(evidence, distribution, entry_point, absence)


def _is_module_elsewhere(evidence: Evidence, distribution: Distribution, entry_point: EntryPoint) -> bool:
    """Whether an entry point names a module, and one that its own wheel lacks. Some groups hold other values."""
    module = entry_point.module
    if distribution.doubts or not all(map(str.isidentifier, module.split("."))):
        return False
    if evidence.shipped(distribution.path, module) or top_name(module) in standard_library(evidence.repository.python):
        return False
    # Somebody else's plugin may name a module of its host, which is not installed and so never loads it.
    is_own = evidence.shipped(distribution.path, top_name(module)) is not None
    return not distribution.is_installed or is_own or is_command(entry_point)


def _own_absence(evidence: Evidence, absences: Absences, distribution: Distribution, module: str) -> Absence | None:
    """An import may be meant for any outside package. An entry point is meant for the project's own code, mostly."""
    folder = distribution.path
    if evidence.is_installed_environment or absences.is_present(folder, module):
        return None
    missing = next(step for step in lineage(module) if not absences.is_present(folder, step))
    folders = SourceFolders(evidence)
    if absences.is_made_at_run_time(folder, missing) or folders.may_generate(distribution, module):
        return None
    if absences.is_self_contained(folder) or _is_plainly_own(evidence, absences, distribution, module):
        source = folders.unshipped_source(distribution, module)
        return Absence(Cause.LEFT_OUT if source else Cause.NOWHERE, module, missing, distribution, source or "")
    return None


def _is_plainly_own(evidence: Evidence, absences: Absences, distribution: Distribution, module: str) -> bool:
    """Whether the name is the project's own name, the path of one of its files, or close to one of its modules."""
    names = {normalise(step) for step in lineage(module)}
    if not names.isdisjoint(absences.clean_install(distribution.path, True).outside_names):
        return False
    own_name = normalise(distribution.name)
    if own_name in names and not any(normalise(level) == own_name for level in evidence.namespaces):
        return not any(normalise(level) == own_name for level in evidence.shared_levels)
    places = [join(root, *module.split(".")) for root in (distribution.path, join(distribution.path, "src"))]
    if any(evidence.tree.is_file(place + ending) for place in places for ending in (".py", "/__init__.py")):
        return True
    similar = similar_module(evidence, distribution.path, module)
    is_near = similar is not None and (module.startswith("src.") or top_name(similar) == top_name(module))
    return is_near and top_name(module) not in evidence.namespaces


def _is_broken(evidence: Evidence, absences: Absences, distribution: Distribution, absence: Absence) -> bool:
    """A sibling's module breaks an entry point only if no requirement or extra can bring that sibling."""
    if absence.cause is not Cause.SIBLING or absence.owner is None:
        return True
    install = absences.clean_install(distribution.path, True)
    is_brought = absence.owner.path in install.members or not install.is_known or bool(install.outside)
    return not is_brought and not evidence.is_installed_environment and not distribution.metadata.is_private


def _finding(evidence: Evidence, distribution: Distribution, entry_point: EntryPoint, absence: Absence) -> Finding:
    module = entry_point.module
    kind = "command" if is_command(entry_point) else f"{entry_point.group} entry point"
    notes = ["It installs without complaint, and fails with ModuleNotFoundError when it is used."]
    remedy = "correct the module's name, ship the module, or remove the entry point"
    if absence.cause is Cause.SIBLING and absence.owner:
        remedy = f'add "{absence.owner.name}", which ships that module, to the dependencies'
    elif absence.cause is Cause.LEFT_OUT:
        notes.append(f"{absence.source} exists, but the wheel leaves it out.")
    elif similar := similar_module(evidence, distribution.path, module):
        remedy = f"name {similar}, if that is meant"
    lacks = "is not installed" if distribution.is_installed else "the wheel does not hold"
    return Finding(
        rule=RULE.name,
        severity="error",
        path=entry_point.path,
        line=evidence.tree.line_of(entry_point.path, module),
        message=f"the {kind} {entry_point.name} names {module}, which {lacks}",
        level=module,
        distribution=distribution.path,
        notes=tuple(notes),
        remedy=remedy,
        failure=Failure(kind="entry-point", distribution=distribution.path, module=module, missing=absence.missing),
    )


RULE = Rule(
    "broken-entry-point",
    "An entry point names a module that neither its distribution nor that one's dependencies ship",
    check,
)
