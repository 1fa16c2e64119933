"""The one follower: it runs an import in an installation, through all that each module does.

A set of problems is the bits of an integer, since each module's set joins that of every module that imports it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from nslint.analysis.installation import NO_ROUTE, FoundModule, Installation, Route
from nslint.analysis.module_names import TO_THE_END, has_name, shows_name
from nslint.analysis.modules_at_hand import ModulesAtHand, are_related
from nslint.analysis.optional_siblings import problems_with_extra
from nslint.analysis.problems import Absence, Cause, Frame, Problem, Unknown
from nslint.analysis.runtime_modules import provided_at_run_time
from nslint.importsystem.interpreter import Module
from nslint.importsystem.locations import Entry
from nslint.model.errors import MalformedFileError
from nslint.pysource.actions import Action, Bind, If, Import, Raise, Try, VersionLookup

if TYPE_CHECKING:
    from nslint.analysis.rehearsals import Rehearsals

# The bit for an import that is out of sight and nobody's problem, such as that of an outside package.
_OUT_OF_SIGHT = 1
_METADATA = Import("importlib.metadata")


class ModuleRun:
    """One module, while it is being imported and afterwards."""

    __slots__ = ("found", "importer", "installation", "loads", "order", "position", "problems", "reaches", "statement")

    def __init__(self, found: FoundModule | None, installation: Installation, importer: ModuleRun | None) -> None:
        self.found = found  # None for the statement that starts it all
        self.installation = installation
        self.importer = importer
        self.statement: Import | None = None  # the import that it is running
        self.position = 0  # of the top-level action that it is running; TO_THE_END once it has finished
        self.problems = 0
        # For `Survey`:
        self.loads = 0  # a bit for each noteworthy module that it has loaded
        self.order = 0
        self.reaches = 0  # the lowest `order` of an unfinished module that it leads back to


class Follower:
    """Imports each module once, as one Python process does, and stops at the first failure."""

    goes_on_after_failure = False

    def __init__(self) -> None:
        self.loaded: dict[FoundModule, ModuleRun] = {}
        self.first_imports: dict[FoundModule, Frame | None] = {}
        self.failing = 0  # the bits of the problems that are not unknown
        self._problems: list[Problem | None] = [None]
        self._bits: dict[object, int] = {}
        self._hooks: list[FoundModule] = []
        self._at_hand = ModulesAtHand()
        self._left_unbound: dict[FoundModule, dict[str, Import]] = {}  # names, with the guarded import that has failed

    def follow(self, installation: Installation, module: str, names: Sequence[str] = ()) -> int:
        """The problems of `import MODULE`, or of `from MODULE import NAMES`."""
        return self._import(ModuleRun(None, installation, None), Import(module, tuple(names)))

    def follow_script(self, installation: Installation, path: str) -> int:
        """The problems of `python PATH`."""
        found = FoundModule(Module("__main__", "module", Entry("module", path, path)), installation)
        found.code = installation.reader.code(path, is_script=True)
        return self._run_module(ModuleRun(found, installation, None)).problems

    def problems_in(self, problems: int) -> Iterator[tuple[int, Problem]]:
        """Each with its bit, in the order in which they were first met."""
        problems &= ~_OUT_OF_SIGHT
        while problems:
            bit = problems & -problems
            problems ^= bit
            problem = self._problems[bit.bit_length() - 1]
            assert problem is not None
            yield bit, problem

    # Modules

    def _load(self, found: FoundModule, importer: ModuleRun) -> int:
        run = self.loaded.get(found)
        if run is None:
            self.first_imports.setdefault(found, _frame(importer))
            run = self._run_module(ModuleRun(found, found.installation, importer))
        return run.problems if run.position == TO_THE_END else 0

    def _run_module(self, run: ModuleRun) -> ModuleRun:
        found = run.found
        assert found is not None and found.code is not None
        self.loaded[found] = run
        code = found.code
        if code.hook_text and found not in self._hooks:
            self._hooks.append(found)
        if code.is_source and not code.is_read:
            assert code.error is not None
            unknown = None if isinstance(code.error, MalformedFileError) else Unknown(code.error.reason)
            run.problems = self._record(Problem("unreadable", found.name, _frames(run.importer), unknown))
        for position, action in enumerate(code.actions):
            if type(action) is not Bind:
                run.position = position
                problems = self._import(run, action) if type(action) is Import else self._act(run, action)
                run.problems |= problems
                if problems & self.failing and (type(action) is Raise or not self.goes_on_after_failure):
                    break
        run.position = TO_THE_END
        return run

    def _hooks_before(self, run: ModuleRun) -> Sequence[FoundModule]:
        """The modules that have run, and that change what can be imported."""
        return self._hooks

    # Statements

    def _run_block(self, run: ModuleRun, actions: Sequence[Action], handling: int = 0) -> int:
        problems = 0
        for action in actions:
            problems |= self._act(run, action, handling)
            if problems & self.failing:
                break
        return problems

    def _act(self, run: ModuleRun, action: Action, handling: int = 0) -> int:
        """`handling` has the failures in whose `except` clause the action stands."""
        assert run.found is not None
        if isinstance(action, Import):
            return self._import(run, action)
        if isinstance(action, If):
            test = action.test.replace("__name__", "'__main__'") if run.found.name == "__main__" else action.test
            holds = run.installation.conditions.holds(test)
            if holds is None:
                return self._on_some_pythons(run, action) if run.installation.conditions.splits_versions(test) else 0
            return self._run_block(run, action.body if holds else action.otherwise, handling)
        if isinstance(action, Try):
            return self._try(run, action)
        if isinstance(action, Raise) and handling:  # whatever the clause raises, the cause is what it caught
            return self._reworded(handling, raised_as=action.error)
        if isinstance(action, Raise):
            return self._record(Problem("raises", run.found.name, _frames(run.importer), action=action))
        if not isinstance(action, VersionLookup):
            return 0
        answer = run.installation.has_metadata(action.distribution or run.found.name)
        if answer is True:
            return 0
        if isinstance(answer, Unknown):  # its last frame is the module that asks, where it is listed
            asking = Frame(run.found.name, run.found.module.origin or "", _METADATA, run.found.distribution)
            return self._record(Problem("no-metadata", _METADATA.module, (*_frames(run.importer), asking), answer))
        return self._record(Problem("no-metadata", run.found.name, _frames(run.importer), action=action))

    def _on_some_pythons(self, run: ModuleRun, choice: If) -> int:
        """Each branch runs on some supported Python. A marker may bring another distribution for just that one."""
        problems = self._run_block(run, choice.body) | self._run_block(run, choice.otherwise)
        for bit, problem in self.problems_in(problems):
            may_be_required = problem.absence is not None and problem.absence.cause in (Cause.SIBLING, Cause.OUTSIDE)
            if problem.kind not in ("absent", "no-name") or may_be_required:
                problems &= ~bit
        return problems

    def _try(self, run: ModuleRun, statement: Try) -> int:
        loaded_before, loads_before = len(self.loaded), run.loads
        problems = self._run_block(run, statement.body)
        failures = problems & self.failing
        if not failures:
            if not problems:
                return self._run_block(run, statement.if_no_error)
            return _OUT_OF_SIGHT if has_fallback(statement) else problems
        _, first = next(self.problems_in(failures))
        for handler in statement.handlers:
            catches = handler.catches(first.error)
            if catches is False:
                continue
            self._forget_failed(loaded_before)
            run.loads = loads_before
            if catches is None:
                return self._reworded(failures, unknown=Unknown(f"{' or '.join(handler.errors)} may catch the error"))
            # Where the failure is in doubt, so is whether the clause runs at all.
            is_in_doubt = first.absence is not None and bool(first.absence.doubt)
            if not is_in_doubt:
                self._note_unbound(run, first)
            clause = [action for action in handler.body if isinstance(action, Raise) or not is_in_doubt]
            return self._run_block(run, clause, failures)
        return problems

    def _note_unbound(self, run: ModuleRun, failure: Problem) -> None:
        """A guard keeps a module going, but without the names of an import that no install can satisfy."""
        assert run.found is not None
        absence, statement = failure.absence, run.statement
        is_gone = absence is not None and absence.cause is Cause.NOWHERE and "." in absence.missing
        if statement and failure.frames[-1:] == (_frame(run),) and (is_gone or failure.kind == "no-name"):
            name = failure.module.rpartition(".")[2]
            first_lost = statement.names.index(name) if name in statement.names else 0
            self._left_unbound.setdefault(run.found, {}).update(dict.fromkeys(statement.binds[first_lost:], statement))

    def _forget_failed(self, loaded_before: int) -> None:
        """Python drops a module that fails, and runs it again at the next import."""
        since = zip(range(len(self.loaded) - loaded_before), reversed(self.loaded.values()), strict=False)
        for run in [run for _, run in since if run.problems & self.failing]:
            assert run.found is not None
            del self.loaded[run.found]

    def _import(self, run: ModuleRun, statement: Import) -> int:
        run.statement = statement
        name = statement.absolute(run.found.package if run.found else "") if statement.level else statement.module
        if name is None:
            return self._record(Problem("relative", statement.written, _frames(run)))
        if run.installation.has_lazy_imports and _is_lazy(run, statement, name):
            return _OUT_OF_SIGHT
        route = run.installation.route(name)
        if route is NO_ROUTE:
            return _OUT_OF_SIGHT
        problems = self._enter(run, route, name, statement.names)
        if route.target is None:
            return problems | _OUT_OF_SIGHT | (self._with_extra(run, name) if problems & self.failing else 0)
        if not statement.names or self._has_all_names(route.target, statement.names):
            return problems
        for taken in statement.names:
            if problems & self.failing and not self.goes_on_after_failure:
                break
            problems |= self._take_all(run, route.target) if taken == "*" else self._take(run, route.target, taken)
        return problems

    def _with_extra(self, run: ModuleRun, name: str) -> int:
        assert run.statement is not None
        problems = 0
        if run.found and (sibling := run.installation.optional_sibling_with(name, run.found, run.statement.names)):
            for problem in problems_with_extra(sibling, run.found, name, _frames(run)):
                problems |= self._record(problem)
        return problems

    def _enter(self, run: ModuleRun, route: Route, name: str, names: tuple[str, ...] = ()) -> int:
        """Import a module, after the packages above it."""
        problems = 0
        for found in route.files:
            problems |= self._load(found, run)
            if problems & self.failing and not self.goes_on_after_failure:
                return problems
        if route.stop is None:
            return problems | self._absent(run, name, route.doubt) if route.doubt else problems
        if route.stop.result == "raises":
            return problems | self._record(Problem("no-pkg-resources", route.stop.name, _frames(run)))
        absence = run.installation.absence(name, route.stop.name, run.found, names)
        return problems | self._absent(run, name, absence)

    def _absent(self, run: ModuleRun, name: str, absence: Absence | Unknown | None) -> int:
        if absence is None:
            return _OUT_OF_SIGHT
        if isinstance(absence, Unknown):
            return self._record(Problem("absent", name, _frames(run), absence))
        unknown = provided_at_run_time(absence, run.installation, run.found, self._hooks_before(run))
        if unknown and absence.cause is Cause.OUTSIDE:
            return _OUT_OF_SIGHT
        return self._record(Problem("absent", absence.name, _frames(run), unknown, absence))

    # Names

    def _has_all_names(self, holder: FoundModule, names: Sequence[str]) -> bool:
        """The usual case, in one step: the module has run to its end, and binds them all."""
        if holder.code is None or holder in self._left_unbound or self._position_of(holder) != TO_THE_END:
            return False
        return holder.code.bindings(holder.installation.conditions).positions.keys() >= set(names)

    def _take_all(self, run: ModuleRun, holder: FoundModule) -> int:
        """`from HOLDER import *` takes each name of `__all__`, if the module has got as far as that."""
        problems = 0
        if holder.code and shows_name(holder, "__all__", self._position_of(holder)):
            for name in holder.code.listed_in("__all__").names:
                problems |= self._take(run, holder, name)
        return problems

    def _take(self, run: ModuleRun, holder: FoundModule, name: str) -> int:
        """`from HOLDER import NAME`."""
        reached = self._position_of(holder)
        failed = self._left_unbound[holder].get(name) if holder in self._left_unbound else None
        if failed is None and shows_name(holder, name, reached):
            return 0
        full_name = f"{holder.name}.{name}"
        if holder.module.has_submodules and (route := run.installation.route(full_name)).stop is None:
            return self._enter(run, route, full_name)
        answer = has_name(holder, name, reached, failed)
        return 0 if answer is True else self._lacking_name(run, holder, name, answer or None)

    def _lacking_name(self, run: ModuleRun, holder: FoundModule, name: str, doubt: Unknown | None) -> int:
        """Record why a name cannot be taken from a module: an absent submodule, an import cycle, or no such name."""
        full_name = f"{holder.name}.{name}"
        absence = run.installation.absence(full_name, full_name, run.found) if holder.module.has_submodules else None
        if holder.module.result == "namespace" or (isinstance(absence, Absence) and absence.cause is Cause.LEFT_OUT):
            return self._absent(run, full_name, absence)
        problem = Problem("no-name", full_name, _frames(run), doubt)
        problem = problem._replace(holder=holder.module.origin or "", holder_distribution=holder.distribution)
        is_under_way = self._position_of(holder) != TO_THE_END and holder is not run.found
        if not doubt and is_under_way and has_name(holder, name):
            importers = [frame.importer for frame in problem.frames]
            problem = problem._replace(kind="cycle", cycle=min(importers[importers.index(holder.name) :]))
        elif not doubt and holder.module.has_submodules:
            if not isinstance(absence, Absence) or absence.is_explained:
                return self._absent(run, full_name, absence)
            unknown = provided_at_run_time(absence, run.installation, run.found, self._hooks_before(run))
            problem = problem._replace(absence=absence, unknown=unknown)
        return self._record(problem._replace(unknown=problem.unknown or self._doubt_about(problem, run, holder)))

    def _doubt_about(self, problem: Problem, run: ModuleRun, holder: FoundModule) -> Unknown | None:
        """Why a name that a module seems to lack may be there all the same."""
        under_way, name = _modules_under_way(run), problem.module.rpartition(".")[2]
        if problem.kind == "cycle":
            entrance = next(found for found in reversed(under_way) if are_related(found, holder))
            if doubt := self._rehearsals.doubt_about(problem, entrance):
                return doubt
        return run.installation.doubt_about(holder) or self._at_hand.that_assign(holder, name, under_way)

    @cached_property
    def _rehearsals(self) -> Rehearsals:
        from nslint.analysis.rehearsals import Rehearsals  # it builds on this module

        return Rehearsals()

    def _position_of(self, found: FoundModule) -> int:
        run = self.loaded.get(found)
        return TO_THE_END if run is None else run.position

    # Problems

    def _record(self, problem: Problem) -> int:
        """The problem's bit. A statement that fails in the same way again has the same one."""
        key = problem._replace(frames=problem.frames[-1:], cycle="")
        index = self._bits.setdefault(key, len(self._problems))
        if index == len(self._problems):
            self._problems.append(problem)
        elif not self.goes_on_after_failure:
            self._problems[index] = problem  # the way to it that was taken last is the one that counts
        if problem.unknown is None:
            self.failing |= 1 << index
        return 1 << index

    def _reworded(self, failures: int, *, raised_as: str | None = None, unknown: Unknown | None = None) -> int:
        reworded = 0
        for _, problem in self.problems_in(failures):
            reworded |= self._record(problem._replace(raised_as=raised_as or problem.raised_as, unknown=unknown))
        return reworded


