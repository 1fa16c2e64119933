"""The imports of all shipped modules, followed once for all the rules."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from nslint.analysis.clean_installation import CleanInstallations
from nslint.analysis.distribution_survey import DistributionSurvey, Met
from nslint.analysis.environment_installation import EnvironmentInstallation
from nslint.analysis.follower import Follower, ModuleRun
from nslint.analysis.installation import FoundModule
from nslint.analysis.problems import Absence, Cause, Frame, Problem
from nslint.analysis.similar_names import homes_of_definitions, similar_words
from nslint.analysis.starts import Start, is_judged, starts_of
from nslint.analysis.survey import Survey
from nslint.analysis.wheels import Wheels, is_built
from nslint.model.distribution import Distribution, Doubt
from nslint.model.findings import Unjudged
from nslint.model.paths import parent
from nslint.model.settings import Settings
from nslint.pysource.conditions import ANY_PYTHON
from nslint.repository import UNOWNED, Repository

_MANY_FILES = 1000  # below this, starting a process costs what it saves
_NEVER_OPENED = (".py", ".pyi", ".pyc", "/py.typed")


class Surveyed(NamedTuple):
    """What was found in one distribution."""

    failures: Sequence[Met] = ()
    unjudged: Sequence[Unjudged] = ()
    data_readers: Sequence[str] = ()  # the modules that may open a file which the wheel lacks
    unread: Sequence[Doubt] = ()
    stopped: Sequence[Met] = ()  # all that fails, where `failures` has one example for the modules


class FailingImport(NamedTuple):
    """An import statement that fails."""

    problem: Problem
    starts: tuple[Start, ...]  # what runs into it: first of its own distribution, and last a mere module
    line: int = 0  # known once it is `confirmed`

    @property
    def site(self) -> Frame:
        return self.problem.frames[-1]

    @property
    def absence(self) -> Absence:
        """For a name or a relative import, one without a cause."""
        return self.problem.absence or Absence(Cause.NOWHERE, self.problem.module, self.problem.module)

    @property
    def may_mean_module(self) -> bool:
        """For a name that a package lacks: whether it is spelled as modules are. That decides only the wording."""
        return self.problem.absence is not None and self.problem.module.rpartition(".")[2].islower()


class ImportScan:
    """Nothing is read before it is asked for. `earlier` is the scan of much the same repository."""

    def __init__(self, repository: Repository, settings: Settings, earlier: ImportScan | None = None) -> None:
        self.wheels = Wheels(repository, settings)
        self.installations = CleanInstallations(self.wheels)
        self._earlier = earlier
        self._survey = Survey()
        self._results: Callable[[], dict[str, Surveyed]] | None = None
        self._homes: dict[str, dict[str, str]] = {}

    def start(self) -> None:
        """Scan a large repository on another core, while the caller does other work."""
        repository, distributions = self.wheels.repository, self.wheels.distributions
        is_large = sum(len(member.files) for member in repository.kept) > _MANY_FILES
        if is_large and self._earlier is None and repository.tree.is_on_disk:
            from nslint.files.second_core import start_on_second_core  # a small repository must start quickly

            largest_first = sorted(distributions, key=lambda folder: -len(distributions[folder].files))
            self._results = start_on_second_core(self._scan, largest_first)

    @cached_property
    def surveyed(self) -> Mapping[str, Surveyed]:
        """By a distribution's folder."""
        folders = self.wheels.distributions
        results = self._results() if self._results else {folder: self._scan(folder) for folder in folders}
        return {folder: results[folder] for folder in folders}

    @cached_property
    def failing_imports(self) -> list[FailingImport]:
        """Each statement once. Its file was only skimmed, so a rule reports what is `confirmed`."""
        by_statement: dict[tuple[Frame, str, str], list[Met]] = {}
        for surveyed in self.surveyed.values():
            for met in surveyed.failures:
                if met.problem.frames:
                    key = met.problem.frames[-1], met.problem.module, met.problem.optional_sibling
                    by_statement.setdefault(key, []).append(met)
        failing_imports = []
        for (site, _, _), meetings in by_statement.items():
            meetings.sort(key=lambda met: (met.start.role == "module", met.start.distribution != site.distribution))
            if meetings[0].start.role != "module" or is_judged(site.importer):
                failing_imports.append(FailingImport(meetings[0].problem, tuple(met.start for met in meetings)))
        return failing_imports

    @property
    def failing_entry_points(self) -> Iterator[Met]:
        """The entry points whose own module or attribute is absent."""
        failures = (met for surveyed in self.surveyed.values() for met in surveyed.failures)
        return (met for met in failures if met.start.entry_point and not met.problem.frames)

    def stopped_by(self, failing: FailingImport) -> Sequence[Start]:
        """The entry points and outermost modules, of all distributions, that run into a failing import."""
        return self._stopped_by_statement.get((failing.site, failing.problem.module), ())

    def stopped_by_empty_wheel(self, folder: str) -> Sequence[Met]:
        """The entry points and outermost modules that import what the empty wheel of this project should hold."""
        return self._stopped_by_empty_wheel.get(folder, ())

    @cached_property
    def _stopped_by_statement(self) -> dict[tuple[Frame, str], list[Start]]:
        starts: dict[tuple[Frame, str], list[Start]] = {}
        for surveyed in self.surveyed.values():
            for problem, start in surveyed.stopped:
                starts.setdefault((problem.frames[-1], problem.module), []).append(start)
        return starts

    @cached_property
    def _stopped_by_empty_wheel(self) -> dict[str, list[Met]]:
        meetings: dict[str, list[Met]] = {}
        for surveyed in self.surveyed.values():
            for met in surveyed.stopped:
                if met.problem.unknown:
                    meetings.setdefault(met.problem.unknown.empty_wheel, []).append(met)
        return meetings

    def confirmed(self, imports: Iterable[FailingImport]) -> Iterator[FailingImport]:
        """Yield the imports that Python's parser finds too, with their lines. A file is parsed when its turn comes."""
        for failing in imports:
            if line := self.wheels.reader.code(failing.site.path).line_of(failing.site.statement):
                yield failing._replace(line=line)

    @property
    def unjudged(self) -> list[Unjudged]:
        return sorted({unjudged for surveyed in self.surveyed.values() for unjudged in surveyed.unjudged})

    def is_excluded(self, absence: Absence) -> bool:
        """Whether a setting leaves the source of an absent module out on purpose."""
        excluded = self.wheels.distributions[absence.owner].selection.excluded if absence.owner else ()
        return absence.source in excluded or any(path.startswith(f"{absence.source}/") for path in excluded)

    def similar_name(self, problem: Problem) -> str | None:
        """For a name that a file lacks, the most similar that it has."""
        bound = self.wheels.reader.code(problem.holder).bindings(ANY_PYTHON).positions
        name = problem.module.rpartition(".")[2]
        return next((similar for similar in similar_words(name, bound) if similar != name), None)

    def new_home(self, problem: Problem) -> str | None:
        """For a name that a file lacks, the one module of that file's wheel that defines it."""
        folder = problem.holder_distribution
        if folder not in self._homes and folder in self.wheels.distributions:
            self._homes[folder] = homes_of_definitions(self.wheels, folder)
        module, _, name = problem.module.rpartition(".")
        home = self._homes.get(folder, {}).get(name)
        return home if home != module else None

    def runs_into_cycle(self, frame: Frame) -> bool:
        """Whether a module fails in an import cycle where it is the first to be imported."""
        member = self.wheels.distributions.get(frame.distribution)
        if member is None:
            return False
        installation = self._environment if member.is_installed else self.installations[member.path]
        problems = self._survey.problems_in(self._survey.follow(installation, frame.importer))
        return any(problem.kind == "cycle" for _, problem in problems)

    def loaded_modules(self, distribution: Distribution) -> dict[str, Start]:
        """The modules of a distribution that its packages and entry points load, each with the first that does."""
        follower = _OwnModules(distribution.path)
        for start in starts_of(self.wheels, distribution):
            follower.start = start
            try:
                follower.follow(self.installations[distribution.path], start.module)
            except RecursionError:
                continue  # the survey has noted that
        return follower.starts

    def _scan(self, folder: str) -> Surveyed:
        wheels, distribution = self.wheels, self.wheels.distributions[folder]
        if self._earlier and self._earlier.wheels.distributions.get(folder) is distribution:
            return self._earlier.surveyed[folder]
        if distribution.name == UNOWNED and folder in wheels.from_index:
            return Surveyed()
        installation = self._environment if distribution.is_installed else self.installations[folder]
        survey = DistributionSurvey(wheels, self._survey, installation, distribution)
        survey.failures = self._less_working_packages(survey.failures, distribution)
        if folder in wheels.from_index:
            return Surveyed(survey.failures, stopped=survey.stopped)
        if distribution.is_installed:  # what the environment has, a clean install may yet lack
            clean = DistributionSurvey(wheels, self._survey, self.installations[folder], distribution)
            survey.failures += [met for met in clean.failures if self._is_of_undeclared_sibling(met.problem)]
            survey.stopped += [met for met in clean.stopped if self._is_of_undeclared_sibling(met.problem)]
        unread, unjudged = self._unread(distribution)
        data_readers = self._data_readers(distribution)
        return Surveyed(survey.failures, [*survey.unjudged, *unjudged], data_readers, unread, survey.stopped)

    def _less_working_packages(self, failures: list[Met], distribution: Distribution) -> list[Met]:
        """A package is of use after all if a module fails only by where a cycle is entered, and other code loads it."""
        of_packages = [met for met in failures if met.start.role == "every module"]
        always_failing = {start.module for problem, start in of_packages if problem.kind != "cycle"}
        in_cycles = {start for _, start in of_packages if start.module not in always_failing}
        loaded = self.loaded_modules(distribution) if in_cycles else {}
        working = {start.package for start in in_cycles if start.module in loaded}
        return [met for met in failures if met.start.package not in working]

    @cached_property
    def _environment(self) -> EnvironmentInstallation:
        return EnvironmentInstallation(self.installations)

    def _is_of_undeclared_sibling(self, problem: Problem) -> bool:
        absence = problem.absence
        if absence is None or absence.cause is not Cause.SIBLING or not problem.frames:
            return False
        # An installed environment also holds unrelated distributions.
        is_of_family = self.wheels.shipped.holds(problem.frames[-1].distribution, absence.name.partition(".")[0])
        return bool(self.wheels.shipped.holders(absence.name)) and (
            is_of_family or absence.owner not in self.wheels.from_index
        )

    def _unread(self, distribution: Distribution) -> tuple[list[Doubt], list[Unjudged]]:
        """What could not be read: lock files and the modules that something loads, and the other modules."""
        errors = {}
        for module in self.wheels.shipped.modules(distribution.path):
            if is_judged(module.name):
                code = self.wheels.reader.code(module.source)
                if code.error and not code.is_read:
                    errors[module.name] = code.error
        loaded = self.loaded_modules(distribution) if errors else {}
        needed = [*(error for name, error in errors.items() if name in loaded), *self.wheels.locks.errors]
        spare = {name: error for name, error in errors.items() if name not in loaded}
        return (
            [Doubt(error.path, error.line, error.reason, error.hint) for error in needed],
            [Unjudged(error.path, name, error.reason, distribution.path) for name, error in spare.items()],
        )

    def _data_readers(self, distribution: Distribution) -> list[str]:
        if not self._may_lack_data(distribution):
            return []
        modules = self.wheels.shipped.modules(distribution.path)
        return sorted(module.name for module in modules if self.wheels.reader.code(module.source).may_name_data)

    def _may_lack_data(self, distribution: Distribution) -> bool:
        """Of a built wheel that cannot be told: its source folders are out of sight."""
        if is_built(distribution):
            return "wheel" in distribution.installs
        shipped = set(distribution.files.values())
        packages = self.wheels.shipped.packages(distribution.path)
        folders = {parent(source) for name in packages if name for source in islice(packages[name].values(), 1)}
        outermost = (folder for folder in folders if parent(folder) not in folders)
        files = (path for folder in outermost for path in self.wheels.tree.walk(folder))
        return any(path not in shipped and not path.endswith(_NEVER_OPENED) for path in files)


class _OwnModules(Follower):
    """Stays inside one distribution, and notes which start has led to each of its modules."""

    goes_on_after_failure = True

    def __init__(self, folder: str) -> None:
        super().__init__()
        self._folder = folder
        self.start = Start(folder, "", "module")
        self.starts: dict[str, Start] = {}

    def _load(self, found: FoundModule, importer: ModuleRun) -> int:
        if found.distribution != self._folder:
            return 0
        self.starts.setdefault(found.name, self.start)
        return super()._load(found, importer)
