"""One distribution beside other versions of its siblings, and what it imports that those lack."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from nslint.analysis.absences import Absences, Answer
from nslint.analysis.clean_installation import CleanInstallation, CleanInstallations
from nslint.analysis.contents import InstallContents
from nslint.analysis.distribution_survey import DistributionSurvey
from nslint.analysis.follower import ModuleRun
from nslint.analysis.installation import FoundModule, Installation
from nslint.analysis.modules_at_hand import ModulesAtHand
from nslint.analysis.problems import Absence, Cause, Problem, Unknown
from nslint.analysis.runtime_modules import provided_at_run_time
from nslint.analysis.shipped import ShippedNames
from nslint.analysis.starts import Start, is_meant_for_import
from nslint.analysis.survey import Survey
from nslint.analysis.wheels import Wheels
from nslint.files.mounted import MountedTree
from nslint.importsystem.sources import Sources
from nslint.model.distribution import Distribution
from nslint.model.names import normalise, parent_name, top_name
from nslint.model.viewpoint import Viewpoint
from nslint.pysource.actions import Import
from nslint.pysource.module_code import ModuleCode
from nslint.pysource.skim import Skimmer
from nslint.releases.sources import ReleasedSources

_INDENTED_IMPORT = re.compile(rb"\n[ \t]+((?:from|import)[ \t]+\w[^\n(#]*(?:\([^)]*\))?)")


class Lack(NamedTuple):
    """A module or a name that an import statement asks of a sibling in vain."""

    problem: Problem
    sibling: str  # its normalised name
    installation: Installation
    start: Start | None  # what fails with it; None for an import in a function
    line: int = 0  # known so far only for an import in a function

    @property
    def name(self) -> str:
        return self.problem.module

    @property
    def key(self) -> tuple[str, str]:
        return self.problem.frames[-1].importer, self.name

    @property
    def is_grave(self) -> bool:
        """Whether a package or an entry point fails."""
        return self.start is not None and self.start.role != "module"


class Lacks(NamedTuple):
    failing: list[Lack]  # the gravest first
    unknown: list[Lack]


class MixedInstalls:
    """The siblings are taken to import by themselves, so only the modules that are asked for are read."""

    def __init__(self, today: Wheels, sources: ReleasedSources | None) -> None:
        """Without `sources`, all that is installed lies in today's tree."""
        self._today = today
        self._sources = sources
        self.reader = sources or today.reader
        self._shipped = cache(lambda distribution: ShippedNames([distribution]))
        self._survey = cache(self._survey_anew)
        self._in_functions = cache(ModuleCode.imports_in_functions)
        self._indented = cache(self._indented_imports)
        self._skimmer = Skimmer()
        self._python_files = Sources(sources.tree, ()) if sources else today.sources

    def survey(
        self, importer: Distribution, members: Iterable[Distribution], earlier: Iterable[Distribution] = ()
    ) -> Lacks:
        """`earlier` are releases of the members, which tell whose a module is that nobody ships today."""
        return self._survey(importer, frozenset(members) - {importer}, frozenset(earlier))

    def confirmed(self, lacks: Sequence[Lack]) -> list[Lack]:
        """Return the lacks that the parser finds too and that no hook of the sibling's supplies, with their lines."""
        lacks = [lack for lack in lacks if not _may_be_supplied(lack)]
        lines = (lack.line or self._line_of(lack) for lack in lacks)
        return [lack._replace(line=line) for lack, line in zip(lacks, lines, strict=True) if line]

    def _line_of(self, lack: Lack) -> int | None:
        site = lack.problem.frames[-1]
        return self.reader.code(site.path).line_of(site.statement)

    def _survey_anew(
        self, importer: Distribution, siblings: frozenset[Distribution], earlier: frozenset[Distribution]
    ) -> Lacks:
        wheels = self._wheels((importer, *sorted(siblings, key=lambda sibling: sibling.path)))
        installation = CleanInstallations(wheels)[importer.path]
        formerly = {normalise(release.name): self._shipped(release) for release in earlier}
        installation.absences = absences = _MixedAbsences(installation.contents, self._today, formerly)
        survey = _ImporterSurvey(importer.path)
        met: list[tuple[Problem, Start | None, int]] = [
            (problem, start, 0)
            for problem, start in DistributionSurvey(wheels, survey, installation, importer).failures
        ]
        met += [(problem, None, 0) for problem in survey.unknown_problems()]
        met += self._met_in_functions(survey, installation, importer)
        lacks: dict[tuple[str, str], Lack] = {}
        for problem, start, line in met:
            is_own = problem.frames and problem.frames[-1].distribution == importer.path
            if is_own and problem.kind in ("absent", "no-name") and (sibling := absences.answerable_for(problem)):
                lack = Lack(problem, normalise(sibling.name), installation, start, line)
                if lack.key not in lacks or _gravity(lack) < _gravity(lacks[lack.key]):
                    lacks[lack.key] = lack
        ordered = sorted(lacks.values(), key=_gravity)
        unknown = [lack for lack in ordered if lack.problem.unknown]
        return Lacks(ordered[: len(ordered) - len(unknown)], unknown)

    def _met_in_functions(
        self, survey: _ImporterSurvey, installation: CleanInstallation, importer: Distribution
    ) -> Iterator[tuple[Problem, None, int]]:
        """A file is parsed only if one of its indented imports would fail."""
        for module in installation.contents.wheels.shipped.modules(importer.path):
            code = self.reader.code(module.source)
            statements = self._indented(code) if is_meant_for_import(module.name) else ()
            found = installation.route(module.name).target if statements else None
            if found and any(survey.of_statement(found, statement) for statement in statements):
                for statement, line in self._in_functions(code):
                    yield from ((problem, None, line) for problem in survey.of_statement(found, statement))

    def _indented_imports(self, code: ModuleCode) -> list[Import]:
        statements = (self._skimmer.actions(b"\n" + text) for text in _INDENTED_IMPORT.findall(code.text()))
        return [action for actions in statements for action in actions or () if isinstance(action, Import)]

    def _wheels(self, members: tuple[Distribution, ...]) -> Wheels:
        repository, settings = self._today.repository._replace(distributions=members), self._today.settings
        if sources := self._sources:
            mounts = {
                name: tree for member in members if (tree := sources.mounts.get(name := member.path.split("/")[0]))
            }
            known = (sources.pyprojects, repository.pyprojects)
            pyprojects = {
                member.path: table[member.path] for table in known for member in members if member.path in table
            }
            repository = repository._replace(tree=MountedTree(repository.tree, mounts), pyprojects=pyprojects)
            # A release's files are named as an archive's are: the same from any folder.
            viewpoint = Viewpoint(settings.viewpoint.folder, (*settings.viewpoint.archives, *mounts))
            settings = settings._replace(viewpoint=viewpoint)
        wheels = Wheels(repository, settings)
        wheels.reader, wheels.locks, wheels.sources = self.reader, self._today.locks, self._python_files
        wheels.shipped = ShippedNames.joined(map(self._shipped, members))
        return wheels


