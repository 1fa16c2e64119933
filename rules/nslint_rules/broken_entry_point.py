from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from nslint.analysis.problems import Absence, Cause, Problem
from nslint.analysis.similar_names import may_bind, similar_module
from nslint.analysis.starts import is_command
from nslint.evidence import Evidence
from nslint.model.distribution import Distribution, EntryPoint
from nslint.model.failures import Failure
from nslint.model.findings import Finding, Instance
from nslint.model.names import parent_name, top_name
from nslint.model.roles import Artifact
from nslint.model.support import is_for_development, is_support
from nslint.rule import Rule
from nslint_rules.common.breakages import broken_entry_point
from nslint_rules.common.declaring import how_to_require
from nslint_rules.common.failing_imports import is_main_command
from nslint_rules.common.packaging_advice import how_to_ship

# An editable install has what the wheel leaves out, and whoever installs an unpublished project has its siblings too.
_CONCERNS: dict[Cause, Artifact] = {Cause.LEFT_OUT: "wheel", Cause.SIBLING: "release"}


def check(evidence: Evidence) -> Iterator[Finding]:
    by_target: dict[tuple[str, Problem], list[EntryPoint]] = {}
    for problem, start in evidence.imports.failing_entry_points:
        distribution = evidence.distributions[start.distribution]
        if start.entry_point and _is_broken(evidence, distribution, start.entry_point, problem):
            by_target.setdefault((start.distribution, problem), []).append(start.entry_point)
    for (folder, problem), entry_points in by_target.items():
        yield _finding(evidence, evidence.distributions[folder], entry_points, problem)


def _is_broken(evidence: Evidence, distribution: Distribution, entry_point: EntryPoint, problem: Problem) -> bool:
    absence = problem.absence
    if distribution.doubts or _host_reads_dotted_names(evidence, entry_point):
        return False
    if _names_data_file(distribution, entry_point):
        return False
    if absence is None or problem.kind == "no-name":
        return True
    if distribution.is_installed:
        # Somebody else's plugin may name a module of its host, which is not installed and so never loads it.
        is_own = evidence.shipped(distribution.path, top_name(entry_point.module)) is not None
        return absence.cause is not Cause.SIBLING and (is_own or is_command(entry_point))
    if absence.cause is Cause.SIBLING:
        return not (absence.condition or absence.doubt)
    return absence.cause not in (Cause.IGNORED, Cause.OUTSIDE) and not absence.doubt


def _names_data_file(distribution: Distribution, entry_point: EntryPoint) -> bool:
    """Whether a plugin is written `package:settings.yaml`, and the wheel has that file for its host to open."""
    path = f"{entry_point.module.replace('.', '/')}/{entry_point.attribute}"
    return not is_command(entry_point) and path in distribution.files and not path.endswith(".py")


def _host_reads_dotted_names(evidence: Evidence, entry_point: EntryPoint) -> bool:
    """Whether all the plugins of a group, and several, are written `module.Name`. One alone has forgotten its colon."""
    if entry_point.attribute or is_command(entry_point):
        return False
    plugins = [
        plugin
        for member in evidence.distributions.values()
        for plugin in member.metadata.entry_points
        if plugin.group == entry_point.group
    ]
    holders = (evidence.shippers(parent_name(plugin.module)).values() for plugin in plugins)
    are_in_modules = all(any(shipped.kind == "module" for shipped in holder) for holder in holders)
    return len(plugins) > 1 and are_in_modules


