"""Choose, of all distributions that have something along a name, the few that are worth trying against a victim.

Python takes the first file that it finds for each part of a name. So what a distribution can do depends on its
profile, on where it stands on `sys.path`, and on whether something that it requires has a file that comes before its
own. Distributions that agree in the first and the last of these form a class, and a class's extremes stand for it.
"""

from __future__ import annotations

from enum import Enum, auto

from nslint.importsystem.sources import Sources
from nslint.search.graph import Graph, highest, indexes_in, lowest
from nslint.search.names import NameNode

MOST_TRIED_SINGLY = 6  # where no more distributions than this touch a name, every one and every pair is tried


class FirstFile(Enum):
    """Which file is found first for a name, when a distribution is installed editable with all that it requires."""

    NONE = auto()
    OWN = auto()
    OPEN = auto()  # a dependency's, which calls `extend_path`
    CLOSED = auto()  # a dependency's, which shuts the others out


class Rivals:
    def __init__(self, graph: Graph, sources: Sources) -> None:
        self._graph = graph
        self._sources = sources
        self._classes: dict[NameNode, dict[int, int]] = {}

    @staticmethod
    def are_few(node: NameNode) -> bool:
        return node.parties.bit_count() <= MOST_TRIED_SINGLY

    def among(self, node: NameNode, possible: int) -> list[int]:
        """Pick the rivals to try: of each class the first on `sys.path`, the last, and the one that requires least."""
        if self.are_few(node):
            return list(indexes_in(node.parties & possible))
        chosen: set[int] = set()
        for members, smallest in self._classes_at(node).items():
            if found := members & possible:
                chosen.update((lowest(found), highest(found)))
                if possible >> smallest & 1:
                    chosen.add(smallest)
        return sorted(chosen)

    @staticmethod
    def foremost(node: NameNode, possible: int) -> list[int]:
        """Pick, of each profile, the distribution that comes first on `sys.path`."""
        return sorted(lowest(found) for group in node.groups.values() if (found := group & possible))

    def openers(self, node: NameNode, possible: int) -> list[int]:
        """Pick the foremost distributions whose `extend_path` above this name lets an import get as far as it."""
        names_above = list(node.lineage())[1:]
        return [
            member
            for member in self.foremost(node, possible)
            if any(name.file_holders >> member & 1 and self._is_open(name, member) for name in names_above)
        ]

    def _is_open(self, node: NameNode, member: int) -> bool:
        return all(self._sources.effect(file) in ("extends", "unknown") for file in node.files_of(member))

    def first_file(self, node: NameNode, member: int) -> FirstFile:
        holders = self._graph.closure[member] & node.file_holders
        if not holders:
            return FirstFile.NONE
        if lowest(holders) == member:
            return FirstFile.OWN
        return FirstFile.OPEN if self._is_open(node, lowest(holders)) else FirstFile.CLOSED

    def _classes_at(self, node: NameNode) -> dict[int, int]:
        """Map the mask of each class at a name to its member that requires least."""
        if node not in self._classes:
            classes = [members for group in node.groups.values() for members in (group, *self._leaders(node, group))]
            self._classes[node] = {members: self._smallest(members) for members in classes}
        return self._classes[node]

    def _leaders(self, node: NameNode, group: int) -> list[int]:
        """Split into classes the members of a group whose own file is found first for some part of the name.

        Any other member needs no class: one of its dependencies does as much as it does.
        """
        names = list(node.lineage())
        classes: dict[tuple[FirstFile, ...], int] = {}
        for member in indexes_in(group):
            first_files = tuple(self.first_file(name, member) for name in names)
            if FirstFile.OWN in first_files:
                classes[first_files] = classes.get(first_files, 0) | 1 << member
        return list(classes.values())

    def _smallest(self, members: int) -> int:
        return min(indexes_in(members), key=self._graph.closure_sizes.__getitem__)
