"""What a distribution can be in a trial, reduced to keys under which outcomes are remembered."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from nslint.imports.stdlib import BEFORE_SYS_PATH, standard_library
from nslint.model.installs import Mode
from nslint.model.names import top_name
from nslint.model.settings import PythonVersion
from nslint.search.exposure import Shape
from nslint.search.graph import Graph
from nslint.search.memory import Memory
from nslint.search.scopes import Scope, Victim


class Part(NamedTuple):
    """A distribution, installed one way."""

    member: int
    mode: Mode
    shape: Shape
    key: Hashable  # all that tells it from another part, for this victim


class Role(NamedTuple):
    parts: Sequence[Part]  # one for each mode
    signature: int  # equal for two distributions that act alike on a victim, in whichever mode


class Roles:
    def __init__(self, graph: Graph, python: PythonVersion, memory: Memory) -> None:
        self._graph = graph
        self._standard_library = standard_library(python)
        self._signatures = memory.signatures
        self._casts: dict[tuple[Scope, int], _Cast] = {}

    def of_victim(self, victim: Victim) -> Role:
        index, scope, top = victim.member, victim.scope, top_name(victim.name)
        standing = scope.depth, top in self._standard_library, top in BEFORE_SYS_PATH  # all that matters of its name
        modes = self._graph.modes[index]
        exposures = scope.exposed.get(index) or [None] * len(modes)
        parts = []
        for mode, shape, exposure in zip(modes, scope.profile(index), exposures, strict=True):
            is_own = tuple([origin == victim.source for origin in exposure.origins]) if exposure else ()
            parts.append(Part(index, mode, shape, (shape.id, standing, is_own)))
        return self._role(parts)

    def of_other(self, index: int, arena: Scope, *, is_twin: bool) -> Role:
        shapes = zip(self._graph.modes[index], arena.profile(index), strict=True)
        return self._role([Part(index, mode, shape, 2 * shape.id + is_twin) for mode, shape in shapes])

    def cast_at(self, arena: Scope, twins: int) -> dict[int, Role]:
        """The others' roles, which all victims below one contested name share."""
        if (arena, twins) not in self._casts:
            self._casts[arena, twins] = _Cast(self, arena, twins)
        return self._casts[arena, twins]

    def _role(self, parts: Sequence[Part]) -> Role:
        keys = tuple([part.key for part in parts])
        return Role(parts, self._signatures.setdefault(keys, len(self._signatures)))


class _Cast(dict[int, Role]):
    """By distribution, filled on demand: of thousands, a search looks at a few."""

    def __init__(self, roles: Roles, arena: Scope, twins: int) -> None:
        self._roles = roles
        self._arena = arena
        self._twins = twins

    def __missing__(self, index: int) -> Role:
        role = self[index] = self._roles.of_other(index, self._arena, is_twin=bool(self._twins >> index & 1))
        return role
