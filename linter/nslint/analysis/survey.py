"""A follower that asks about every module of a repository, and runs each only once.

What a module runs into does not depend on who imports it, unless it lies on a cycle. So each result is remembered.
Cycles are found on the way, by Tarjan's algorithm, and are run again for each module through which they can be entered.
"""

from __future__ import annotations

from collections.abc import Sequence

from nslint.analysis.follower import Follower, ModuleRun
from nslint.analysis.installation import FoundModule, Installation
from nslint.analysis.module_names import TO_THE_END
from nslint.analysis.problems import Problem, Unknown
from nslint.analysis.runtime_modules import provided_at_run_time


class _Cycle:
    """Modules that import one another."""

    def __init__(self, bit: int) -> None:
        self.bit = bit  # in `ModuleRun.loads`; 0 if the way in is always through the same package
        self.is_under_way = False


class Survey(Follower):
    """Each question is as if to a fresh Python. A failure stops nothing, so that one does not mask the next."""

    goes_on_after_failure = True

    def __init__(self) -> None:
        super().__init__()
        self._results: dict[FoundModule, ModuleRun] = {}
        self._cycles: dict[FoundModule, _Cycle] = {}
        self._cycle_bits: dict[str, int] = {}  # by file
        self._hook_bits: dict[FoundModule, int] = {}
        self._bits_given = 0
        self._runs = 0
        self._inherited: dict[tuple[int, int, Installation, Installation], int] = {}

    def follow(self, installation: Installation, module: str, names: Sequence[str] = ()) -> int:
        try:
            return super().follow(installation, module, names)
        except RecursionError:
            self.loaded.clear()
            for cycle in self._cycles.values():
                cycle.is_under_way = False
            return self._record(Problem("absent", module, (), Unknown("its imports nest too deeply to be followed")))

    def _load(self, found: FoundModule, importer: ModuleRun) -> int:
        run = self.loaded.get(found)
        if run is not None:
            importer.reaches = min(importer.reaches, run.order)
        else:
            cycle = self._cycles.get(found)
            if cycle is not None and cycle.bit & importer.loads:
                return 0
            run = self._results.get(found)
            if run is None or (cycle is not None and cycle.is_under_way):
                run = self._run_anew(found, importer, cycle)
        problems = run.problems if run.position == TO_THE_END else 0
        if problems & self.failing and (importer.loads or importer.installation is not run.installation):
            problems = self._as_met_by(importer, problems, run.installation)
        importer.loads |= run.loads
        return problems

    def _run_anew(self, found: FoundModule, importer: ModuleRun, cycle: _Cycle | None) -> ModuleRun:
        run = ModuleRun(found, found.installation, importer)
        run.order = run.reaches = self._runs = self._runs + 1
        if found.code and found.code.hook_text:
            run.loads = self._hook_bits.get(found) or self._hook_bits.setdefault(found, self._new_bit())
        enters_cycle = cycle is not None and not cycle.is_under_way
        if cycle is not None:
            cycle.is_under_way = True
        self._run_module(run)
        if cycle is not None and enters_cycle:
            cycle.is_under_way = False
        if run.reaches == run.order:
            self._remember(run, found)
        else:
            importer.reaches = min(importer.reaches, run.reaches)
        run.importer = None
        return run

    def _remember(self, run: ModuleRun, found: FoundModule) -> None:
        """A module has finished, and with it the cycle that was entered through it, if there is one."""
        members: dict[FoundModule, ModuleRun] = {}
        while found not in members:
            member, member_run = self.loaded.popitem()
            members[member] = member_run
        self._results[found] = run
        if len(members) == 1:
            return
        # A package is imported before its modules, so for those this is the only order there is.
        inside = {member: members[member] for member in members if member.name.startswith(f"{found.name}.")}
        self._results.update(inside)
        cycle = self._cycles.get(found) or _Cycle(0 if len(inside) + 1 == len(members) else self._new_bit())
        for member in members:
            self._cycles[member] = cycle
            self._cycle_bits[member.module.origin or ""] = cycle.bit
        run.loads |= cycle.bit

    def _new_bit(self) -> int:
        self._bits_given += 1
        return 1 << self._bits_given

    def _as_met_by(self, importer: ModuleRun, problems: int, found_in: Installation) -> int:
        """A module's problems, less those that the importer's install, or what it has loaded so far, does away with."""
        question = (problems, importer.loads, importer.installation, found_in)
        if question not in self._inherited:
            for bit, problem in self.problems_in(problems & self.failing):
                is_elsewhere = importer.installation is not found_in and not importer.installation.suffers(problem)
                if is_elsewhere or self._is_averted(importer, problem):
                    problems &= ~bit
            self._inherited[question] = problems
        return self._inherited[question]

    def _is_averted(self, importer: ModuleRun, problem: Problem) -> bool:
        if problem.kind == "cycle":
            return bool(self._cycle_bits.get(problem.holder, 0) & importer.loads)
        hooks = [hook for hook, bit in self._hook_bits.items() if bit & importer.loads]
        if problem.absence is None or not hooks:
            return False
        failing_module = importer.installation.route(problem.frames[-1].importer).target if problem.frames else None
        return provided_at_run_time(problem.absence, importer.installation, failing_module, hooks) is not None

    def _hooks_before(self, run: ModuleRun) -> Sequence[FoundModule]:
        """Return the import hooks that the module has loaded by itself, or the packages above it have."""
        loads = run.loads
        for package in run.installation.route(run.found.name).files if run.found else ():
            package_run = self.loaded.get(package) or self._results.get(package)
            loads |= package_run.loads if package_run else 0
        return [hook for hook, bit in self._hook_bits.items() if bit & loads]
