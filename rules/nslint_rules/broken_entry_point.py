from __future__ import annotations

from collections.abc import Iterator

from nslint.analysis.loading import is_command
from nslint.evidence import Evidence
from nslint.importsystem.stdlib import standard_library
from nslint.model.distribution import Distribution, EntryPoint
from nslint.model.failures import Failure
from nslint.model.findings import Finding, Instance
from nslint.model.names import lineage, normalise, top_name
from nslint.model.paths import join
from nslint.rule import Rule
from nslint_rules.common.imports.absences import Absences
from nslint_rules.common.imports.causes import Absence, Cause
from nslint_rules.common.imports.contents import Contents, is_shared
from nslint_rules.common.imports.declaring import how_to_require
from nslint_rules.common.imports.renames import modules_of, similar_module
from nslint_rules.common.imports.source_folders import SourceFolders

_NAMES_OF_MAIN_MODULES = frozenset({"cli", "main", "__main__", "app", "commands"})


def check(evidence: Evidence) -> Iterator[Finding]:
    absences = Absences(evidence)
    for distribution in evidence.import_scan.distributions.values():
        by_module = {each.module: each for each in reversed(distribution.metadata.entry_points)}
        for module, entry_point in by_module.items():
            if _is_module_elsewhere(evidence, distribution, entry_point):
                contents = absences.contents(distribution.path)
                absence = absences.of_module(distribution.path, module) or _own_absence(absences, contents, module)
                if absence and _is_broken(contents, absence):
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


def _own_absence(absences: Absences, contents: Contents, module: str) -> Absence | None:
    """An import may be meant for any outside package. An entry point is meant for the project's own code, mostly."""
    evidence, distribution = contents.evidence, contents.distribution
    if evidence.is_installed_environment or contents.holders(module):
        return None
    if evidence.import_scan.shipped.holders(module) and not contents.install.is_known:
        return None  # a sibling ships it, and only a build can tell whether that is required
    missing = contents.first_missing(module)
    if contents.is_made_at_run_time(missing) or absences.generated.may_be(distribution, module):
        return None
    if contents.is_self_contained or _is_plainly_own(contents, module):
        source = SourceFolders(evidence).unshipped_source(distribution, module)
        return Absence(Cause.LEFT_OUT if source else Cause.NOWHERE, module, missing, distribution, source or "")
    return None


def _is_plainly_own(contents: Contents, module: str) -> bool:
    """Whether the name is the project's own name, the path of one of its files, or close to one of its modules."""
    evidence, folder = contents.evidence, contents.folder
    steps = {normalise(step): step for step in lineage(module)}
    if not contents.with_extras.outside_names.isdisjoint(steps):
        return False
    if own_package := steps.get(normalise(contents.distribution.name)):
        return not is_shared(evidence, own_package)
    places = [join(root, *module.split(".")) for root in (folder, join(folder, "src"))]
    if any(evidence.tree.is_file(place + ending) for place in places for ending in (".py", "/__init__.py")):
        return True
    if top_name(module) in evidence.namespaces:
        return False
    similar = similar_module(evidence, folder, module)
    if similar and (module.startswith("src.") or top_name(similar) == top_name(module)):
        return True
    # The outer packages were forgotten or renamed: `web.cli` or `shop.web.cli` for `acme.web.cli`.
    ending = "." + ".".join(module.split(".")[-2:])
    is_telling = "." in module or module in _NAMES_OF_MAIN_MODULES
    is_shipped_deeper = any(f".{each}".endswith(ending) for each in modules_of(evidence, folder))
    return is_telling and is_shipped_deeper and not contents.requires_outside_like(top_name(module))


def _is_broken(contents: Contents, absence: Absence) -> bool:
    """A sibling's module breaks an entry point only if no requirement or extra is likely to bring that sibling."""
    if absence.cause is Cause.IGNORED:
        return False
    if absence.cause is not Cause.SIBLING or absence.owner is None:
        return True
    install, distribution = contents.with_extras, contents.distribution
    if absence.owner.path in install.members or not install.is_known:
        return False
    is_of_family = contents.evidence.import_scan.shipped.holds(contents.folder, top_name(absence.name))
    if install.outside and (not is_of_family or contents.outside_relative(absence.name)):
        return False
    return not distribution.is_installed and not distribution.metadata.is_private


def _finding(evidence: Evidence, distribution: Distribution, entry_point: EntryPoint, absence: Absence) -> Finding:
    module = entry_point.module
    kind = "command" if is_command(entry_point) else f"{entry_point.group} entry point"
    notes = ["It installs without complaint, and fails with ModuleNotFoundError when it is used."]
    remedy = "correct the module's name, ship the module, or remove the entry point"
    if absence.cause is Cause.SIBLING and absence.owner:
        notes.append(f"{absence.owner.name} ships that module, and is not required.")
        remedy = how_to_require(evidence, distribution, absence.owner)
    elif absence.cause is Cause.LEFT_OUT:
        notes.append(f"{absence.source} exists, but the wheel leaves it out.")
        hint = (absence.owner or distribution).selection.hint
        remedy = hint if hint and not absence.is_excluded else "ship that module, or remove the entry point"
    elif similar := similar_module(evidence, distribution.path, module):
        remedy = f"name {similar}, if that is meant"
    line = evidence.tree.line_of(entry_point.path, module)
    lacks = "is not installed" if distribution.is_installed else "the wheel does not hold"
    return Finding(
        rule=RULE.name,
        severity="error",
        path=entry_point.path,
        line=line,
        message=f"the {kind} {entry_point.name} names {module}, which {lacks}",
        level=module,
        distribution=distribution.path,
        notes=tuple(notes),
        remedy=remedy,
        instances=tuple(
            Instance(each.path, each.name, distribution.path, line)
            for each in distribution.metadata.entry_points
            if each.module == module
        ),
        failure=Failure(kind="entry-point", distribution=distribution.path, module=module, missing=absence.missing),
    )


RULE = Rule(
    "broken-entry-point",
    "An entry point names a module that neither its distribution nor that one's dependencies ship",
    check,
)
