"""Every shipped import name that others could interfere with, and who has what there."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from nslint.imports.locations import Entry, Folder
from nslint.imports.sources import Sources
from nslint.model.names import MODULE_SUFFIXES, lineage, module_name, top_name
from nslint.model.paths import ROOT, parent, prefix
from nslint.model.support import is_never_imported, is_support
from nslint.search.exposure import Exposure, Exposures, Shape
from nslint.search.graph import Graph, each_of, mask_of
from nslint.search.memory import Memory

Profile = tuple[Shape, ...]  # a distribution's shape in each of its modes


class Scope:
    """One import name. Distributions are indexes into the graph."""

    def __init__(
        self,
        graph: Graph,
        name: str,
        above: Scope | None,
        shipped: dict[int, Entry],
        exposed: dict[int, list[Exposure | None]],
    ) -> None:
        self._graph = graph
        self.name = name
        self.above = above
        self.depth: int = above.depth + 1 if above else 0
        self.shipped = shipped  # what each wheel alone has under this name
        self.exposed = exposed  # what each install has, by mode: editables also expose what is not shipped
        self.contested = len(shipped.keys() | exposed.keys()) > 1
        # The nearest name, from here upwards, at which others have anything.
        self.arena: Scope = self if self.contested or above is None else above.arena

    def lineage(self) -> Iterator[Scope]:
        scope = self
        while scope.above:
            yield scope
            scope = scope.above

    def profile(self, index: int) -> Profile:
        exposures = self.exposed.get(index)
        if self.above is None or (exposures and all(exposures)):
            return tuple(exposure.shape for exposure in exposures or () if exposure)
        earlier = self.above.profile(index)
        if exposures is None:
            return earlier
        return tuple(exposure.shape if exposure else shape for exposure, shape in zip(exposures, earlier, strict=True))

    @cached_property
    def _arrivals(self) -> dict[Profile, int]:
        members: dict[Profile, list[int]] = {}
        for index in self.exposed:
            members.setdefault(self.profile(index), []).append(index)
        return {profile: mask_of(indexes) for profile, indexes in members.items()}

    @cached_property
    def groups(self) -> dict[Profile, int]:
        """All that have anything along this name, by profile."""
        if self.above is None:
            return {}
        here = mask_of(self.exposed)
        return {profile: rest for profile, mask in self.above.groups.items() if (rest := mask & ~here)} | self._arrivals

    @cached_property
    def classes(self) -> list[int]:
        """The groups, split by which profiles their dependencies bring along. Members of a class are equivalent."""
        if self.above is None:
            return []
        classes = self.above.classes if self.above.above else [mask_of(self.exposed)]
        for mask in self._arrivals.values():
            bringing = 0
            for index in each_of(mask):
                bringing |= self._graph.dependents[index] & ~(1 << index)
            for cut in (mask, bringing):
                classes = [part for members in classes for part in (members & cut, members & ~cut) if part]
        return classes


class Victim(NamedTuple):
    """A module or package that a wheel ships. Unless it `is_split`, all that is below it shares its fate."""

    member: int
    distribution: str
    scope: Scope
    source: str
    is_package: bool
    is_split: bool

    @property
    def name(self) -> str:
        return self.scope.name


class Scopes:
    """One walk down all wheels at once. It stops wherever a name has one owner and nothing odd lies below."""

    def __init__(self, graph: Graph, sources: Sources, memory: Memory, within: Collection[str] | None = None) -> None:
        """With `within`, the walk leads only to those names, and to all that is below them."""
        self._graph = graph
        self._sources = sources
        self._within = within
        self._on_the_way = {step for name in within or () for step in lineage(name)}
        self._exposures = Exposures(sources, memory.shapes)
        self.by_name: dict[str, Scope] = {}
        self.victims: list[Victim] = []
        exposed: dict[int, list[Exposure | None]] = {
            index: [self._exposures.at_root(member.installs[mode], mode) for mode in graph.modes[index]]
            for index, member in enumerate(graph.members)
        }
        wheels = {index: Folder(sources.index_of(each.files), ROOT) for index, each in enumerate(graph.members)}
        pending = [(Scope(graph, "", None, {}, exposed), wheels)]
        while pending:
            pending += self._visit_children(*pending.pop())
        self.victims.sort(key=lambda victim: (victim.name, victim.distribution))

    def holds_code(self, name: str, index: int) -> bool:
        """Whether what a wheel has under a name is a module, or has one below it, and is not just data."""
        entry = self.by_name[name].shipped[index]
        wheel = self._sources.index_of(self._graph.members[index].files).tree
        return entry.origin is not None or any(map(module_name, wheel.walk(entry.place)))

    def _visit_children(self, scope: Scope, wheels: dict[int, Folder]) -> Iterator[tuple[Scope, dict[int, Folder]]]:
        shipped: dict[str, dict[int, Entry]] = {}
        above = scope.name + "." if scope.name else ""
        wants_all = self._within is None or any(step.name in self._within for step in scope.lineage())
        for index, folder in wheels.items():
            for part in folder.names():
                if _is_name(part) and (wants_all or above + part in self._on_the_way) and (entry := folder.find(part)):
                    shipped.setdefault(part, {})[index] = entry
        exposed: dict[str, dict[int, list[Exposure | None]]] = {part: {} for part in shipped}
        for index, exposures in scope.exposed.items():
            for mode, exposure in enumerate(exposures):
                for part in exposure.parts_below(scope.name) if exposure else ():
                    if part in shipped and exposure:
                        slots = exposed[part].setdefault(index, [None] * len(exposures))
                        slots[mode] = self._exposures.below(exposure, scope.name, part, scope.depth + 1)
        for part in sorted(shipped):
            name = above + part
            child = self.by_name[name] = Scope(self._graph, name, scope, shipped[part], exposed[part])
            below = {index: wheels[index].child(part) for index in shipped[part] if self._enter(child, index)}
            if below:
                yield child, below

    def _enter(self, scope: Scope, index: int) -> bool:
        """Note the victim that a distribution has at a name. True if what is below it needs a look of its own."""
        entry = scope.shipped[index]
        if entry.origin is None:
            return True
        if is_support(top_name(scope.name)) and self._holds_only_tests(index, entry.place):
            return False
        is_package = entry.kind == "package"
        is_split = is_package and (scope.contested or not self._lies_in_one_folder(index, entry.place, entry.origin))
        # Nobody misses an `__init__.py` without code. What is below it stands for itself.
        if not is_split or self._sources.code(entry.origin).matters:
            self.victims.append(Victim(index, self._graph.folders[index], scope, entry.origin, is_package, is_split))
        return is_split

    def _holds_only_tests(self, index: int, place: str) -> bool:
        files = self._graph.members[index].files
        return all(
            is_never_imported(path)
            or not module_name(path)
            or (path.endswith("/__init__.py") and not self._sources.code(files[path]).matters)
            for path in self._sources.index_of(files).tree.walk(place) or (place,)
        )

    def _lies_in_one_folder(self, index: int, package: str, init: str) -> bool:
        """Whether a package's modules come from the source folder of its `__init__.py`, under their own names."""
        member = self._graph.members[index]
        if "editable" not in member.installs:
            return True
        files, folder, start = member.files, prefix(parent(init)), len(package) + 1
        paths = self._sources.index_of(files).tree.walk(package)
        return all(files[path] == folder + path[start:] or not path.endswith(MODULE_SUFFIXES) for path in paths)


def _is_name(part: str) -> bool:
    return part.isidentifier() and part not in ("__init__", "__pycache__")