def _may_be_supplied(lack: Lack) -> bool:
    """Whether a package on the way, or a module that it holds and imports, registers the module or sets the name."""
    problem, route = lack.problem, lack.installation.route
    holder = route(parent_name(problem.absence.missing if problem.absence else lack.name) or lack.name)
    loaded = list(holder.files)
    for package in holder.files:
        loaded += (found for found in _NearestModules().imported_by(package) if parent_name(found.name) == package.name)
    if problem.kind == "no-name" and holder.target:
        return _NearestModules().that_assign(holder.target, lack.name.rpartition(".")[2], loaded) is not None
    hooks = [found for found in loaded if found.code and found.code.hook_text]
    return (
        problem.absence is not None
        and provided_at_run_time(problem.absence, lack.installation, None, hooks) is not None
    )


class _NearestModules(ModulesAtHand):
    """Does not go through a whole release for each name that it lacks."""

    def _reached_from(self, modules: list[FoundModule], holder: FoundModule) -> list[FoundModule]:
        return modules


def _gravity(lack: Lack) -> tuple[bool, bool, bool, bool]:
    return (
        bool(lack.problem.unknown),
        not lack.is_grave,
        lack.start is None,
        bool(lack.start and lack.start.entry_point),
    )


class _ImporterSurvey(Survey):
    """Runs the modules of one distribution. Of the others it only asks what they hold."""

    def __init__(self, folder: str) -> None:
        super().__init__()
        self._folder = folder
        self._at_hand = _NearestModules()

    def _load(self, found: FoundModule, importer: ModuleRun) -> int:
        return super()._load(found, importer) if found.distribution == self._folder else 0

    def of_statement(self, found: FoundModule, statement: Import) -> list[Problem]:
        """What a statement runs into once its module has been imported."""
        problems = self._import(ModuleRun(found, found.installation, None), statement)
        return [problem for _, problem in self.problems_in(problems) if len(problem.frames) == 1]

    def unknown_problems(self) -> list[Problem]:
        return [problem for problem in self._problems if problem and problem.unknown]


