"""Tell which distributions are ever installed together. A clash between others is an accident, and no error.

Two distributions meet if one requires the other or a third requires both, if a declared environment installs both, or,
at one name, if they share that name on purpose.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from nslint.model.environments import Environment
from nslint.search.graph import Graph, mask_of
from nslint.search.namespace_intent import Purposes


class Meetings:
    def __init__(self, graph: Graph, purposes: Purposes, environments: Mapping[str, Environment] | None) -> None:
        """Pass None for `environments` where a single install is checked: there all distributions meet."""
        self._graph = graph
        self._purposes = purposes
        self._environments = environments

    def partners(self, member: int, name: str) -> int:
        """Return the mask of the distributions that `member` meets at an import name."""
        if self._environments is None:
            return self._graph.everyone
        sharers = self._purposes.sharers(name)
        if sharers == self._graph.everyone:
            return sharers
        tied = self._graph.required_together[member] | self._installed_together.get(member, 0)
        return tied | sharers if sharers >> member & 1 else tied

    @cached_property
    def _installed_together(self) -> dict[int, int]:
        together: dict[int, int] = {}
        index = self._graph.index
        distinct_plans = {id(environment.plan): environment.plan for environment in (self._environments or {}).values()}
        for plan in distinct_plans.values():
            members = [index[step.distribution] for step in plan if step.distribution in index]
            installed = mask_of(members)
            for member in members:
                together[member] = together.get(member, 0) | installed
        return together
