"""Gather losses under the file that is to blame for them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from nslint.imports.sources import Sources
from nslint.model.findings import Claim
from nslint.model.names import lineage, module_name
from nslint.search.blame import Cause, Mechanism
from nslint.search.graph import Graph
from nslint.search.levels import Levels
from nslint.search.witnesses import Loss

_ClaimKey = tuple[str, str]  # module, distribution


@dataclass(slots=True)
class Fault:
    """One culprit file, and all that is lost through it."""

    path: str
    distribution: str  # empty where the file belongs to none
    level: str
    causes: dict[Mechanism, Cause] = field(default_factory=dict)
    hidden: dict[_ClaimKey, Claim] = field(default_factory=dict)
    skipped: dict[_ClaimKey, Claim] = field(default_factory=dict)
    unlisted: int = 0  # further hidden packages, which stand under another culprit
    is_error: bool = False
    is_between_applications: bool = True  # nothing but an application's name ties it to its victims
    environments: list[str] = field(default_factory=list)
    masked_by: str | None = None  # with everything installed editable nothing is lost, because this one comes first

    @property
    def claims(self) -> list[Claim]:
        return [*self.hidden.values(), *self.skipped.values()]


class Faults:
    def __init__(self, graph: Graph, sources: Sources, levels: Levels) -> None:
        self._graph = graph
        self._sources = sources
        self._levels = levels
        self.by_path: dict[str, Fault] = {}

    def add(self, loss: Loss, *, environment: str | None = None, tied: bool = True) -> Fault | None:
        """Record a loss, unless nothing that matters is lost. Parents must come before what is below them."""
        victim = loss.victim
        is_hidden = self._is_hidden(loss)
        substance = self._sources.code(victim.source).substance if victim.is_split or not is_hidden else "code"
        # Where only `__version__` goes with the contents, they speak for themselves.
        if substance in ("empty", "boilerplate") or (substance == "metadata" and is_hidden and self._below(loss)):
            return None
        path, owner = self._culprit(loss)
        fault = self.by_path.get(path) or self.by_path.setdefault(path, Fault(path, owner, loss.cause.level))
        fault.causes.setdefault(loss.cause.mechanism, loss.cause)
        uniform = loss.witness.uniform
        fault.is_between_applications &= not tied
        fault.is_error |= tied and substance == "code" and (uniform or environment is not None)
        if environment is not None and environment not in fault.environments[-1:]:
            fault.environments.append(environment)
        for name in lineage(victim.name):
            earlier = fault.hidden.get((name, victim.distribution))
            if earlier and (earlier.uniform or not uniform or environment is not None):
                return fault
        instead = loss.python.import_module(victim.name).result not in ("missing", "raises")
        claim = Claim(victim.name, victim.distribution, victim.source, instead, loss.witness, loss.assumes_dependencies)
        claims, key = fault.hidden if is_hidden else fault.skipped, (victim.name, victim.distribution)
        if key not in claims or (uniform and not claims[key].uniform and environment is None):
            claims[key] = claim
        return fault

    def _below(self, loss: Loss) -> Iterable[tuple[str, str]]:
        """(name, source file) of each module that the victim's wheel has below it."""
        victim = loss.victim
        files = self._graph.members[victim.member].files
        paths = self._sources.shelf_of(files).tree.walk(victim.name.replace(".", "/")) if victim.is_package else ()
        return [(name, files[path]) for path in paths if (name := module_name(path)) and name != victim.name]

    def _is_hidden(self, loss: Loss) -> bool:
        if not loss.python.import_module(loss.victim.name).has_submodules:
            return True
        return all(loss.python.import_module(name).origin != source for name, source in self._below(loss))

    def _culprit(self, loss: Loss) -> tuple[str, str]:
        """The file to change, and its distribution: the odd one out, which is not always the one that won."""
        cause, victim = loss.cause, loss.victim
        if cause.mechanism in ("editable", "pinned", "front", "displaced"):
            owner = self._graph.members[self._graph.index[cause.owner or victim.distribution]]
            return owner.project_file, owner.path
        own_file = next(scope for scope in victim.scope.lineage() if scope.name == cause.level).shipped[victim.member]
        if cause.mechanism == "stdlib":
            return own_file.origin or self._graph.members[victim.member].project_file, victim.distribution
        if cause.mechanism == "preempted":
            return own_file.origin or victim.source, victim.distribution
        if cause.mechanism in ("replaces", "overwrites") and victim.is_package:
            level, winner = self._levels.get(cause.level), self._sources.code(cause.place)
            is_stub = winner.effect != "plain" and not winner.matters and cause.mechanism == "replaces"
            if is_stub or (level and level.host is not None and level.host == cause.owner):
                return victim.source, victim.distribution
        return cause.place, cause.owner or ""
