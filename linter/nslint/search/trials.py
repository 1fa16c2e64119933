"""Try one set of distributions, with all that they require, on one victim: in which modes and order is it lost?

Of the dependencies with one profile only the first on `sys.path` is simulated, and the last where that can decide:
the others add nothing. So a trial costs the same however long its plan is.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import Literal, NamedTuple

from nslint.importsystem.interpreter import Interpreter
from nslint.model.findings import Witness
from nslint.model.installs import Mode, Step
from nslint.search.blame import LossCause, cause_of_loss
from nslint.search.budget import SearchBudget
from nslint.search.cache import Blame, SearchCache, TrialPattern
from nslint.search.candidates import Candidate, Candidates
from nslint.search.graph import SEARCHED_MODES, Graph, highest, indexes_in, lowest
from nslint.search.names import Victim
from nslint.search.simulations import Simulations, install_orders

# `usual`: all in one mode, but for archives that exist only as wheels. `mixed`: up to two differ from the rest, and so
# may the victim. The other two are quicker ways to try one suspect, whose wheel is then always installed last:
# `suspect-usual` is like `usual`, and with `suspect-apart` only the victim and the suspect differ from the rest.
Mixing = Literal["usual", "mixed", "suspect-usual", "suspect-apart"]
USUAL: tuple[Mixing, ...] = ("usual", "suspect-usual")

_MOST_IN_MINORITY = 2
_BOTH_MODES: tuple[Mode, Mode] = ("editable", "wheel")


class Loss(NamedTuple):
    victim: Victim
    cause: LossCause
    witness: Witness
    interpreter: Interpreter  # started under the witness
    is_usual: bool  # people make this install without thinking: it is uniform, or the repository declares it
    assumes_dependencies: bool = False


class Workbench(NamedTuple):
    """What all trials of one search share."""

    graph: Graph
    candidates: Candidates
    simulations: Simulations
    cache: SearchCache
    budget: SearchBudget


class _Lineup(NamedTuple):
    """A plan's distributions, before modes are chosen."""

    members: int  # all of them, as a mask
    simulated: list[int]  # those that are simulated beside the victim, in the order of `sys.path`
    represented: dict[int, int]  # a simulated dependency -> the mask of those that it stands for


