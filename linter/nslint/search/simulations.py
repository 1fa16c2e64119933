"""Simulate one small plan for one victim. The outcome depends only on the plan's pattern, so each runs once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations, product

from nslint.importsystem.interpreter import Interpreter
from nslint.importsystem.sources import Sources
from nslint.model.installs import Install, NamespaceLine, PthFile
from nslint.model.settings import PythonVersion
from nslint.search.blame import cause_of_loss
from nslint.search.budget import SearchBudget
from nslint.search.cache import Blame, PlanPattern, PthPosition, SearchCache, UnorderedDistributions, UnorderedInstalls
from nslint.search.candidates import Candidate, CandidateModes
from nslint.search.exposure import Shape
from nslint.search.graph import Graph
from nslint.search.names import Victim

_MOST_PERMUTED = 3  # of more wheels than this, each is tried in the deciding place, but not in every order


class Simulations:
    def __init__(
        self, graph: Graph, sources: Sources, python: PythonVersion, cache: SearchCache, budget: SearchBudget
    ) -> None:
        self._graph = graph
        self._sources = sources
        self._python = python
        self._cache = cache
        self._budget = budget

    def start(self, plan: Sequence[Candidate]) -> Interpreter:
        return self._start(plan, [self._install(candidate) for candidate in plan])

    def blame(self, victim: Victim, plan: Sequence[Candidate]) -> Blame | None:
        """Return who is to blame if the plan loses the victim, and otherwise None."""
        self._budget.spend(1)
        plan = _without_outranked(plan)
        pattern = PlanPattern(tuple([candidate.behaviour for candidate in plan]), self._pth_positions(plan))
        if pattern not in self._cache.blames:
            self._cache.blames[pattern] = self._blamed_position(victim, plan)
        blame = self._cache.blames[pattern]
        return blame and Blame(plan[blame.owner].member, blame.depth)

    def any_two_can_lose(self, victim: Victim, own: CandidateModes, others: Sequence[CandidateModes]) -> bool:
        """Whether up to two installs of these distributions can lose the victim, whatever their names and needs."""
        key = UnorderedDistributions(own.signature, tuple(sorted({other.signature for other in others})), False)
        known = self._cache.any_two_can_lose
        if key not in known:
            distinct = {candidate.behaviour: candidate for modes in others for candidate in modes.by_mode.values()}
            known[key] = any(
                self._installs_can_lose(victim, own_install, chosen)
                for size in range(3)
                for chosen in combinations(distinct.values(), size)
                for own_install in own.by_mode.values()
            )
        return known[key]

    def can_lose(
        self, victim: Victim, own: CandidateModes, others: Sequence[CandidateModes], *, in_one_mode: bool
    ) -> bool:
        """Whether all of these distributions together can lose the victim, whatever their names and needs."""
        key = UnorderedDistributions(own.signature, tuple([other.signature for other in others]), in_one_mode)
        known = self._cache.distributions_can_lose
        if key not in known:
            known[key] = any(
                self._installs_can_lose(victim, installs[0], installs[1:])
                for installs in product(*(modes.by_mode.values() for modes in (own, *others)))
                if not in_one_mode or len({candidate.mode for candidate in installs}) == 1
            )
        return known[key]

    def _installs_can_lose(self, victim: Victim, own: Candidate, others: Sequence[Candidate]) -> bool:
        if own.shape.is_plain and all(_is_harmless(other.shape, victim.node.depth) for other in others):
            others = ()
        key = UnorderedInstalls(own.behaviour, frozenset([other.behaviour for other in others]))
        known = self._cache.installs_can_lose
        if key not in known:
            known[key] = any(cause_of_loss(python, victim) for python in self._start_in_every_order([own, *others]))
        return known[key]

    def _blamed_position(self, victim: Victim, plan: Sequence[Candidate]) -> Blame | None:
        cause = cause_of_loss(self.start(plan), victim)
        if cause is None:
            return None
        folders = [self._graph.folders[candidate.member] for candidate in plan]
        return Blame(folders.index(cause.owner or victim.distribution), cause.level.count(".") + 1)

    def _pth_positions(self, plan: Sequence[Candidate]) -> tuple[PthPosition, ...]:
        if not any(candidate.member in self._graph.with_odd_pth_files for candidate in plan):
            return ()
        files = sorted(
            (pth.name, position) for position, install in enumerate(plan) for pth in self._install(install).pth_files
        )
        ranks = {name: rank for rank, (name, _) in enumerate(files)}
        return tuple(PthPosition(ranks[name], position) for name, position in files)

    def _start_in_every_order(self, installs: Sequence[Candidate]) -> Iterator[Interpreter]:
        """Start an interpreter for each order of the installs, as if the `.pth` files could have any names."""
        editables = [candidate for candidate in installs if candidate.mode == "editable"]
        rest = [candidate for candidate in installs if candidate.mode != "editable"]
        with_nspkg = [candidate for candidate in installs if any(map(_is_nspkg, self._install(candidate).pth_files))]
        for first, last, nspkg_order in product(
            permutations(editables), install_orders(rest), permutations(with_nspkg)
        ):
            plan = [*first, *last]
            yield self._start(plan, [self._renamed(candidate, plan, nspkg_order) for candidate in plan])

    def _renamed(self, candidate: Candidate, plan: Sequence[Candidate], nspkg_order: Sequence[Candidate]) -> Install:
        """The install, with `.pth` names that sort as the plan does. `-nspkg.pth` files follow in their own order."""
        install = self._install(candidate)
        files = []
        for pth in install.pth_files:
            position = f"~{nspkg_order.index(candidate)}" if _is_nspkg(pth) else str(plan.index(candidate))
            files.append(PthFile(position + pth.name, pth.lines))
        return install._replace(pth_files=tuple(files))

    def _start(self, plan: Sequence[Candidate], installs: Sequence[Install]) -> Interpreter:
        self._budget.spend(len(plan))
        folders = [self._graph.folders[candidate.member] for candidate in plan]
        return Interpreter(self._sources, self._python, list(zip(folders, installs, strict=True)))

    def _install(self, candidate: Candidate) -> Install:
        return self._graph.members[candidate.member].installs[candidate.mode]


def install_orders(installs: Sequence[Candidate]) -> Iterator[list[Candidate]]:
    """The orders of wheels, or of PYTHONPATH entries, that can differ: each in turn has the deciding place."""
    bare = [candidate for candidate in installs if not candidate.shape.file_depths]
    writers = [candidate for candidate in installs if candidate.shape.file_depths]
    if len(writers) <= _MOST_PERMUTED:
        return ([*bare, *order] for order in permutations(writers))
    return ([*bare, *writers[turn:], *writers[:turn]] for turn in range(len(writers)))


def _without_outranked(plan: Sequence[Candidate]) -> list[Candidate]:
    """Leave out the ordinary installs whose every folder and file another one has too, in a stronger place.

    Among editables the first wins, and among wheels the last. Large plans so come down to a few patterns.
    """
    editables = [candidate for candidate in plan if candidate.is_ordinary and candidate.mode == "editable"]
    wheels = [candidate for candidate in reversed(plan) if candidate.is_ordinary and candidate.mode == "wheel"]
    outranked = set()
    for strongest_first in (editables, wheels):
        deepest_folder = 0
        file_depths: set[int] = set()
        for candidate in strongest_first:
            if candidate.shape.depth <= deepest_folder and candidate.shape.file_depths <= file_depths:
                outranked.add(candidate.member)
            else:
                deepest_folder = max(deepest_folder, candidate.shape.depth)
                file_depths |= candidate.shape.file_depths
    return [candidate for candidate in plan if candidate.member not in outranked]


def _is_nspkg(pth: PthFile) -> bool:
    return any(isinstance(line, NamespaceLine) for line in pth.lines)


def _is_harmless(shape: Shape, victim_depth: int) -> bool:
    """Whether an install has only folders that others can join, and no file of the victim's own name."""
    return shape.is_plain and shape.is_open and not (shape.has_file and shape.depth == victim_depth)
