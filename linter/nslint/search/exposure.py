"""What one install shows the import system along one dotted name, reduced to what can decide an import."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from nslint.importsystem.sources import ModuleIndex, Sources, precedence
from nslint.model.installs import (
    FrontFinder,
    Install,
    LinkTree,
    MappingFinder,
    Mode,
    NamespaceLine,
    PathLine,
    PthLine,
    RedirectFinder,
    UnknownLine,
)
from nslint.model.names import lineage, module_stem, parent_name
from nslint.model.paths import ROOT, basename, parent, prefix
from nslint.pysource.path_effect import PathEffect

if TYPE_CHECKING:
    from typing_extensions import assert_never


class FolderRoute(NamedTuple):
    """How Python gets to a folder of an install."""

    # `table`: a finder's table mentions the name, or one below it.
    kind: Literal["site", "path", "front", "merging-front", "mapping", "namespace", "redirect", "pinned", "table"]
    # For a table, the depth of the name under which it lists the folder. For one of an install's several folders on
    # `sys.path`, its position among them, since an earlier one can hide a later one.
    number: int = 0


class Sighting(NamedTuple):
    """What an install has under one part of a name, by one route."""

    route: FolderRoute
    is_folder: bool = False
    init_effect: PathEffect | None = None  # of the folder's `__init__.py`, if it has one
    module_precedence: int | None = None  # of a single file of that name, if there is one


@dataclass(frozen=True, slots=True, eq=False)
class Shape:
    """Two installs with the same Shape at a name act alike on its import. Equal shapes are one object."""

    depth: int = 0  # of the last part of the name at which the install has anything
    is_plain: bool = True  # only folders on the search path: no finder, no start-up code
    is_open: bool = True  # only bare folders and `extend_path`, which shut nobody out
    has_file: bool = False  # an `__init__.py` or a module at `depth`
    file_depths: frozenset[int] = frozenset()  # where it has such a file: with any, the order of installs matters
    # Set where all that it has along the name lies in one chain of folders, with no single file in a folder's place.
    only_route: FolderRoute | None = None


class ShapeKey(NamedTuple):
    above: Shape | Mode
    depth: int = 0
    sightings: tuple[Sighting, ...] = ()


class _OfferedFolder(NamedTuple):
    """A folder through which an install offers names."""

    route: FolderRoute
    modules: ModuleIndex
    path: str | None  # None: a table names it, but no folder stands behind it


class _FolderEntry(NamedTuple):
    """An entry of a folder that may hold a package or a module."""

    route: FolderRoute
    modules: ModuleIndex
    folder: str
    entry: str


# Parent name -> last part -> what finders' tables list under that name.
_Tables = dict[str, dict[str, list[_OfferedFolder]]]


class Exposure(NamedTuple):
    """What one install shows the import system at one name."""

    shape: Shape
    folders: tuple[_OfferedFolder, ...]  # where the names below are looked for
    files: tuple[str, ...]  # what it offers for this very name
    tables: _Tables

    def parts_below(self, name: str) -> set[str]:
        parts = set(self.tables.get(name, ()))
        for folder in self.folders:
            if folder.path is not None:
                parts.update(*folder.modules.contents(folder.path))
        return parts

    def source_folders(self, sources: Sources) -> Iterator[str]:
        """The folders of the source tree through which the install offers names."""
        listed = (folder for table in self.tables.values() for folders in table.values() for folder in folders)
        for folder in (*self.folders, *listed):
            if folder.path is not None and folder.modules is sources.tree_index:
                yield folder.path


class Exposures:
    def __init__(self, sources: Sources, shapes: dict[ShapeKey, Shape]) -> None:
        self._sources = sources
        self._shapes = shapes

    def at_root(self, install: Install, mode: Mode) -> Exposure:
        on_sys_path: list[_OfferedFolder] = []
        tables: _Tables = {}
        for name, folder in self._folders_of(install):
            if not name:
                on_sys_path.append(folder)
                continue
            for step in lineage(name):
                listed = tables.setdefault(parent_name(step), {}).setdefault(step.rpartition(".")[2], [])
                if step == name:
                    listed.append(folder)
        return Exposure(self._shapes.setdefault(ShapeKey(mode), Shape()), tuple(on_sys_path), (), tables)

    def below(self, above: Exposure, name: str, part: str, depth: int) -> Exposure | None:
        """From the exposure at `name`, return the one at its child `part`. None if the install has nothing there."""
        places = [
            _FolderEntry(folder.route, folder.modules, folder.path, part)
            for folder in above.folders
            if folder.path is not None
        ]
        sightings: list[Sighting] = []
        if name in above.tables and part in above.tables[name]:
            sightings.append(Sighting(FolderRoute("table")))
            for route, modules, path in above.tables[name][part]:
                sightings.append(Sighting(route))
                if path:
                    places.append(_FolderEntry(route, modules, parent(path), basename(path)))

        folders: list[_OfferedFolder] = []
        files: list[str] = []
        for place in places:
            if sighting := self._look_at(place, folders, files):
                sightings.append(sighting)
        if not sightings:
            return None

        key = ShapeKey(above.shape, depth, tuple(sightings))
        shape = self._shapes.get(key)
        if shape is None:
            shape = self._shapes[key] = _shape_below(above.shape, depth, sightings, has_file=bool(files))
        return Exposure(shape, tuple(folders), tuple(files), above.tables)

    def _look_at(self, place: _FolderEntry, folders: list[_OfferedFolder], files: list[str]) -> Sighting | None:
        """Add what the place holds to `folders` and `files`."""
        route, modules, folder, entry = place
        is_folder = entry == ROOT or entry in modules.contents(folder).folders
        module, init = modules.module(folder, entry), None
        if is_folder:
            path = ROOT if entry == ROOT else prefix(folder) + entry
            folders.append(_OfferedFolder(route, modules, path))
            init = modules.module(path, "__init__")
        elif module is None:
            return None
        if file := init or module:
            files.append(file)
        effect = self._sources.effect(init) if init else None
        return Sighting(route, is_folder, effect, precedence(module) if module else None)

    def _folders_of(self, install: Install) -> Iterator[tuple[str, _OfferedFolder]]:
        """Yield (import name, folder) for each folder of an install. The name is empty for an entry of `sys.path`."""
        if install.files:
            yield "", _OfferedFolder(FolderRoute("site"), self._sources.index_of(install.files), ROOT)
        for position, line in enumerate((*map(PathLine, install.python_path), *install.lines)):
            yield from self._folders_of_line(line, position)

    def _folders_of_line(self, line: PthLine, position: int) -> Iterator[tuple[str, _OfferedFolder]]:
        tree = self._sources.tree_index
        if isinstance(line, PathLine):
            yield "", _OfferedFolder(FolderRoute("path", position), tree, line.folder)
        elif isinstance(line, LinkTree):
            yield "", _OfferedFolder(FolderRoute("path", position), self._sources.index_of(line.files), ROOT)
        elif isinstance(line, FrontFinder):
            route = FolderRoute("merging-front" if line.merges_namespaces else "front")
            yield "", _OfferedFolder(route, self._sources.index_of(line.files), ROOT)
        elif isinstance(line, MappingFinder):
            yield from _folders_of_mapping(line, tree)
        elif isinstance(line, RedirectFinder):
            for name, file in line.mapping.items():
                yield name, _OfferedFolder(FolderRoute("redirect"), tree, _path_without_suffix(file))
        elif isinstance(line, NamespaceLine):
            yield line.name, _OfferedFolder(FolderRoute("pinned", line.name.count(".")), tree, line.folder)
        elif TYPE_CHECKING and not isinstance(line, UnknownLine):
            assert_never(line)


def _folders_of_mapping(finder: MappingFinder, tree: ModuleIndex) -> Iterator[tuple[str, _OfferedFolder]]:
    for name, path in finder.mapping.items():
        yield name, _OfferedFolder(FolderRoute("mapping", name.count(".")), tree, path)
    for name, paths in finder.namespaces.items():
        for listed in paths or (None,):
            yield name, _OfferedFolder(FolderRoute("namespace", name.count(".")), tree, listed)


def _path_without_suffix(file: str) -> str:
    """Return `a/b` for both `a/b.py` and `a/b/__init__.py`."""
    stem = module_stem(basename(file)) or ""
    return parent(file) if stem == "__init__" else prefix(parent(file)) + stem


def _shape_below(above: Shape, depth: int, sightings: Sequence[Sighting], *, has_file: bool) -> Shape:
    is_plain = all(sighting.route.kind in ("site", "path") for sighting in sightings)
    is_open = all(
        sighting.init_effect not in ("plain", "raises") and sighting.module_precedence is None for sighting in sightings
    )
    route = sightings[0].route
    is_one_folder = is_plain and len(sightings) == 1 and sightings[0].module_precedence is None
    return Shape(
        depth,
        is_plain=above.is_plain and is_plain,
        is_open=above.is_open and is_open,
        has_file=has_file,
        file_depths=above.file_depths | {depth} if has_file else above.file_depths,
        only_route=route if is_one_folder and (depth == 1 or route == above.only_route) else None,
    )