class VictimTrials:
    def __init__(self, workbench: Workbench, victim: Victim, twins: int) -> None:
        """`twins` is the mask of the distributions that have the victim's own code, so that nothing is lost to them."""
        self.victim = victim
        self.twins = twins
        self._graph = workbench.graph
        self._simulations = workbench.simulations
        self._fruitless = workbench.cache.fruitless
        self._budget = workbench.budget
        self._groups = victim.node.nearest_shared.groups
        self._own = workbench.candidates.of_victim(victim)
        self._others = workbench.candidates.beside(victim, twins)

    @property
    def signature(self) -> int:
        return self._own.signature

    def can_be_lost_among(self, members: int) -> bool:
        """Whether any two of `members` might lose the victim, whatever their names, modes and dependencies."""
        one_of_each = [self._others[lowest(found)] for group in self._groups.values() if (found := group & members)]
        return self._simulations.any_two_can_lose(self.victim, self._own, one_of_each)

    def can_be_lost_to(self, others: Sequence[int], mixing: Mixing) -> bool:
        """Whether `others` together might lose the victim, whatever their names and dependencies."""
        in_one_mode = mixing in USUAL and not self._graph.published
        modes = [self._others[member] for member in others]
        return self._simulations.can_lose(self.victim, self._own, modes, in_one_mode=in_one_mode)

    def attempt(self, others: Sequence[int], mixing: Mixing, wanted: Blame | None = None) -> Loss | None:
        """Install the victim with `others` and all that they require, and return a loss if some order has one.

        With `wanted`, only a loss with that blame counts.
        """
        self._budget.spend(1)
        if not self._graph.can_be_installed_together(self.victim.member, *others):
            return None
        lineup = self._lineup(others, mixing)
        pattern = self._pattern(lineup, mixing, wanted)
        if pattern in self._fruitless:
            return None
        for plan in self._plans(lineup, mixing, wanted):
            blame = self._simulations.blame(self.victim, plan)
            if blame and wanted in (None, blame) and (loss := self._loss(plan, lineup, mixing)):
                return loss
        if pattern:
            self._fruitless.add(pattern)
        return None

    def displaced_by(self, rival: int) -> Loss | None:
        """Return the loss where the rival's editable install comes later, and overwrites the victim's `.pth` file."""
        if not self._graph.can_be_installed_together(self.victim.member, rival):
            return None
        lineup = self._lineup((rival,), "usual")
        for installs in self._usual_installs(lineup):
            for plan in _orders(installs, last_editable=rival):
                if loss := self._loss(plan, lineup, "usual"):
                    return loss
        return None

    def _lineup(self, others: Sequence[int], mixing: Mixing) -> _Lineup:
        members = dependencies = self._graph.closure_of(self.victim.member, *others)
        for member in (self.victim.member, *others):
            dependencies &= ~(1 << member)
        represented, simulated = {}, set(others)
        # In a mixed plan, two of one profile can be installed in different modes.
        needs_last = mixing == "mixed" or self.twins or self._graph.pth_rivals
        for profile, group in self._groups.items():
            if found := dependencies & group:
                represented[lowest(found)] = found
                if needs_last or not all(shape.is_plain for shape in profile):
                    simulated.add(highest(found))
        return _Lineup(members, sorted(simulated.union(represented)), represented)

    def _pattern(self, lineup: _Lineup, mixing: Mixing, wanted: Blame | None) -> TrialPattern | None:
        """Return a trial's cache key, or None where the names of `.pth` files matter beyond their order."""
        if not self._graph.with_odd_pth_files.isdisjoint((self.victim.member, *lineup.simulated)):
            return None
        return TrialPattern(
            mixing,
            self._usual_modes(lineup) if mixing in USUAL else (),
            self._own.signature,
            bisect(lineup.simulated, self.victim.member),
            tuple([self._others[member].signature for member in lineup.simulated]),
            wanted and Blame(bisect(lineup.simulated, wanted.owner), wanted.depth),
        )

    def _plans(self, lineup: _Lineup, mixing: Mixing, wanted: Blame | None) -> Iterator[list[Candidate]]:
        if wanted and mixing in ("suspect-usual", "suspect-apart"):
            choices = self._usual_installs(lineup) if mixing in USUAL else self._installs_apart(lineup, wanted.owner)
            yield from (_with_strongest(installs, wanted.owner) for installs in choices)
            return
        if mixing == "mixed" and not self.can_be_lost_among(lineup.members):
            return
        # Of editables that write one `.pth` file, only the last stays on the path.
        rivals = [member for member in lineup.simulated if self._graph.pth_rivals.get(member, 0) & lineup.members]
        for installs in self._usual_installs(lineup) if mixing == "usual" else self._mixed_installs(lineup):
            for last_editable in (None, *rivals):
                yield from _orders(installs, last_editable)

    def _usual_modes(self, lineup: _Lineup) -> tuple[Mode, ...]:
        in_repository = lineup.members & ~self._graph.published
        if not in_repository:
            return ("wheel",)
        return tuple([mode for mode in SEARCHED_MODES if not in_repository & ~self._graph.able[mode]])

    def _usual_installs(self, lineup: _Lineup) -> Iterator[list[Candidate]]:
        for mode in self._usual_modes(lineup):
            yield [self._own.nearest_to(mode), *(self._others[member].nearest_to(mode) for member in lineup.simulated)]

    def _mixed_installs(self, lineup: _Lineup) -> Iterator[list[Candidate]]:
        for size in range(min(_MOST_IN_MINORITY, len(lineup.simulated) // 2) + 1):
            for minority in combinations(lineup.simulated, size):
                for minority_mode, majority_mode in (_BOTH_MODES, _BOTH_MODES[::-1]):
                    others = [
                        self._others[member].nearest_to(minority_mode if member in minority else majority_mode)
                        for member in lineup.simulated
                    ]
                    yield from ([own, *others] for own in self._own.by_mode.values())

    def _installs_apart(self, lineup: _Lineup, suspect: int) -> Iterator[list[Candidate]]:
        choices = product(_BOTH_MODES[::-1], self._others[suspect].by_mode.values(), self._own.by_mode.values())
        for mode_of_rest, suspect_install, own in choices:
            if not own.mode == suspect_install.mode == mode_of_rest:
                rest = (
                    self._others[member].nearest_to(mode_of_rest) for member in lineup.simulated if member != suspect
                )
                yield [own, suspect_install, *rest]

    def _loss(self, plan: Sequence[Candidate], lineup: _Lineup, mixing: Mixing) -> Loss | None:
        interpreter = self._simulations.start(plan)
        cause = cause_of_loss(interpreter, self.victim)
        if cause is None:
            return None
        witness = self._witness(plan, lineup, mixing)
        is_usual = mixing in USUAL or witness.uniform
        return Loss(self.victim, cause, witness, interpreter, is_usual, bool(lineup.members & self._graph.uncertain))

    def _witness(self, plan: Sequence[Candidate], lineup: _Lineup, mixing: Mixing) -> Witness:
        """Complete a simulated plan with the dependencies that were left out of the simulation.

        Each is installed like the one that stood for it, or else like the victim.
        """
        graph = self._graph
        modes = {candidate.member: candidate.mode for candidate in plan}
        left = lineup.members
        for member in modes:
            left &= ~(1 << member)
        wishes = [(modes[first], group) for first, group in lineup.represented.items()]
        if mixing in USUAL:
            wishes += [(modes[member], left) for member in indexes_in(lineup.members & ~left & ~graph.published)]
        wishes.append((modes[self.victim.member], left))
        unsimulated: dict[Mode, int] = {}
        for mode, group in (*wishes, *graph.able.items()):
            if taken := left & group & graph.able[mode]:
                unsimulated[mode] = unsimulated.get(mode, 0) | taken
                left &= ~taken
        deciding = tuple(Step(candidate.mode, graph.folders[candidate.member]) for candidate in plan)
        return Witness(deciding, tuple(unsimulated.items()), graph.folders)


def _editables(installs: Sequence[Candidate], last: int | None = None) -> list[Candidate]:
    editables = [install for install in installs if install.mode == "editable"]
    return sorted(editables, key=lambda install: (install.member == last, install.member))


def _with_strongest(installs: Sequence[Candidate], member: int) -> list[Candidate]:
    """The order that gives one distribution most say: the last wheel wins, and the first PYTHONPATH entry."""
    wheels = sorted(
        (install for install in installs if install.mode == "wheel"), key=lambda install: install.member == member
    )
    on_path = sorted(
        (install for install in installs if install.mode == "path"), key=lambda install: install.member != member
    )
    return [*_editables(installs), *on_path, *wheels]


def _orders(installs: Sequence[Candidate], last_editable: int | None) -> Iterator[list[Candidate]]:
    editables = _editables(installs, last_editable)
    return (
        editables + order for order in install_orders([install for install in installs if install.mode != "editable"])
    )
