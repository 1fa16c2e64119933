"""The import names that several distributions fill, and the style in which each fills them."""

from __future__ import annotations

from collections import Counter
from functools import cached_property

from nslint.importsystem.locations import Entry, Folder
from nslint.importsystem.sources import Sources
from nslint.model.distribution import Distribution
from nslint.model.levels import Level, Portion, PortionKind
from nslint.model.paths import basename
from nslint.repository import Repository
from nslint.search.graph import Graph, mask_of
from nslint.search.names import NameNode, NameTree

_STYLE_PREFERENCE: tuple[PortionKind, ...] = ("native", "pkgutil", "pkg_resources", "regular", "module")


def shared_levels(repository: Repository) -> tuple[Level, ...]:
    graph = Graph(repository)
    sources = Sources(repository.tree, graph.members)
    return tuple(Levels(graph, sources, NameTree(graph, sources, {})).shared().values())


class Levels:
    def __init__(self, graph: Graph, sources: Sources, names: NameTree) -> None:
        self._graph = graph
        self._sources = sources
        self._names = names
        self._levels: dict[str, Level | None] = {}
        self._portions: dict[tuple[str, str], Portion] = {}
        self._counts: dict[str, dict[PortionKind, int]] = {}
        self._copied: dict[str, bool] = {}

    def shared(self) -> dict[str, Level]:
        names = sorted(name for name, node in self._names.by_name.items() if len(node.shipped) > 1)
        levels = [level for name in names if (level := self.get(name))]
        return {level.name: level for level in levels if sum(bool(portion.names) for portion in level.portions) > 1}

    def get(self, name: str) -> Level | None:
        """Return any shipped name as a level, even if only one distribution fills it."""
        if name not in self._levels:
            node = self._names.by_name.get(name)
            self._levels[name] = self._level(node) if node else None
        return self._levels[name]

    def portion(self, name: str, distribution: str) -> Portion | None:
        return self._portions.get((name, distribution)) if self.get(name) else None

    def kinds_beside(self, name: str, distribution: str) -> set[PortionKind]:
        """The kinds of the other distributions' portions at a name."""
        own = self.portion(name, distribution)
        counts = self._counts.get(name, {})
        return {kind for kind, count in counts.items() if count > (own is not None and own.kind == kind)}

    def is_copied_package(self, name: str) -> bool:
        """Whether the distributions that ship a package seem to hold copies of it.

        Each has real code in its `__init__.py`, and the same distributions also all ship one plain module.
        """
        if name not in self._copied:  # one name at a time, since the answer takes parsing
            shipped = self._names.by_name[name].shipped
            self._copied[name] = frozenset(shipped) in self._sharing_modules and all(
                entry.origin and self._sources.code(entry.origin).substance == "code" for entry in shipped.values()
            )
        return self._copied[name]

    @cached_property
    def _sharing_modules(self) -> set[frozenset[int]]:
        contested = (node.shipped for node in self._names.by_name.values() if len(node.shipped) > 1)
        return {
            frozenset(shipped) for shipped in contested if all(entry.kind == "module" for entry in shipped.values())
        }

    def _level(self, node: NameNode) -> Level:
        portions = {
            index: self._portion(self._graph.members[index], node.name, entry) for index, entry in node.shipped.items()
        }
        self._portions.update(((node.name, portion.distribution), portion) for portion in portions.values())
        # Projects that are built from the same source folder have one portion between them.
        counts = self._counts[node.name] = Counter(
            {portion.path: portion.kind for portion in portions.values()}.values()
        )
        style = max(_STYLE_PREFERENCE, key=counts.__getitem__)
        return Level(node.name, style, self._host(portions), tuple(sorted(portions.values())))

    def _host(self, portions: dict[int, Portion]) -> str | None:
        """Return the distribution whose `__init__.py` holds the level's code and which the other portions require."""
        with_code = [
            index
            for index, portion in portions.items()
            if portion.shipped and portion.kind != "module" and self._sources.code(portion.path).substance == "code"
        ]
        if not with_code or len(portions) < 2:
            return None
        everyone = mask_of(portions)
        requirers = {index: (self._graph.dependents[index] & everyone).bit_count() - 1 for index in with_code}
        # In a cycle all require all; then it is the one that most require directly.
        directly = Counter(required for index in portions for required in self._graph.requires[index])
        host = max(with_code, key=lambda index: (requirers[index], directly[index]))
        return self._graph.folders[host] if requirers[host] else None

    def _portion(self, member: Distribution, name: str, entry: Entry) -> Portion:
        if entry.kind == "module" and entry.origin:
            return Portion(member.path, "module", entry.origin, True, ())
        in_wheel = Folder(self._sources.index_of(member.files), entry.place)
        below = sorted({f"{name}.{part}" for part in in_wheel.names() if part.isidentifier() and part != "__init__"})
        folder = self._source_folder(member, in_wheel)
        init = entry.origin or (self._sources.tree_index.module(folder, "__init__") if folder else None)
        if init is None:
            return Portion(member.path, "native", folder or member.path, False, tuple(below))
        code = self._sources.code(init)
        kind: PortionKind = "pkg_resources" if code.declares_namespace else "regular"
        if code.effect in ("extends", "unknown"):
            kind = "pkgutil"
        return Portion(member.path, kind, init, entry.origin is not None, tuple(below))

    @staticmethod
    def _source_folder(member: Distribution, in_wheel: Folder) -> str | None:
        """The folder that a wheel's folder comes from; None where the backend makes it up."""
        for path in in_wheel.modules.tree.walk(in_wheel.path):
            source, tail = member.files[path], path[len(in_wheel.path) :]
            if source.endswith(tail) and basename(folder := source[: -len(tail)]) == basename(in_wheel.path):
                return folder
        return None
