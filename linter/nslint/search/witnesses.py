"""Find a plan that loses one victim: the victim, up to two others, and what they require.

Three things keep this from enumerating plans. Shapes that cannot lose the victim in any order end the search before
it starts. A few members stand for each class of equivalent distributions. And of the dependencies with one profile,
only the first and the last on `sys.path` are simulated, since those between them add nothing.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple

from nslint.imports.interpreter import Interpreter
from nslint.model.findings import Witness
from nslint.model.installs import Mode, Step
from nslint.search.blame import Cause, cause_of_loss
from nslint.search.graph import Graph, each_of, highest, lowest
from nslint.search.parts import Part
from nslint.search.scopes import Victim
from nslint.search.trials import Trials, install_orders

_SMALL_CLASS = 4  # tried member by member
_MAX_MINORITY = 2  # of a mixed plan's other distributions, at most this many differ in mode from the rest


class Loss(NamedTuple):
    victim: Victim
    cause: Cause
    witness: Witness
    interpreter: Interpreter  # started under the witness
    assumes_dependencies: bool = False


class Hunt:
    """The search for one victim's witnesses, among the distributions in `allowed`."""

    def __init__(self, graph: Graph, trials: Trials, victim: Victim, twins: int, allowed: int = -1) -> None:
        self._graph = graph
        self._trials = trials
        self._victim = victim
        self._arena = victim.scope.arena
        self._twins = twins  # they have the victim's own code under its name, so nothing is lost to them
        self._allowed = allowed & ~twins & ~(1 << victim.member)
        self._cast = trials.roles.cast_at(self._arena, twins)
        self._own = trials.roles.of_victim(victim)

    def best(self) -> Loss | None:
        """A smallest witness, and a uniform one if there is any."""
        if loss := self._displaced():
            return loss
        if not self._could_lose():
            return None
        for uniform in (True, False):
            for others in self._companies(uniform):
                if loss := self._attempt(others, uniform):
                    return loss
        return None

    def blaming(self, suspect: int, depth: int, *, uniform: bool, in_pairs: bool) -> Loss | None:
        """A witness in which the suspect's file at that depth is the cause."""
        companies = [(suspect, other) for other in self._candidates if other != suspect] if in_pairs else [(suspect,)]
        for others in companies:
            if (not in_pairs or self._could_lose_to(others, uniform)) and (
                loss := self._attempt(others, uniform, (suspect, depth))
            ):
                return loss
        return None

    def _displaced(self) -> Loss | None:
        """The one way in which the order of editable installs matters: the later takes the other's `.pth` file."""
        victim = self._victim.member
        rivals = self._graph.pth_rivals.get(victim, 0) & self._allowed & ~self._graph.excludes[victim]
        return self._attempt((lowest(rivals),), uniform=True, last=lowest(rivals)) if rivals else None

    def _could_lose(self) -> bool:
        available = [lowest(mask & self._allowed) for mask in self._arena.groups.values() if mask & self._allowed]
        key: Hashable = (self._own.signature, frozenset([self._cast[index].signature for index in available]))
        if key not in self._trials.verdicts:
            others = list({part.key: part for index in available for part in self._cast[index].parts}.values())
            self._trials.verdicts[key] = any(
                self._trials.could_lose(self._victim, part, *company)
                for size in range(3)
                for company in combinations(others, size)
                for part in self._own.parts
            )
        return self._trials.verdicts[key]

    def _could_lose_to(self, others: Sequence[int], uniform: bool) -> bool:
        key = (uniform, self._own.signature, *[self._cast[index].signature for index in others])
        if key not in self._trials.verdicts:
            self._trials.verdicts[key] = any(
                self._trials.could_lose(self._victim, *parts)
                for parts in product(self._own.parts, *(self._cast[index].parts for index in others))
                if not uniform or all(part.mode == parts[0].mode for part in parts)
            )
        return self._trials.verdicts[key]

    @cached_property
    def _candidates(self) -> list[int]:
        """Of each class: the first, the last, and the victim's two neighbours. They give every order of three."""
        chosen: set[int] = set()
        before_victim = (1 << self._victim.member) - 1
        possible = self._allowed & ~self._graph.excludes[self._victim.member]
        for members in self._arena.classes:
            members &= possible
            if members.bit_count() <= _SMALL_CLASS:
                chosen.update(each_of(members))
                continue
            for side in (members & before_victim, members & ~before_victim):
                chosen.update((lowest(side), highest(side)) if side else ())
        return sorted(chosen, key=lambda index: (self._size(index), index))

    def _size(self, *others: int) -> int:
        return self._closure(others).bit_count()

    def _closure(self, others: Sequence[int]) -> int:
        plan = self._graph.closure[self._victim.member]
        for index in others:
            plan |= self._graph.closure[index]
        return plan

    def _companies(self, uniform: bool) -> Iterator[tuple[int, ...]]:
        yield ()
        required = self._graph.closure[self._victim.member]
        outsiders = [index for index in self._candidates if not required >> index & 1]
        helpers = []
        for index in outsiders:
            if self._could_lose_to((index,), uniform):
                yield (index,)
            else:
                helpers.append(index)
        yield from ((index,) for index in helpers)  # harmless alone, but perhaps not beside a dependency
        pairs = [pair for pair in combinations(outsiders, 2) if self._could_lose_to(pair, uniform)]
        yield from sorted(pairs, key=lambda pair: self._size(*pair))

    def _attempt(
        self, others: Sequence[int], uniform: bool, wanted: tuple[int, int] | None = None, last: int = -1
    ) -> Loss | None:
        graph, victim = self._graph, self._victim
        if not graph.can_meet(victim.member, *others):
            return None
        plan = rest = self._closure(others)
        for index in (victim.member, *others):
            rest &= ~(1 << index)
        followers = {lowest(members): members for mask in self._arena.groups.values() if (members := rest & mask)}
        simulated = sorted({*others, *followers, *map(highest, followers.values())})
        pattern = self._pattern(simulated, plan if uniform else None, wanted)
        if self._trials.is_orderly and pattern in self._trials.fruitless:
            return None
        # Of editables that write one `.pth` file, only the last stays on the path.
        lasts = [last, *(index for index in simulated if last < 0 and graph.pth_rivals.get(index, 0) & plan)]
        for parts, final in product(self._uniform(simulated, plan) if uniform else self._mixed(simulated), lasts):
            editable = [part for part in parts if part.mode == "editable"]
            editable.sort(key=lambda part: (part.member == final, part.member))
            for order in install_orders([part for part in parts if part.mode != "editable"]):
                steps = editable + order
                culprit = self._trials.culprit(victim, steps)
                if culprit and wanted in (None, culprit):
                    python = self._trials.start(steps)
                    if cause := cause_of_loss(python, victim):
                        witness = self._witness(steps, plan, followers)
                        return Loss(victim, cause, witness, python, bool(plan & graph.uncertain))
        if self._trials.is_orderly:
            self._trials.fruitless.add(pattern)
        return None

    def _pattern(self, others: Sequence[int], uniform_plan: int | None, wanted: tuple[int, int] | None) -> Hashable:
        """All that an attempt's outcome depends on."""
        place = bisect(others, self._victim.member)
        modes = uniform_plan and tuple([not uniform_plan & ~able for able in self._graph.able.values()])
        blamed = wanted and (bisect(others, wanted[0]), wanted[1])
        return modes, blamed, place, self._own.signature, *[self._cast[index].signature for index in others]

    def _uniform(self, others: Sequence[int], plan: int) -> Iterator[list[Part]]:
        for own in self._own.parts:
            if not plan & ~self._graph.able[own.mode]:
                yield [own, *(part for index in others for part in self._cast[index].parts if part.mode == own.mode)]

    def _mixed(self, others: Sequence[int]) -> Iterator[list[Part]]:
        choices = [self._cast[index].parts for index in others]
        for size in range(min(_MAX_MINORITY, len(others) // 2) + 1):
            for minority, majority in product(combinations(range(len(others)), size), (-1, 0)):
                chosen = [parts[~majority if slot in minority else majority] for slot, parts in enumerate(choices)]
                yield from ([own, *chosen] for own in self._own.parts)

    def _witness(self, steps: Sequence[Part], plan: int, followers: dict[int, int]) -> Witness:
        """A dependency that was not simulated is installed like the first of its profile, or else like the victim."""
        graph = self._graph
        modes = {part.member: part.mode for part in steps}
        for index in modes:
            plan &= ~(1 << index)
        wishes = [(modes[first], members) for first, members in followers.items()]
        others: dict[Mode, int] = {}
        for mode, members in (*wishes, (modes[self._victim.member], plan), *graph.able.items()):
            if taken := plan & members & graph.able[mode]:
                others[mode] = others.get(mode, 0) | taken
                plan &= ~taken
        deciding = tuple(Step(part.mode, graph.folders[part.member]) for part in steps)
        return Witness(deciding, tuple(others.items()), graph.folders)
