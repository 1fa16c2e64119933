"""The entries of a search path, and what each finds for a name: CPython's `FileFinder` and `PathFinder`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Generic, Literal, NamedTuple, Protocol, TypeVar

from nslint.importsystem.sources import ModuleIndex, precedence
from nslint.model.installs import MappingFinder
from nslint.model.paths import ROOT, basename, prefix

SITE_PACKAGES = "site-packages"
LONGEST_UNINDEXED = 16  # a list of no more places than this is quicker to go through than to index


class Entry(NamedTuple):
    """What one place offers for a name."""

    kind: Literal["package", "module", "portion", "stdlib"]
    place: str
    origin: str | None = None
    locations: tuple[Location, ...] = ()  # where its submodules are
    owners: tuple[str, ...] = ()  # the distributions that have something here; first, the one with `origin`
    in_site: bool = False
    finder: str = ""  # the import finder that offers it, if it is not on the search path


class Named(Protocol):
    def names(self) -> Iterable[str]:
        """Return its keys in a `NameIndex`. A location gives the last part of each name that it may hold."""


class Location(Named, Protocol):
    @property
    def place(self) -> str: ...

    @property
    def owners(self) -> tuple[str, ...]: ...

    def find(self, name: str) -> Entry | None: ...


_Item = TypeVar("_Item", bound=Named)


class NameIndex(Generic[_Item]):
    """Narrows a list to the items that may hold a name. A long list is indexed, or n portions would cost n * n."""

    def __init__(self, items: Sequence[_Item]) -> None:
        self.items = items
        self._index: dict[str, list[_Item]] | None = None

    def of(self, part: str) -> Sequence[_Item]:
        if len(self.items) <= LONGEST_UNINDEXED:
            return self.items
        if self._index is None:
            self._index = {}
            for item in self.items:
                for name in set(item.names()):
                    self._index.setdefault(name, []).append(item)
        return self._index.get(part, ())


class Folder(NamedTuple):
    """A folder of the tree, or of one install's files."""

    modules: ModuleIndex
    path: str
    owners: tuple[str, ...] = ()
    label: str = ""  # what the index's root is called, where it is not the tree's

    @property
    def place(self) -> str:
        if not self.label:
            return self.path
        return self.label if self.path == ROOT else f"{self.label}/{self.path}"

    def names(self) -> Iterable[str]:
        contents = self.modules.contents(self.path)
        return (*contents.modules, *contents.folders)

    def child(self, part: str) -> Folder:
        return Folder(self.modules, prefix(self.path) + part, self.owners, self.label)

    def find(self, name: str) -> Entry | None:
        part = name.rpartition(".")[2]
        found = self.modules.found
        if (self, part) not in found:
            found[self, part] = self._look_for(part)
        return found[self, part]

    def _look_for(self, part: str) -> Entry | None:
        """A regular package, else a module, else a possible portion of a namespace."""
        contents = self.modules.contents(self.path)
        child = self.child(part) if part in contents.folders else None
        if child and (init := self.modules.module(child.path, "__init__")):
            return Entry("package", child.place, init, (child,), self.owners)
        if module := self.modules.module(self.path, part):
            return Entry("module", prefix(self.place) + contents.modules[part], module, (), self.owners)
        return child and Entry("portion", child.place, None, (child,), self.owners)


class SiteFolder:
    """A folder of site-packages: the same folder of several installs, merged. The last to write a file wins it."""

    def __init__(self, place: str, layers: Sequence[Folder]) -> None:
        self.place = place
        self._layers = NameIndex(layers)
        self._found: dict[str, Entry | None] = {}
        self.owners = tuple(layer.owners[0] for layer in layers)

    def names(self) -> Iterable[str]:
        return [name for layer in self._layers.items for name in layer.names()]

    def child(self, part: str) -> SiteFolder:
        holders = self._layers.of(part)
        layers = [layer.child(part) for layer in holders if part in layer.modules.contents(layer.path).folders]
        return SiteFolder(f"{self.place}/{part}", layers)

    def find(self, name: str) -> Entry | None:
        part = name.rpartition(".")[2]
        if part not in self._found:
            self._found[part] = self._look_for(part)
        return self._found[part]

    def _look_for(self, part: str) -> Entry | None:
        child, modules = self.child(part), self._modules(part)
        owners = (*child.owners, *(owner for owner, _ in modules))
        if inits := child._modules("__init__"):
            owner, origin = inits[0]
            return Entry("package", child.place, origin, (child,), (owner, *owners), in_site=True)
        if modules:
            owner, origin = modules[0]
            return Entry("module", f"{self.place}/{basename(origin)}", origin, (), (owner, *owners), in_site=True)
        return Entry("portion", child.place, None, (child,), owners, in_site=True) if owners else None

    def _modules(self, part: str) -> list[tuple[str, str]]:
        """Return (owner, source file) for each module of this name. The one that Python loads comes first."""
        layers = reversed(self._layers.of(part))
        found = [(layer.owners[0], origin) for layer in layers if (origin := layer.modules.module(layer.path, part))]
        return sorted(found, key=lambda module: precedence(module[1]))


class Placeholder(NamedTuple):
    """The `sys.path` entry of setuptools' editable finder. It answers for whole dotted names, from a table."""

    modules: ModuleIndex
    finder: MappingFinder
    owners: tuple[str, ...]

    @property
    def place(self) -> str:
        return self.finder.placeholder

    def names(self) -> Iterable[str]:
        return [name.rpartition(".")[2] for name in self.finder.namespaces]

    def find(self, name: str) -> Entry | None:
        paths = self.finder.namespaces.get(name)
        if paths is None:
            return None
        if not paths and name in self.finder.mapping:
            paths = (self.finder.mapping[name],)
        folders = [Folder(self.modules, path, self.owners) for path in paths]
        return Entry("portion", paths[0] if paths else self.place, None, (*folders, self), self.owners)


class StandardLibrary(NamedTuple):
    modules: frozenset[str]
    place: str = "<standard library>"
    owners: tuple[str, ...] = ()

    def names(self) -> Iterable[str]:
        return self.modules

    def find(self, name: str) -> Entry | None:
        return Entry("stdlib", self.place) if name in self.modules else None


class SearchPath(NameIndex[Location]):
    """`sys.path`, or a package's `__path__`."""

    def entries(self, name: str) -> list[Entry]:
        return [entry for location in self.of(name.rpartition(".")[2]) if (entry := location.find(name))]

    def find(self, name: str) -> Entry | None:
        """The first package or module, from any position. Only if there is none do the portions form a namespace."""
        portions = []
        for location in self.of(name.rpartition(".")[2]):
            entry = location.find(name)
            if entry and entry.kind != "portion":
                return entry
            if entry:
                portions.append(entry)
        if len(portions) < 2:
            return portions[0] if portions else None
        locations = tuple(location for portion in portions for location in portion.locations)
        owners = tuple(owner for portion in portions for owner in portion.owners)
        return Entry("portion", portions[0].place, None, locations, owners)

    def extended(self, own: Sequence[Location], name: str) -> list[Location]:
        """What `pkgutil.extend_path` makes of a package's `__path__`. It asks by the last part of the name alone."""
        found = [location for entry in self.entries(name.rpartition(".")[2]) for location in entry.locations]
        return list({location.place: location for location in (*own, *found)}.values())
