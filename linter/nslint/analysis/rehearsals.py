"""Try an import cycle again in other ways, to see whether it surely fails."""

from __future__ import annotations

from functools import cache

from nslint.analysis.follower import Follower, ModuleRun, has_fallback
from nslint.analysis.installation import FoundModule
from nslint.analysis.modules_at_hand import are_related
from nslint.analysis.problems import Problem, Unknown
from nslint.model.names import parent_name
from nslint.pysource.actions import Action, If, Try


class Rehearsals:
    def __init__(self) -> None:
        self._rehearse = cache(Rehearsal)

    def doubt_about(self, cycle: Problem, entrance: FoundModule) -> Unknown | None:
        """Why a cycle that is entered at this module may work all the same."""
        plain = self._rehearse(entrance, takes_every_import=False)
        if cycle.module in plain.caught_names:
            return Unknown("a `try` catches this cycle, and the modules that stay loaded may then avert it")
        if cycle.module not in plain.failing_names:
            return None
        # An import that may or may not run can enter the cycle first, at a module from which it works.
        if cycle.module in self._rehearse(entrance, takes_every_import=True).failing_names:
            return None
        return Unknown("whether this cycle fails depends on imports that may not run", is_likely_to_work=True)


class Rehearsal(Follower):
    """Imports one module afresh, and stays among its relatives.

    `takes_every_import` also runs the branches that cannot be decided, and the imports of functions that are called.
    """

    goes_on_after_failure = True

    def __init__(self, entrance: FoundModule, takes_every_import: bool) -> None:
        super().__init__()
        self._entrance = entrance
        self._takes_every_import = takes_every_import
        self.caught_names: set[str] = set()  # those that failed in a `try` that carried on
        self.follow(entrance.installation, entrance.name)
        self.failing_names = self._names_in(self.failing)

    def _names_in(self, problems: int) -> set[str]:
        return {problem.module for _, problem in self.problems_in(problems)}

    def _try(self, run: ModuleRun, statement: Try) -> int:
        earlier = self.failing
        problems = super()._try(run, statement)
        caught = 0 if problems & self.failing else self.failing & ~earlier
        if caught and has_fallback(statement) and self._leaves_orphan(caught):
            self.caught_names |= self._names_in(self.failing) - self._names_in(earlier)
        return problems

    def _leaves_orphan(self, caught: int) -> bool:
        """Whether a package has failed, but not all of its modules. Those then import without it."""
        loaded = {found.name for found in self.loaded}
        dropped = {frame.importer for _, problem in self.problems_in(caught) for frame in problem.frames} - loaded
        return not dropped.isdisjoint(map(parent_name, loaded))

    def _load(self, found: FoundModule, importer: ModuleRun) -> int:
        return super()._load(found, importer) if are_related(found, self._entrance) else 0

    def _run_module(self, run: ModuleRun) -> ModuleRun:
        super()._run_module(run)
        if self._takes_every_import and run.found and run.found.code:
            for statement in run.found.code.imports_of_called_functions:
                self._import(run, statement)
        return run

    def _act(self, run: ModuleRun, action: Action, handling: int = 0) -> int:
        if (
            self._takes_every_import
            and isinstance(action, If)
            and run.installation.conditions.holds(action.test) is None
        ):
            for inner in (*action.body, *action.otherwise):
                self._act(run, inner)
        return super()._act(run, action, handling)

    def _doubt_about(self, problem: Problem, run: ModuleRun, holder: FoundModule) -> Unknown | None:
        return None
