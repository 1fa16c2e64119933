"""Gather lost modules under the file that is to blame for them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from nslint.importsystem.sources import Sources
from nslint.model.findings import Claim
from nslint.model.names import lineage, module_name
from nslint.model.support import is_shared_by_tests, is_support
from nslint.pysource.path_effect import Substance
from nslint.search.blame import LossCause, Mechanism
from nslint.search.graph import Graph
from nslint.search.levels import Levels
from nslint.search.names import Victim
from nslint.search.trials import Loss

# These follow from how a project is installed, so its project file is to blame, once for all of its names.
_BY_PROJECT_FILE: frozenset[Mechanism] = frozenset({"editable", "pinned", "front", "displaced"})
# These are faults of their own. All other mechanisms are sides of one fault: a file stands at a name that others need.
_SEPARATE: frozenset[Mechanism] = _BY_PROJECT_FILE | {"stdlib", "raises"}
# With these a distribution loses modules when it is installed alone.
_NEEDS_NO_OTHER: frozenset[Mechanism] = frozenset({"editable", "stdlib", "raises"})


class OwnedModule(NamedTuple):
    name: str
    distribution: str


class _FaultKey(NamedTuple):
    path: str
    level: str = ""
    mechanism: Mechanism | None = None
    is_accidental: bool = False


class _BlamedFile(NamedTuple):
    path: str
    distribution: str  # empty where the file belongs to none


@dataclass(slots=True, eq=False)
class Culprit:
    """A fault while the search is still adding to it."""

    path: str
    distribution: str
    level: str
    is_accidental: bool  # nothing installs it together with its victims
    causes: dict[Mechanism, LossCause] = field(default_factory=dict)
    hidden: dict[OwnedModule, Claim] = field(default_factory=dict)
    skipped: dict[OwnedModule, Claim] = field(default_factory=dict)
    hidden_count: int = 0  # where it has more victims than it lists
    is_error: bool = False
    environments: dict[str, None] = field(default_factory=dict)  # an ordered set

    @property
    def claims(self) -> list[Claim]:
        return [*self.hidden.values(), *self.skipped.values()]


class Culprits:
    def __init__(self, graph: Graph, sources: Sources, levels: Levels) -> None:
        self._graph = graph
        self._sources = sources
        self._levels = levels
        self._found: dict[_FaultKey, Culprit] = {}

    def __iter__(self) -> Iterator[Culprit]:
        return iter(self._found.values())

    def add(self, loss: Loss, *, environment: str | None = None, is_accidental: bool = False) -> Culprit | None:
        """Record a loss and return its culprit, or None if nothing that matters is lost.

        The loss of a package must be added before the losses below it.
        """
        is_hidden = self._is_hidden(loss)
        substance = self._what_is_lost(loss.victim, is_hidden)
        if substance in ("empty", "boilerplate"):
            return None
        # Nobody imports another distribution's test helpers, even where both are installed.
        is_among_tests = is_shared_by_tests(loss.cause.level)
        needs_other = loss.cause.mechanism not in _NEEDS_NO_OTHER
        culprit = self._culprit_of(loss, needs_other and (is_accidental or is_among_tests))
        culprit.causes.setdefault(loss.cause.mechanism, loss.cause)
        if environment is not None:
            culprit.environments[environment] = None
        # Scripts and samples that only the wheel takes into a package are there as data.
        is_carried_as_data = loss.cause.mechanism == "editable" and any(
            map(is_support, loss.victim.node.name.split("."))
        )
        is_for_import = not is_among_tests and not is_carried_as_data
        if substance == "code" and loss.is_usual and not culprit.is_accidental and is_for_import:
            culprit.is_error = True
        _add_claim(culprit, loss, is_hidden=is_hidden, may_replace=environment is None and loss.witness.uniform)
        return culprit

    def _what_is_lost(self, victim: Victim, is_hidden: bool) -> Substance:
        if is_hidden and not victim.is_split:
            return "code"  # it takes along all that is below it
        substance = self._sources.code(victim.source).substance
        # Where only `__version__` goes with a package's modules, those modules speak for themselves.
        if substance == "metadata" and is_hidden and self._modules_below(victim):
            return "empty"
        return substance

    def _modules_below(self, victim: Victim) -> dict[str, str]:
        """Map source file to import name, for each module that the victim's wheel has below the victim."""
        if not victim.is_package:
            return {}
        files = self._graph.members[victim.member].files
        paths = self._sources.index_of(files).tree.walk(victim.name.replace(".", "/"))
        return {files[path]: name for path in paths if (name := module_name(path)) and name != victim.name}

    def _is_hidden(self, loss: Loss) -> bool:
        """Whether the victim is lost whole. If only its `__init__.py` is skipped, something below it still imports."""
        python = loss.interpreter
        if not python.import_module(loss.victim.name).has_submodules:
            return True
        below = self._modules_below(loss.victim)
        return all(python.import_module(name).origin != source for source, name in below.items())

    def _culprit_of(self, loss: Loss, is_accidental: bool) -> Culprit:
        cause, blamed = loss.cause, self._blamed_file(loss)
        key = _FaultKey(
            blamed.path,
            "" if cause.mechanism in _BY_PROJECT_FILE else cause.level,
            cause.mechanism if cause.mechanism in _SEPARATE else None,
            is_accidental,
        )
        if key not in self._found:
            self._found[key] = Culprit(blamed.path, blamed.distribution, cause.level, is_accidental)
        return self._found[key]

    def _blamed_file(self, loss: Loss) -> _BlamedFile:
        """The file to change: the odd one out, which is not always the one that won."""
        cause, victim = loss.cause, loss.victim
        if cause.mechanism in _BY_PROJECT_FILE:
            owner = self._graph.members[self._graph.index[cause.owner or victim.distribution]]
            return _BlamedFile(owner.project_file, owner.path)
        if cause.mechanism in ("stdlib", "preempted"):
            node = next(node for node in victim.node.lineage() if node.name == cause.level)
            project_file = self._graph.members[victim.member].project_file
            without_init = project_file if cause.mechanism == "stdlib" else victim.source
            return _BlamedFile(node.shipped[victim.member].origin or without_init, victim.distribution)
        if cause.mechanism in ("replaces", "overwrites") and victim.is_package and self._wins_by_right(cause):
            return _BlamedFile(victim.source, victim.distribution)
        return _BlamedFile(cause.file, cause.owner or "")

    def _wins_by_right(self, cause: LossCause) -> bool:
        """Whether the `__init__.py` that wins is the host's, or a stub that does just what a shared level needs."""
        winner = self._sources.code(cause.file)
        if cause.mechanism == "replaces" and winner.effect != "plain" and not winner.matters:
            return True
        level = self._levels.get(cause.level)
        return level is not None and level.host is not None and level.host == cause.owner


def _add_claim(culprit: Culprit, loss: Loss, *, is_hidden: bool, may_replace: bool) -> None:
    """Add a loss to the culprit's claims, unless an earlier claim covers it.

    `may_replace` says that the witness is uniform, and so tells more than an earlier mixed one.
    """
    victim = loss.victim
    claims = culprit.hidden if is_hidden else culprit.skipped
    key = OwnedModule(victim.name, victim.distribution)
    # A hidden package covers all that is below it.
    covering = [culprit.hidden.get(OwnedModule(name, victim.distribution)) for name in lineage(victim.name)]
    if any(earlier and (earlier.uniform or not may_replace) for earlier in (*covering, claims.get(key))):
        return
    claims[key] = Claim(
        module=victim.name,
        distribution=victim.distribution,
        source=victim.source,
        imports_instead=loss.interpreter.import_module(victim.name).result not in ("missing", "raises"),
        install=loss.witness,
        uniform=loss.witness.uniform,
        assumes_dependencies=loss.assumes_dependencies,
        python_path=loss.witness.python_path,
    )