def _finding(
    evidence: Evidence, distribution: Distribution, entry_points: list[EntryPoint], problem: Problem
) -> Finding:
    first = entry_points[0]
    kind = "command" if is_command(first) else f"{first.group} entry point"
    if problem.module == first.module and problem.absence:
        lacks = "is not installed" if distribution.is_installed else "the wheel does not hold"
        message = f"the {kind} {first.name} names {first.module}, which {lacks}"
        note, remedy = _advice_for_module(evidence, distribution, first, problem.absence)
        failure = Failure(
            kind="entry-point", distribution=distribution.path, module=first.module, missing=problem.absence.missing
        )
    else:
        name = problem.module.rpartition(".")[2]
        message = f"the {kind} {first.name} names {name} in {first.module}, which has no such name"
        note, remedy = "", _advice_for_name(evidence, distribution, first, problem)
        failure = Failure(kind="from-import", distribution=distribution.path, module=first.module, missing=name)
    line = evidence.tree.line_of(first.path, first.module if problem.module == first.module else first.attribute)
    # A published distribution that came along with another is there for its modules, and is not the user's to mend.
    is_dependency = distribution.path in evidence.imports.wheels.from_index and evidence.is_required(distribution.path)
    is_for_developers = _serves_in_checkout(distribution, first, problem)
    if is_for_developers:
        note += " It may be meant only for developers, whose editable install has it."
    may_be_outside = _may_be_outside(evidence, distribution, problem)
    if may_be_outside:
        note += " The project lists none of the outside packages that it imports, so one of those may have the module."
    return Finding(
        rule=RULE.name,
        severity="warning" if is_dependency or is_for_developers or may_be_outside else "error",
        path=first.path,
        line=line,
        message=message,
        level=problem.module,
        distribution=distribution.path,
        notes=tuple(filter(None, ("It installs without complaint, and fails when it is used.", note.strip()))),
        remedy=remedy,
        instances=tuple(Instance(broken.path, broken.name, distribution.path, line) for broken in entry_points),
        failure=failure,
        concerns=_CONCERNS.get(problem.absence.cause, "entry points") if problem.absence else "entry points",
        breaks=tuple(broken_entry_point(distribution.path, broken) for broken in entry_points),
    )


def _may_be_outside(evidence: Evidence, distribution: Distribution, problem: Problem) -> bool:
    """Whether not even the top-level package is here, in a project that keeps its requirements elsewhere."""
    absence = problem.absence
    if absence is None or absence.cause is not Cause.NOWHERE or "." in absence.missing:
        return False
    return bool(evidence.roles.unlisted_requirements(distribution.path))


def _serves_in_checkout(distribution: Distribution, entry_point: EntryPoint, problem: Problem) -> bool:
    """Whether a command's module lies beside the package, among the scripts and tests. It works where those do."""
    if problem.absence is None or problem.absence.cause is not Cause.LEFT_OUT:
        return False
    top = top_name(entry_point.module)
    is_among_scripts = is_for_development(top) or any(map(is_support, (top, *top.split("_"))))
    return is_among_scripts and not is_main_command(distribution, entry_point)


def _advice_for_name(evidence: Evidence, distribution: Distribution, entry_point: EntryPoint, problem: Problem) -> str:
    if problem.holder:
        if similar := evidence.imports.similar_name(problem):
            return f"name {similar}, if that is meant"
        home = evidence.imports.new_home(problem)
        # Any script may have a `main`, so that name shows no move.
        if home and entry_point.attribute != "main" and _could_be_target(evidence, distribution, entry_point, home):
            return f"name {home}:{entry_point.attribute}, if that is meant"
    return "correct the name, or remove the entry point"


def _could_be_target(evidence: Evidence, distribution: Distribution, entry_point: EntryPoint, module: str) -> bool:
    """Whether a module has the entry point's attribute, and that is not what another command is there for."""
    attribute = entry_point.attribute
    if any((other.module, other.attribute) == (module, attribute) for other in distribution.metadata.entry_points):
        return False
    return not attribute or may_bind(evidence.imports.wheels, module, top_name(attribute))


def _advice_for_module(
    evidence: Evidence, distribution: Distribution, entry_point: EntryPoint, absence: Absence
) -> tuple[str, str]:
    """A note, and the remedy."""
    owner = evidence.distributions.get(absence.owner or "", distribution)
    if absence.cause is Cause.SIBLING:
        return f"{owner.name} ships that module, and is not required.", how_to_require(evidence, distribution, owner)
    if absence.cause is Cause.LEFT_OUT:
        is_excluded = evidence.imports.is_excluded(absence)
        hint = "" if is_excluded else how_to_ship(evidence, owner, {absence.name: absence.source})
        return (
            f"{evidence.shown(absence.source)} exists, but the wheel leaves it out.",
            hint or "ship that module, or remove the entry point",
        )
    fits = partial(_could_be_target, evidence, distribution, entry_point)
    if similar := similar_module(evidence.imports.wheels, distribution.path, absence.name, fits):
        return "", f"name {similar}, if that is meant"
    return "", "correct the module's name, ship the module, or remove the entry point"


RULE = Rule(
    "broken-entry-point",
    "An entry point names a module that is not shipped, or a name that the module lacks",
    check,
    reads_imports=True,
)