def has_fallback(statement: Try) -> bool:
    """Whether a `try` carries on if an import in it fails."""
    handler = next((handler for handler in statement.handlers if handler.catches("ModuleNotFoundError")), None)
    return handler is not None and not any(isinstance(action, Raise) for action in handler.body)


def _is_lazy(run: ModuleRun, statement: Import, name: str) -> bool:
    if run.found is None or run.found.code is None or "*" in statement.names or run.position == TO_THE_END:
        return False
    code = run.found.code
    if isinstance(code.actions[run.position], Try) or not shows_name(run.found, "__lazy_modules__", run.position):
        return False
    listed = code.listed_in("__lazy_modules__")
    return not listed.is_complete or name in listed.names


def _runs_under_way(run: ModuleRun | None) -> Iterator[ModuleRun]:
    while run is not None:
        yield run
        run = run.importer


def _modules_under_way(run: ModuleRun) -> list[FoundModule]:
    return [outer.found for outer in _runs_under_way(run) if outer.found]


def _frame(run: ModuleRun) -> Frame | None:
    if run.found is None or run.statement is None:
        return None
    return Frame(run.found.name, run.found.module.origin or "", run.statement, run.found.distribution)


def _frames(run: ModuleRun | None) -> tuple[Frame, ...]:
    return tuple(filter(None, map(_frame, _runs_under_way(run))))[::-1]