class _MixedAbsences(Absences):
    """Knows that a module is a sibling's, and no outside package's, if another version of the sibling has it."""

    def __init__(self, contents: InstallContents, today: Wheels, formerly: Mapping[str, ShippedNames]) -> None:
        super().__init__(contents)
        self._formerly = formerly
        self._today = today
        members = contents.wheels.distributions.values()
        self._others = {normalise(member.name): member for member in members if member.path != contents.folder}

    def of_import(self, name: str, missing: str, importer: FoundModule, names: tuple[str, ...]) -> Answer:
        """Only a sibling's modules are of interest here, and in `from acme import tax` it is the name that tells."""
        inner = [f"{name}.{taken}" for taken in names if self._bringing(f"{name}.{taken}")]
        return self.of_module(inner[0] if inner else name, missing)

    def _doubt_about(self, folder: str) -> Unknown | None:
        return None  # the versions were chosen to fit

    def _of_module(self, name: str, missing: str) -> Answer:
        sibling = self._bringing(name)
        if sibling is None:
            is_of_sibling = "." in missing and self._contents.owner_of(missing) != self._contents.folder
            return super()._of_module(name, missing) if is_of_sibling else None
        if reason := self._generated.way_to_make(sibling, name):
            return Unknown(reason)
        contents = self._contents
        may_come_from_outside = "." not in missing or contents.owner_of(missing) is None
        if may_come_from_outside and not contents.install.is_known:
            return Unknown(f"only a build can tell what {sibling.name} requires")
        is_named_for_it = may_come_from_outside and contents.relatives_of(top_name(name), missing.rpartition(".")[2])
        if is_named_for_it or contents.has_requirement_named_for(name, missing):
            return None
        return Absence(Cause.NOWHERE, name, missing, sibling.path)

    def _bringing(self, name: str) -> Distribution | None:
        """The member that ships a module today, or else the one that has since come to require its owner."""
        today = self._today
        holders = today.shipped.holders(name)
        for holder in holders:
            if sibling := self._others.get(normalise(today.distributions[holder].name)):
                return sibling
        for member in today.distributions.values() if holders else ():
            sibling = self._others.get(normalise(member.name), member)
            if sibling is not member and any(today.requirements.brings(member.path, holder) for holder in holders):
                return sibling
        return next((self._others[other] for other, shipped in self._formerly.items() if shipped.holders(name)), None)

    def answerable_for(self, problem: Problem) -> Distribution | None:
        absence = problem.absence
        if absence and (absence.doubt or absence.cause not in (Cause.NOWHERE, Cause.LEFT_OUT)):
            return None
        folder = (absence and absence.owner) or problem.holder_distribution
        owner = self._contents.wheels.distributions.get(folder) or self._bringing(problem.module)
        return owner if owner and owner.path != self._contents.folder else None
