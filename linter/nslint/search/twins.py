"""Distributions that offer the same code under one name. Whichever of them wins, nothing is lost."""

from __future__ import annotations

from collections.abc import Hashable

from nslint.importsystem.sources import Sources
from nslint.search.names import NameNode, Victim


class Twins:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._by_node: dict[NameNode, dict[str, int]] = {}

    def of(self, victim: Victim) -> int:
        """The mask of the distributions that offer the victim's own code under its name, in every mode."""
        if not victim.node.is_contested:
            return 0
        if victim.node not in self._by_node:
            self._by_node[victim.node] = self._by_file(victim.node)
        return self._by_node[victim.node][victim.source]

    def _by_file(self, node: NameNode) -> dict[str, int]:
        offered = {member: node.files_of(member) for member in node.exposed}
        shipped = {entry.origin for entry in node.shipped.values() if entry.origin}
        identities = self._sources.identities(shipped.union(*offered.values()))
        holders: dict[Hashable, int] = {}
        for member, files in offered.items():
            codes = {identities[file] for file in files}
            if len(codes) == 1:
                code = codes.pop()
                holders[code] = holders.get(code, 0) | 1 << member
        return {file: holders.get(code, 0) for file, code in identities.items()}
