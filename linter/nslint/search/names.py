"""The tree of shipped import names that others could interfere with, and who has what at each."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from nslint.files.changed import ChangedTree
from nslint.importsystem.locations import Entry, Folder
from nslint.importsystem.sources import Sources
from nslint.model.names import MODULE_SUFFIXES, lineage, module_name, top_name
from nslint.model.paths import ROOT, parent, prefix
from nslint.model.support import is_never_imported, is_support
from nslint.search.exposure import Exposure, Exposures, Shape, ShapeKey
from nslint.search.graph import Graph, mask_of

Profile = tuple[Shape, ...]  # a distribution's shape in each of its modes
_Exposed = dict[int, list[Exposure | None]]  # by distribution, its exposure in each of its modes
_WheelFolders = dict[int, Folder]  # by distribution, one folder of its wheel


class NameNode:
    """One import name. Distributions are indexes into the graph, and sets of them are masks."""

    def __init__(self, name: str, above: NameNode | None, shipped: dict[int, Entry], exposed: _Exposed) -> None:
        self.name = name
        self.above = above
        self.depth: int = above.depth + 1 if above else 0
        self.shipped = shipped  # what each wheel alone has under this name
        self.exposed = exposed  # what each install has: editables also expose what is not shipped
        self.is_contested = len(shipped.keys() | exposed.keys()) > 1
        # The nearest name, from here upwards, at which more than one distribution has anything.
        self.nearest_shared: NameNode = self if self.is_contested or above is None else above.nearest_shared

    def lineage(self) -> Iterator[NameNode]:
        """This name and those above it, nearest first, without the root."""
        node = self
        while node.above:
            yield node
            node = node.above

    def profile(self, member: int) -> Profile:
        exposures = self.exposed.get(member)
        if self.above is None or (exposures and all(exposures)):
            return tuple(exposure.shape for exposure in exposures or () if exposure)
        earlier = self.above.profile(member)
        if exposures is None:
            return earlier
        return tuple(exposure.shape if exposure else shape for exposure, shape in zip(exposures, earlier, strict=True))

    def files_of(self, member: int) -> set[str]:
        """The `__init__.py` files and modules that a distribution offers for this name, in any mode."""
        return {file for exposure in self.exposed.get(member, ()) if exposure for file in exposure.files}

    @cached_property
    def groups(self) -> dict[Profile, int]:
        """All distributions that have anything along this name, by profile."""
        if self.above is None:
            return {}
        here = mask_of(self.exposed)
        groups = {profile: rest for profile, mask in self.above.groups.items() if (rest := mask & ~here)}
        for member in self.exposed:
            profile = self.profile(member)
            groups[profile] = groups.get(profile, 0) | 1 << member
        return groups

    @cached_property
    def parties(self) -> int:
        """All distributions that have anything along this name."""
        return self.above.parties if self.above and self.above.above else mask_of(self.exposed)

    @cached_property
    def file_holders(self) -> int:
        """The distributions that offer an `__init__.py` or a module for this name."""
        return mask_of(member for member in self.exposed if self.files_of(member))


class Victim(NamedTuple):
    """A module or package that a wheel ships, and that some plan might lose."""

    member: int
    distribution: str
    node: NameNode
    source: str
    is_package: bool
    is_split: bool  # the modules below it are victims of their own; otherwise they share its fate

    @property
    def name(self) -> str:
        return self.node.name


class NameTree:
    """One walk down all wheels at once. It stops wherever a name has one owner and nothing odd lies below."""

    def __init__(
        self,
        graph: Graph,
        sources: Sources,
        shapes: dict[ShapeKey, Shape],
        within: Collection[str] | None = None,
        earlier: NameTree | None = None,
    ) -> None:
        """Walk the wheels. With `within`, the walk leads only to those names and to all that is below them.

        `earlier` is the walk of the same repository before a fix. What it saw of unchanged installs is taken over.
        """
        self._graph = graph
        self._sources = sources
        self._within = within
        self._on_the_way = {step for name in within or () for step in lineage(name)}
        self._exposures = Exposures(sources, shapes)
        self.by_name: dict[str, NameNode] = {}
        self.victims: list[Victim] = []
        self._unchanged = earlier._unchanged_in(graph, sources) if earlier else set()
        self._earlier_nodes = earlier.by_name if earlier else {}
        exposed: _Exposed = {}
        for index, member in enumerate(graph.members):
            if earlier and index in self._unchanged:
                exposed[index] = earlier._at_root[index]
            else:
                exposed[index] = [self._exposures.at_root(member.installs[mode], mode) for mode in graph.modes[index]]
        self._at_root: _Exposed = exposed
        wheels = {index: Folder(sources.index_of(member.files), ROOT) for index, member in enumerate(graph.members)}
        pending = [(NameNode("", None, {}, exposed), wheels)]
        while pending:
            pending += self._visit_children(*pending.pop())
        self.victims.sort(key=lambda victim: (victim.name, victim.distribution))

    @cached_property
    def top_level_names(self) -> dict[int, list[str]]:
        """By distribution, the top-level names under which its wheel holds a module, and not just data. Sorted."""
        names: dict[int, list[str]] = {}
        for name in sorted(name for name in self.by_name if "." not in name):
            for member, entry in self.by_name[name].shipped.items():
                if entry.origin is not None or any(map(module_name, self.wheel_paths(member, entry.place))):
                    names.setdefault(member, []).append(name)
        return names

    def wheel_paths(self, member: int, folder: str) -> Collection[str]:
        """The files below a folder of a distribution's wheel."""
        return self._sources.index_of(self._graph.members[member].files).tree.walk(folder)

    def _unchanged_in(self, graph: Graph, sources: Sources) -> set[int]:
        """The distributions whose installs show the same in a changed tree as they did in this walk."""
        tree = sources.tree
        if (
            not isinstance(tree, ChangedTree)
            or tree.base is not self._sources.tree
            or graph.folders != self._graph.folders
        ):
            return set()
        unchanged = set()
        for index, exposures in self._at_root.items():
            shown = (
                folder for exposure in filter(None, exposures) for folder in exposure.source_folders(self._sources)
            )
            if graph.members[index] is self._graph.members[index] and tree.changed_folders.isdisjoint(shown):
                unchanged.add(index)
        return unchanged

    def _visit_children(self, node: NameNode, wheels: _WheelFolders) -> Iterator[tuple[NameNode, _WheelFolders]]:
        shipped = self._shipped_below(node, wheels)
        exposed = self._exposed_below(node, shipped)
        for part in sorted(shipped):
            name = f"{node.name}.{part}" if node.name else part
            child = self.by_name[name] = NameNode(name, node, shipped[part], exposed[part])
            below = {member: wheels[member].child(part) for member in shipped[part] if self._enter(child, member)}
            if below:
                yield child, below

    def _shipped_below(self, node: NameNode, wheels: _WheelFolders) -> dict[str, dict[int, Entry]]:
        """By the next part of the name, what each wheel has there."""
        shipped: dict[str, dict[int, Entry]] = {}
        start = node.name + "." if node.name else ""
        wants_all = self._wants_all_below(node)
        for member, folder in wheels.items():
            for part in filter(_is_name, folder.names()):
                if (wants_all or start + part in self._on_the_way) and (entry := folder.find(part)):
                    shipped.setdefault(part, {})[member] = entry
        return shipped

    def _wants_all_below(self, node: NameNode) -> bool:
        return self._within is None or any(step.name in self._within for step in node.lineage())

    def _exposed_below(self, node: NameNode, parts: Collection[str]) -> dict[str, _Exposed]:
        """For each of these next parts of the name, what each install has there."""
        exposed: dict[str, _Exposed] = {part: {} for part in parts}
        start = node.name + "." if node.name else ""
        earlier = {part: self._earlier_nodes[start + part] for part in parts if start + part in self._earlier_nodes}
        # Looking names up pays only where few are wanted. Below a shared level, each install has few of its own.
        can_take_over = len(earlier) == len(parts) and not self._wants_all_below(node)
        for member, exposures in node.exposed.items():
            if can_take_over and member in self._unchanged:
                for part, known in earlier.items():
                    if member in known.exposed:
                        exposed[part][member] = known.exposed[member]
                continue
            for position, exposure in enumerate(exposures):
                if exposure is None:
                    continue
                for part in filter(exposed.__contains__, exposure.parts_below(node.name)):
                    by_mode = exposed[part].setdefault(member, [None] * len(exposures))
                    by_mode[position] = self._exposures.below(exposure, node.name, part, node.depth + 1)
        return exposed

    def _enter(self, node: NameNode, member: int) -> bool:
        """Note the victim that a distribution has at a name. Return True if the walk must go on below it."""
        entry = node.shipped[member]
        if node.name == "test":
            return False  # CPython's own tests have this name, so nobody can have been importing the wheel's
        if entry.origin is None:
            return True
        if is_support(top_name(node.name)) and self._holds_only_tests(member, entry.place):
            return False
        is_package = entry.kind == "package"
        is_split = is_package and (node.is_contested or not self._lies_in_one_folder(member, entry.place, entry.origin))
        # Nobody misses an `__init__.py` without code. What is below it stands for itself.
        if not is_split or self._sources.code(entry.origin).matters:
            self.victims.append(Victim(member, self._graph.folders[member], node, entry.origin, is_package, is_split))
        return is_split

    def _holds_only_tests(self, member: int, place: str) -> bool:
        files = self._graph.members[member].files
        return all(
            is_never_imported(path)
            or not module_name(path)
            or (path.endswith("/__init__.py") and not self._sources.code(files[path]).matters)
            for path in self.wheel_paths(member, place) or (place,)
        )

    def _lies_in_one_folder(self, member: int, package: str, init: str) -> bool:
        """Whether a package's modules come from the source folder of its `__init__.py`, under their own names."""
        distribution = self._graph.members[member]
        if "editable" not in distribution.installs:
            return True
        files, folder, start = distribution.files, prefix(parent(init)), len(package) + 1
        paths = self.wheel_paths(member, package)
        return all(files[path] == folder + path[start:] or not path.endswith(MODULE_SUFFIXES) for path in paths)


def _is_name(part: str) -> bool:
    return part.isidentifier() and part not in ("__init__", "__pycache__")
