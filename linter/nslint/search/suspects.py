"""Find the further culprits at a level. A victim's witness names one, and fixing that must not reveal another.

Each suspect file is tried on one victim of each kind, and not on all, so n suspects and n victims cost n and not n * n.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nslint.importsystem.sources import Sources
from nslint.search.cache import Blame
from nslint.search.culprits import Culprit, Culprits, OwnedModule
from nslint.search.graph import Graph, lowest
from nslint.search.installed_together import Meetings
from nslint.search.names import NameNode
from nslint.search.rivals import FirstFile, Rivals
from nslint.search.trials import USUAL, Loss, Mixing, VictimTrials

MOST_PAIRS_LISTED = 400  # up to this many pairs of suspect and victim at a level, every culprit lists all its victims


class _VictimKind(NamedTuple):
    signature: int
    first_files_above: tuple[FirstFile, ...]
    single: int | None  # where each victim is tried singly, its number


class _Sample(NamedTuple):
    """A victim that is tried in place of several of its kind."""

    trials: VictimTrials
    weight: int  # how many victims it stands for
    alike: Sequence[VictimTrials]  # only where they are to be listed


class _Round(NamedTuple):
    mixing: Mixing
    with_third: bool  # a third distribution may open the way to the suspect's file


class SuspectSearch:
    """The search at one name, among the victims at or below it that some plan loses."""

    def __init__(
        self,
        graph: Graph,
        sources: Sources,
        rivals: Rivals,
        meetings: Meetings,
        node: NameNode,
        victims: Sequence[VictimTrials],
    ) -> None:
        self._graph = graph
        self._rivals = rivals
        self._meetings = meetings
        self._node = node
        self._is_small = rivals.are_few(node)
        self.suspects = [member for member in node.exposed if _is_suspect(sources, node, member)]
        self._lists_all = len(self.suspects) * len(victims) <= MOST_PAIRS_LISTED
        kinds: dict[_VictimKind, list[VictimTrials]] = {}
        for number, trials in enumerate(victims if self.suspects else ()):
            first_files = tuple(rivals.first_file(name, trials.victim.member) for name in node.lineage())
            kind = _VictimKind(trials.signature, first_files[1:], number if self._is_small else None)
            kinds.setdefault(kind, []).append(trials)
        self._queues = [_VictimQueue(graph, node, alike) for alike in kinds.values()]

    def try_suspect(self, suspect: int, culprits: Culprits) -> None:
        """Add to `culprits` what the suspect's file at this name loses."""
        samples = [sample for queue in self._queues for sample in self._samples(queue, suspect)]
        culprit: Culprit | None = None
        hidden_count = 0
        for this_round in self._rounds():
            if this_round.with_third and culprit and (culprit.is_error or this_round.mixing not in USUAL):
                break  # a third distribution could not make it any worse
            for sample in list(samples):
                if found := self._convict(suspect, sample.trials, this_round, culprits):
                    culprit = found
                    samples.remove(sample)
                    for trials in sample.alike:
                        self._convict(suspect, trials, this_round, culprits)
                    victim = sample.trials.victim
                    if OwnedModule(victim.name, victim.distribution) in found.hidden:
                        hidden_count += sample.weight
        if culprit and not self._lists_all:
            culprit.hidden_count = hidden_count

    def _rounds(self) -> list[_Round]:
        if self._is_small:
            return [_Round("usual", False), _Round("mixed", False), _Round("usual", True), _Round("mixed", True)]
        return [_Round("suspect-usual", False), _Round("suspect-apart", False), _Round("suspect-usual", True)]

    def _samples(self, queue: _VictimQueue, suspect: int) -> Iterator[_Sample]:
        """Yield two victims at most: one whose plan has no file before the suspect's, and one whose plan has."""
        partners = self._meetings.partners(suspect, self._node.name) & ~self._graph.excludes[suspect]
        partners &= ~(1 << suspect)
        meets_all = not queue.members & ~partners & ~(1 << suspect)
        for positions in queue.split_at(suspect):
            if meets_all and not self._lists_all:
                for position in reversed(positions):
                    trials = queue.victims[position]
                    if trials.victim.member != suspect:
                        yield _Sample(trials, len(positions) - queue.count_of(suspect, positions), ())
                        break
                continue
            in_range = queue.victims[positions.start : positions.stop]
            victims = [trials for trials in in_range if partners >> trials.victim.member & 1]
            if victims:
                yield _Sample(victims[-1], len(victims), victims[:-1] if self._lists_all else ())

    def _convict(self, suspect: int, trials: VictimTrials, this_round: _Round, culprits: Culprits) -> Culprit | None:
        """Return the culprit, if the suspect's file loses this victim and is also the file to change."""
        loss = self._loss_to(suspect, trials, this_round)
        if loss is None:
            return None
        culprit = culprits.add(loss)
        return culprit if culprit and culprit.path == loss.cause.file else None

    def _loss_to(self, suspect: int, trials: VictimTrials, this_round: _Round) -> Loss | None:
        wanted = Blame(suspect, self._node.depth)
        if not this_round.with_third:
            return trials.attempt((suspect,), this_round.mixing, wanted)
        for third in self._thirds(suspect, trials):
            if not trials.can_be_lost_to((suspect, third), this_round.mixing):
                continue
            if loss := trials.attempt((suspect, third), this_round.mixing, wanted):
                return loss
        return None

    def _thirds(self, suspect: int, trials: VictimTrials) -> list[int]:
        member = trials.victim.member
        possible = self._meetings.partners(member, self._node.name) & ~trials.twins & ~(1 << member | 1 << suspect)
        if self._is_small:
            return self._rivals.among(self._node, possible)
        return self._rivals.openers(self._node, possible)


class _VictimQueue:
    """Victims of one kind, ordered by where on `sys.path` their own plan has its first file for the name."""

    def __init__(self, graph: Graph, node: NameNode, victims: Sequence[VictimTrials]) -> None:
        members = Counter(trials.victim.member for trials in victims)
        self._first_holders = {member: _first_holder(graph, node, member) for member in members}
        self._counts = members
        self.members = sum(1 << member for member in members)

        def order(trials: VictimTrials) -> tuple[int, int, int]:
            member = trials.victim.member
            return self._first_holders[member], -graph.closure_sizes[member], -member  # the smallest plan comes last

        self.victims = sorted(victims, key=order)
        self._positions = [self._first_holders[trials.victim.member] for trials in self.victims]

    def split_at(self, suspect: int) -> tuple[range, range]:
        """Split the positions in `victims`: those whose plan has no file before the suspect's, and the others."""
        boundary = bisect_left(self._positions, suspect)
        return range(boundary, len(self.victims)), range(boundary)

    def count_of(self, member: int, part: range) -> int:
        """Count a distribution's own victims in a range that `split_at` returned."""
        is_inside = member in self._counts and bisect_left(self._positions, self._first_holders[member]) in part
        return self._counts[member] if is_inside else 0


def _first_holder(graph: Graph, node: NameNode, member: int) -> int:
    holders = graph.closure[member] & node.file_holders
    return lowest(holders) if holders else len(graph.members)


def _is_suspect(sources: Sources, node: NameNode, member: int) -> bool:
    """Whether a distribution has a file at the name that can shut others out, or take the place of their code."""
    return any(
        sources.effect(file) in ("plain", "raises") or sources.code(file).matters for file in node.files_of(member)
    )
