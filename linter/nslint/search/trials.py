"""Try one small plan on one victim. The outcome depends only on the shapes in it, so each pattern runs once."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import permutations

from nslint.imports.interpreter import Interpreter
from nslint.imports.sources import Sources
from nslint.model.installs import Install, NamespaceLine, PthFile
from nslint.model.settings import PythonVersion
from nslint.search.blame import cause_of_loss
from nslint.search.exposure import Shape
from nslint.search.graph import Graph
from nslint.search.memory import Memory
from nslint.search.parts import Part, Roles
from nslint.search.scopes import Victim


class Trials:
    def __init__(self, graph: Graph, sources: Sources, python: PythonVersion, memory: Memory) -> None:
        self._graph = graph
        self._sources = sources
        self._python = python
        self.roles = Roles(graph, python, memory)
        self._outcomes = memory.outcomes
        self._patterns = memory.patterns
        self.verdicts = memory.verdicts
        self.fruitless = memory.fruitless
        # With one `.pth` file an editable, and none a wheel, the order of the parts is the order of the files.
        self.is_orderly = not graph.pth_rivals and all(
            len(install.pth_files) <= (mode == "editable")
            for member in graph.members
            for mode, install in member.installs.items()
            if mode in ("editable", "wheel")
        )

    def start(self, parts: Sequence[Part]) -> Interpreter:
        installed = [(self._graph.folders[part.member], self._install(part)) for part in parts]
        return Interpreter(self._sources, self._python, installed)

    def culprit(self, victim: Victim, parts: Sequence[Part]) -> tuple[int, int] | None:
        """If the victim is lost: whose doing it is, and at what depth of its name."""
        key: tuple[Hashable, ...] = tuple([part.key for part in parts])
        if not self.is_orderly:
            files = sorted((pth.name, slot) for slot, part in enumerate(parts) for pth in self._install(part).pth_files)
            ranks = {name: rank for rank, (name, _) in enumerate(files)}
            key = (key, tuple((ranks[name], slot) for name, slot in files))
        if key not in self._outcomes:
            cause = cause_of_loss(self.start(parts), victim)
            folders = [self._graph.folders[part.member] for part in parts]
            self._outcomes[key] = cause and (
                folders.index(cause.owner or victim.distribution),
                cause.level.count(".") + 1,
            )
        outcome = self._outcomes[key]
        return outcome and (parts[outcome[0]].member, outcome[1])

    def could_lose(self, victim: Victim, own: Part, *others: Part) -> bool:
        """Whether these parts lose the victim in any order, whatever their names and dependencies."""
        depth = victim.scope.depth
        if others and own.shape.is_plain and all(_is_harmless(other.shape, depth) for other in others):
            return self.could_lose(victim, own)
        key = (own.key, frozenset([other.key for other in others]))
        if key not in self._patterns:
            editable = [part for part in (own, *others) if part.mode == "editable"]
            rest = [part for part in (own, *others) if part.mode != "editable"]
            self._patterns[key] = any(
                cause_of_loss(self._start_in_this_order([*first, *last], declaring), victim)
                for first in permutations(editable)
                for last in install_orders(rest)
                for declaring in permutations(filter(self._declares_namespace, (own, *others)))
            )
        return self._patterns[key]

    def _start_in_this_order(self, parts: Sequence[Part], declaring: Sequence[Part]) -> Interpreter:
        """`declaring` is the order of the `-nspkg.pth` files, which wheels have too."""
        installed = []
        for slot, part in enumerate(parts):
            install = self._install(part)
            renamed = tuple(
                PthFile(f"~{declaring.index(part)}{pth.name}" if _is_nspkg(pth) else f"{slot}{pth.name}", pth.lines)
                for pth in install.pth_files
            )
            installed.append((self._graph.folders[part.member], Install(install.files, renamed, install.python_path)))
        return Interpreter(self._sources, self._python, installed)

    def _declares_namespace(self, part: Part) -> bool:
        return any(map(_is_nspkg, self._install(part).pth_files))

    def _install(self, part: Part) -> Install:
        return self._graph.members[part.member].installs[part.mode]


def install_orders(parts: Sequence[Part]) -> Iterator[list[Part]]:
    """The orders of wheels, or of PYTHONPATH entries, that can differ: each in turn has the deciding place."""
    bare = [part for part in parts if not part.shape.writes]
    writers = [part for part in parts if part.shape.writes]
    if len(writers) <= 3:
        return ([*bare, *order] for order in permutations(writers))
    return ([*bare, *writers[turn:], *writers[:turn]] for turn in range(len(writers)))


def _is_nspkg(pth: PthFile) -> bool:
    return any(isinstance(line, NamespaceLine) for line in pth.lines)


def _is_harmless(shape: Shape, victim_depth: int) -> bool:
    return shape.is_plain and shape.is_open and not (shape.has_file and shape.depth == victim_depth)
