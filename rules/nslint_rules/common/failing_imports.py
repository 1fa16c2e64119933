"""What the import rules share: when a failing import counts, how grave it is, and the words for what it breaks."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence

from nslint.analysis.problems import Absence, Cause
from nslint.analysis.scan import FailingImport
from nslint.analysis.starts import Start, is_command
from nslint.evidence import Evidence
from nslint.model.distribution import Distribution, EntryPoint
from nslint.model.failures import Failure
from nslint.model.findings import Instance
from nslint.model.installs import Step
from nslint.model.names import normalise, required_name, top_name
from nslint.model.paths import ancestors
from nslint.model.support import is_for_development
from nslint.model.wording import listed
from nslint_rules.common.depth import Depths
from nslint_rules.common.projects import Projects


def grouped(evidence: Evidence, subject_of: Callable[[FailingImport], Hashable]) -> Iterator[list[FailingImport]]:
    """Group the failing imports that count by distribution and subject, the gravest of each group first.

    An import for which `subject_of` gives nothing is another rule's.
    """
    groups: dict[tuple[str, Hashable], list[FailingImport]] = {}
    misplaced: dict[str, bool] = {}
    for failing in evidence.imports.failing_imports:
        subject, folder = subject_of(failing), failing.site.distribution
        if not subject or not _counts(evidence, failing):
            continue
        if folder not in misplaced:
            misplaced[folder] = _is_misplaced(evidence, folder)
        if not misplaced[folder] or failing.absence.cause is Cause.SIBLING:
            groups.setdefault((folder, subject), []).append(failing)
    for imports in groups.values():
        yield sorted(imports, key=_prominence)


def start_of(failing: FailingImport) -> Start | None:
    """The package or entry point that fails with an import. None if only a module does that nothing loads."""
    starts = (start for start in failing.starts if start.role != "module" and not _comes_after_host(start, failing))
    is_optional = failing.absence.condition or failing.problem.optional_sibling
    return next(filter(_cannot_do_without, starts) if is_optional else starts, None)


def _comes_after_host(start: Start, failing: FailingImport) -> bool:
    """Whether a plugin's cycle runs through another top-level package. That is its host, which is imported first."""
    if start.role != "plugin" or failing.problem.kind != "cycle":
        return False
    importers = {frame.importer for frame in failing.problem.frames if "." not in frame.importer}
    return bool(importers - {top_name(start.module)})


def is_main_command(distribution: Distribution, entry_point: EntryPoint) -> bool:
    """Whether a command is what the distribution is installed for: its only one, or one with its name."""
    commands = list(filter(is_command, distribution.metadata.entry_points))
    return len(commands) == 1 or normalise(entry_point.name) == normalise(distribution.name)


def is_on_offer(evidence: Evidence, failing: FailingImport) -> bool:
    """Whether an extra for users names what a package or an entry point lacks."""
    start = start_of(failing)
    return start is not None and not all(map(is_for_development, _extras_that_help(evidence, start, failing.absence)))


def _cannot_do_without(start: Start) -> bool:
    """Whether a start must work without extras. A plugin, or a command that names an extra, need not."""
    if start.entry_point:
        return start.role == "command" and not start.entry_point.extras
    return start.role in ("main package", "every module")


def _counts(evidence: Evidence, failing: FailingImport) -> bool:
    """Whether a failing import is worth a finding."""
    start, absence, folder = start_of(failing), failing.absence, failing.site.distribution
    # A module that nothing loads is optional if an extra serves it, or if it says which sibling it needs.
    is_optional = absence.condition or (absence.cause is Cause.SIBLING and failing.problem.raised_as)
    if folder not in evidence.distributions or (start is None and is_optional):
        return False
    if _is_another_wheels_code(evidence, failing):
        return False
    if start and absence.condition and _is_part_of_extra(evidence, start, absence):
        return False
    is_outside = failing.problem.kind == "absent" and absence.owner is None and absence.cause is Cause.NOWHERE
    if evidence.is_installed_environment and is_outside and start and start.role == "plugin":
        return False  # its host is not installed, and so never loads it
    if folder not in evidence.imports.wheels.from_index:
        return True
    # A published distribution has many modules that work only beside something else.
    if start and (start.role == "main package" or not absence.condition):
        return start.role != "every module" or not is_outside
    return not absence.condition and _is_mismatch(evidence, failing)


def _is_another_wheels_code(evidence: Evidence, failing: FailingImport) -> bool:
    """Whether a sample's module lies in a package of the project around it, and is judged under its name there."""
    folder = failing.site.distribution
    if folder not in evidence.repository.samples:
        return False
    outer = (evidence.distributions[above] for above in ancestors(folder) if above in evidence.distributions)
    return any(failing.site.path in member.files.values() for member in outer if member.path != folder)


def _is_part_of_extra(evidence: Evidence, start: Start, absence: Absence) -> bool:
    """Whether a command or a package is named after the extra that it needs, as `acme-worker` and `acme.worker` are."""
    command = start.entry_point.name if start.entry_point else ""
    words = set(normalise(f"{command}-{start.module}").split("-"))
    words -= set(normalise(evidence.distributions[start.distribution].name).split("-"))
    return any(words.issuperset(extra.split("-")) for extra in _extras_that_help(evidence, start, absence))


