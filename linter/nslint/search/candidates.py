"""The ways in which a distribution can be installed beside a victim, numbered so that outcomes can be remembered."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from nslint.importsystem.stdlib import BEFORE_SYS_PATH, standard_library
from nslint.model.installs import Mode
from nslint.model.names import top_name
from nslint.model.settings import PythonVersion
from nslint.search.cache import Behaviour, SearchCache
from nslint.search.exposure import Shape
from nslint.search.graph import Graph
from nslint.search.names import NameNode, Victim


class Candidate(NamedTuple):
    """A distribution, installed one way."""

    member: int
    mode: Mode
    shape: Shape
    behaviour: int
    # It has one chain of folders along the name, which is in site-packages if it is a wheel, and else on `sys.path`.
    is_ordinary: bool


class CandidateModes(NamedTuple):
    """A distribution, installed each way that it can be."""

    by_mode: dict[Mode, Candidate]
    signature: int  # equal for two distributions that act alike on a victim, in whichever mode

    def nearest_to(self, mode: Mode) -> Candidate:
        """Return the install in `mode`. Failing that the wheel, and failing that any."""
        return self.by_mode.get(mode) or self.by_mode.get("wheel") or next(iter(self.by_mode.values()))


class Candidates:
    def __init__(self, graph: Graph, python: PythonVersion, cache: SearchCache) -> None:
        self._graph = graph
        self._standard_library = standard_library(python)
        self._cache = cache
        self._others: dict[tuple[NameNode, int], OtherCandidates] = {}

    def of_victim(self, victim: Victim) -> CandidateModes:
        node, top = victim.node, top_name(victim.name)
        profile = node.profile(victim.member)
        exposures = node.exposed.get(victim.member) or [None] * len(profile)
        behaviours = (
            Behaviour(
                shape,
                victim_depth=node.depth,
                is_stdlib_name=top in self._standard_library,
                is_built_in_name=top in BEFORE_SYS_PATH,
                offers_victim=tuple([file == victim.source for file in exposure.files]) if exposure else (),
            )
            for shape, exposure in zip(profile, exposures, strict=True)
        )
        return self.numbered(victim.member, behaviours)

    def beside(self, victim: Victim, twins: int) -> OtherCandidates:
        """Return the other distributions' candidates. All victims below one contested name share them."""
        node = victim.node.nearest_shared
        if (node, twins) not in self._others:
            self._others[node, twins] = OtherCandidates(self, node, twins)
        return self._others[node, twins]

    def numbered(self, member: int, behaviours: Iterable[Behaviour]) -> CandidateModes:
        numbers, signatures = self._cache.behaviours, self._cache.signatures
        by_mode = {
            mode: Candidate(
                member,
                mode,
                behaviour.shape,
                numbers.setdefault(behaviour, len(numbers)),
                self._is_ordinary(member, mode, behaviour),
            )
            for mode, behaviour in zip(self._graph.modes[member], behaviours, strict=True)
        }
        all_modes = tuple([candidate.behaviour for candidate in by_mode.values()])
        return CandidateModes(by_mode, signatures.setdefault(all_modes, len(signatures)))

    def _is_ordinary(self, member: int, mode: Mode, behaviour: Behaviour) -> bool:
        route = behaviour.shape.only_route
        if route is None or behaviour.victim_depth or member in self._graph.with_odd_pth_files:
            return False
        return (mode, route.kind) in (("editable", "path"), ("wheel", "site"))


class OtherCandidates(dict[int, CandidateModes]):
    """The candidates of each distribution, filled on demand: of thousands, a search looks at a few."""

    def __init__(self, candidates: Candidates, node: NameNode, twins: int) -> None:
        self._candidates = candidates
        self._node = node
        self._twins = twins

    def __missing__(self, member: int) -> CandidateModes:
        is_twin = bool(self._twins >> member & 1)
        behaviours = (Behaviour(shape, is_twin) for shape in self._node.profile(member))
        self[member] = self._candidates.numbered(member, behaviours)
        return self[member]
