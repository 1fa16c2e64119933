"""Find a plan that loses one victim: the victim, up to two others, and what they require."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, product

from nslint.search.graph import Graph, lowest
from nslint.search.rivals import Rivals
from nslint.search.trials import Loss, Mixing, VictimTrials


class WitnessSearch:
    def __init__(self, graph: Graph, rivals: Rivals, trials: VictimTrials, allowed: int) -> None:
        """Only the distributions in the mask `allowed` are added to the victim's plan."""
        self._graph = graph
        self._rivals = rivals
        self._trials = trials
        self._member = trials.victim.member
        self._node = trials.victim.node.nearest_shared
        self._allowed = allowed & ~trials.twins & ~(1 << self._member)

    def best(self) -> Loss | None:
        """Return a loss under a small plan, and under a usual install if there is one. None if no plan loses the
        victim.
        """
        pth_rivals = self._graph.pth_rivals.get(self._member, 0) & self._allowed & ~self._graph.excludes[self._member]
        if pth_rivals and (loss := self._trials.displaced_by(lowest(pth_rivals))):
            return loss
        if not self._trials.can_be_lost_among(self._allowed):
            return None  # so ends the search for every module of a healthy repository
        mixing: Mixing
        for mixing in ("usual", "mixed"):
            for others in self._additions(mixing):
                if loss := self._trials.attempt(others, mixing):
                    return loss
        return None

    def _additions(self, mixing: Mixing) -> Iterator[tuple[int, ...]]:
        """The distributions to install beside the victim, the likeliest and smallest first."""
        yield ()
        dangerous = [member for member in self._outsiders if self._trials.can_be_lost_to((member,), mixing)]
        yield from ((member,) for member in dangerous)
        # One that is harmless alone may open the way to a dependency's file, or to that of a second outsider.
        harmless = [member for member in self._outsiders if member not in dangerous]
        yield from ((member,) for member in harmless)
        pairs = [pair for pair in self._pairs(harmless) if self._trials.can_be_lost_to(pair, mixing)]
        yield from sorted(pairs, key=lambda pair: self._size(*pair))

    def _pairs(self, harmless: list[int]) -> Iterator[tuple[int, int]]:
        if self._rivals.are_few(self._node):
            return combinations(self._outsiders, 2)
        # To open the way, a distribution has to be found first.
        openers = [member for member in self._rivals.foremost(self._node, self._possible) if member in harmless]
        return ((opener, other) for opener, other in product(openers, self._outsiders) if opener != other)

    @cached_property
    def _possible(self) -> int:
        return self._allowed & ~self._graph.excludes[self._member] & ~self._graph.closure[self._member]

    @cached_property
    def _outsiders(self) -> list[int]:
        """The rivals that the victim does not require, those that add least to its plan first."""
        return sorted(self._rivals.among(self._node, self._possible), key=self._size)

    def _size(self, *others: int) -> int:
        return self._graph.closure_of(self._member, *others).bit_count()