def _extras_that_help(evidence: Evidence, start: Start, absence: Absence) -> list[str]:
    """The extras of the start's distribution that name what is absent."""
    sibling = evidence.distributions.get(absence.owner or "")
    needed = absence.real_name or (normalise(sibling.name) if sibling else "")
    extras = evidence.distributions[start.distribution].metadata.extras
    return [extra for extra, texts in extras.items() if needed in map(required_name, texts)]


def _is_mismatch(evidence: Evidence, failing: FailingImport) -> bool:
    """Whether a module lacks something of a distribution that its own requires, or shares a namespace with."""
    folder, shipped = failing.site.distribution, evidence.imports.wheels.shipped
    owner = failing.absence.owner or failing.problem.holder_distribution
    if not owner or owner == folder or owner not in evidence.distributions:
        return False
    return evidence.requires(folder, owner) or shipped.holds(folder, top_name(failing.problem.module))


def _is_misplaced(evidence: Evidence, folder: str) -> bool:
    """Whether a wheel has its code at the wrong depth. That is one fault, however many imports fail by it."""
    projects, distribution = Projects(evidence), evidence.distributions[folder]
    if distribution.is_installed or not projects.has_known_wheel(distribution):
        return False
    return bool(Depths(evidence, projects).misplaced(distribution))


def _prominence(failing: FailingImport) -> tuple[bool, bool, bool, str]:
    start = start_of(failing)
    return start is None, bool(failing.absence.doubt), bool(start and start.entry_point), failing.site.path


def stops_release(evidence: Evidence, failing: FailingImport) -> bool:
    """Whether a package or an entry point surely fails.

    It may be meant for those who choose an extra: a command that says so as it fails, and anything but the main package
    and the main command where the extra is for users.
    """
    start = start_of(failing)
    if start is None or failing.absence.doubt:
        return False
    if not failing.absence.condition:
        return True
    if start.entry_point is None:
        return start.role == "main package" or not is_on_offer(evidence, failing)
    is_main = is_main_command(evidence.distributions[start.distribution], start.entry_point)
    return not failing.problem.raised_as and (is_main or not is_on_offer(evidence, failing))


def _shown_by(failing: FailingImport) -> Start:
    """The import or entry point that shows the failure. A cycle fails only where it is entered at the right module."""
    importer = Start(failing.site.distribution, failing.site.importer, "module")
    if failing.problem.kind != "cycle":
        return start_of(failing) or importer
    return start_of(failing) or min(failing.starts, key=lambda start: ("._" in start.module, start.module.count(".")))


def failure_of(failing: FailingImport) -> Failure:
    start, sibling = _shown_by(failing), failing.problem.optional_sibling
    return Failure(
        install=(Step("wheel", sibling), Step("wheel", start.distribution)) if sibling else (),
        kind="entry-point" if start.entry_point else "import",
        distribution=start.distribution,
        module=start.module,
        missing=failing.absence.missing,
    )


def consequence(evidence: Evidence, failing: FailingImport) -> str:
    """What fails, and when."""
    start = _shown_by(failing)
    others = {other.distribution for other in failing.starts if _cannot_do_without(other)} - {start.distribution}
    names = sorted(evidence.distributions[folder].name for folder in others)
    return _what_fails(evidence, failing, start) + (f" That breaks {listed(names)} too." if names else "")


def _what_fails(evidence: Evidence, failing: FailingImport, start: Start) -> str:
    is_as_installed = evidence.is_installed_environment and failing.absence.cause is not Cause.SIBLING
    name = evidence.distributions[start.distribution].name
    when = "In this environment" if is_as_installed else f"After a clean install of {name}"
    if sibling := failing.problem.optional_sibling:
        when = f"Even with the extra that brings {evidence.distributions[sibling].name}"
    if start.entry_point:
        kind = "command" if start.role == "command" else f"{start.entry_point.group} entry point"
        return f"{when}, the {kind} {start.entry_point.name} fails to load."
    if start.role == "every module":
        return f"{when}, `import {start.module}` fails, as does every other module of {start.package} that has code."
    if start.role == "module":
        return f"{when}, `import {start.module}` fails. No package or entry point loads that as it starts."
    return f"{when}, `import {start.module}` fails."


def advice_for_moved_name(evidence: Evidence, failing: FailingImport) -> tuple[str, str] | None:
    """A note and a remedy, if another module of the wheel defines the name that an import does not find."""
    home = evidence.imports.new_home(failing.problem)
    if home is None or home == failing.site.importer:
        return None
    name = failing.problem.module.rpartition(".")[2]
    return f"It may have moved: {home} has that name.", f"import {name} from {home}, if that is meant"


def instances_of(imports: Sequence[FailingImport]) -> tuple[Instance, ...]:
    """Return an instance for each file, and each thing that it lacks."""
    lines = {(failing.site.path, failing.absence.missing): failing.line for failing in reversed(imports)}
    return tuple(Instance(path, name, imports[0].site.distribution, line) for (path, name), line in lines.items())
