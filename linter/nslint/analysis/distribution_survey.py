"""Import each package, entry point and module of one distribution, and note what fails and what cannot be judged."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from nslint.analysis.installation import Installation
from nslint.analysis.problems import Problem
from nslint.analysis.shipped import ShippedModule
from nslint.analysis.starts import Start, is_judged, starts_of
from nslint.analysis.survey import Survey
from nslint.analysis.wheels import Wheels
from nslint.model.distribution import Distribution
from nslint.model.findings import Unjudged
from nslint.model.names import is_at_or_below, normalise, parent_name
from nslint.pysource.actions import Bind

_OF_IMPORT_STATEMENTS = ("absent", "no-name", "cycle", "relative")  # a module that raises does so on purpose


class Met(NamedTuple):
    """A failure, and an import or an entry point that runs into it."""

    problem: Problem
    start: Start


class DistributionSurvey:
    def __init__(self, wheels: Wheels, survey: Survey, installation: Installation, distribution: Distribution) -> None:
        self._wheels = wheels
        self._survey = survey
        self._folder = distribution.path
        self._extras = distribution.metadata.extras
        self._seen = 0
        self.failures: list[Met] = []
        self.unjudged: list[Unjudged] = []
        self.stopped: list[Met] = []  # each entry point and outermost module, with each import at which it fails
        starts = starts_of(wheels, distribution)
        for start in starts:
            attribute = start.entry_point.attribute.partition(".")[0] if start.entry_point else ""
            problems = survey.follow(installation, start.module, [attribute] if attribute.isidentifier() else [])
            self._note(problems, start)
            if start.entry_point:
                self._note_stopped(problems, start)
        by_module = {}
        for module in wheels.shipped.modules(self._folder):
            if is_judged(module.name):
                by_module[module] = problems = survey.follow(installation, module.name)
                if problems & ~self._seen:
                    self._note(problems & ~self._seen, Start(self._folder, module.name, "module"))
        by_name = {module.name: problems for module, problems in by_module.items() if problems}
        for name, problems in by_name.items():
            if own := problems & ~by_name.get(parent_name(name), 0):
                self._note_stopped(own, Start(self._folder, name, "module"))
        if self.failures:
            for package in (start.module for start in starts if start.entry_point is None):
                self.failures += self._of_useless_package(package, by_module)

    def _note(self, problems: int, start: Start) -> None:
        for bit, problem in self._survey.problems_in(problems):
            is_own = not problem.frames or problem.frames[-1].distribution == self._folder
            if problem.unknown is None:
                if problem.kind in _OF_IMPORT_STATEMENTS and (is_own or start.role != "module"):
                    self.failures.append(Met(problem, start))
            elif is_own and not bit & self._seen and problem.kind != "unreadable":
                path = problem.frames[-1].path if problem.frames else self._file_of(start)
                self.unjudged.append(Unjudged(path, problem.module, problem.unknown.reason, self._folder))
        self._seen |= problems

    def _note_stopped(self, problems: int, start: Start) -> None:
        for _, problem in self._survey.problems_in(problems):
            if problem.frames and (problem.unknown is None or problem.unknown.empty_wheel):
                self.stopped.append(Met(problem, start))

    def _file_of(self, start: Start) -> str:
        if start.entry_point:
            return start.entry_point.path
        module = self._wheels.shipped.module(self._folder, start.module)
        return module.source if module else self._folder

    def _of_useless_package(self, package: str, by_module: dict[ShippedModule, int]) -> Iterator[Met]:
        """Where a package imports only because its `__init__.py` is empty, the failures that leave nothing of it."""
        inside = {module: problems for module, problems in by_module.items() if is_at_or_below(module.name, package)}
        if any(problems & self._survey.failing for module, problems in inside.items() if module.name == package):
            return
        failures: dict[str, list[Problem]] = {}
        for module, problems in inside.items():
            met = self._survey.problems_in(problems & self._survey.failing)
            if of_imports := [problem for _, problem in met if problem.kind in _OF_IMPORT_STATEMENTS]:
                failures[module.name] = of_imports
            elif self._has_code(module):
                return
        # Modules that each need another extra are optional by design. An extra that all of them need is not.
        extras = [{_optional_need(problem) for problem in problems} for problems in failures.values()]
        fatal = set.intersection(*extras) if extras else set()
        if all(normalise(name.rpartition(".")[2]) in self._extras for name in failures):
            fatal &= {None}  # a module that bears the name of an extra is meant to need it
        for name, in_module in failures.items():
            start = Start(self._folder, name, "every module", package=package)
            yield from (Met(problem, start) for problem in in_module if _optional_need(problem) in fatal)

    def _has_code(self, module: ShippedModule) -> bool:
        code = self._wheels.reader.code(module.source)
        bound = (name for action in code.actions if isinstance(action, Bind) for name in action.binds)
        if not code.is_source or any(not name.startswith("__") and name != "VERSION" for name in bound):
            return True
        return self._wheels.sources.code(module.source).substance == "code"


def _optional_need(problem: Problem) -> str | None:
    """What an extra would have to bring for an import to work. None if no extra would help."""
    absence = problem.absence
    return (absence.real_name or absence.owner) if absence and absence.condition else None
