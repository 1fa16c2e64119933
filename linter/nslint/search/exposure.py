"""What one install shows the import system along one dotted name, reduced to what can decide an import."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from nslint.imports.sources import ModuleIndex, Sources, precedence
from nslint.model.installs import (
    FrontFinder,
    Install,
    LinkTree,
    MappingFinder,
    Mode,
    NamespaceLine,
    PathLine,
    RedirectFinder,
)
from nslint.model.names import lineage, module_stem, parent_name
from nslint.model.paths import ROOT, basename, parent, prefix

_PLAIN = ("site", "path")


class Shape:
    """Two installs with the same Shape at a name act alike on its import. Equal ones are one object."""

    __slots__ = ("depth", "has_file", "id", "is_open", "is_plain", "writes")

    def __init__(self, number: int, depth: int, *, is_plain: bool, is_open: bool, has_file: bool, writes: bool) -> None:
        self.id = number
        self.depth = depth  # of the last part of the name at which the install has anything
        self.is_plain = is_plain  # only folders on the search path: no finder, no start-up code
        self.is_open = is_open  # only bare folders and `extend_path`, which shut nobody out
        self.has_file = has_file  # an `__init__.py` or a module at `depth`
        self.writes = writes  # such a file at any depth, so that the order of installation can matter


class _Mount(NamedTuple):
    """A folder through which an install offers names, and the means by which it does."""

    means: tuple[Hashable, ...]
    modules: ModuleIndex
    folder: str | None  # None: a table names it, but no folder stands behind it


class Exposure(NamedTuple):
    shape: Shape
    mounts: tuple[_Mount, ...]  # where the names below are looked for
    origins: tuple[str, ...]  # the files that it offers for this very name
    tables: dict[str, dict[str, list[_Mount]]]  # parent -> last part -> what its finders' tables say of that name

    def parts_below(self, name: str) -> set[str]:
        parts = set(self.tables.get(name, ()))
        for _, modules, folder in self.mounts:
            if folder is not None:
                parts.update(*modules.contents(folder))
        return parts


class Exposures:
    def __init__(self, sources: Sources, shapes: dict[Hashable, Shape]) -> None:
        self._sources = sources
        self._shapes = shapes

    def at_root(self, install: Install, mode: Mode) -> Exposure:
        mounts: list[_Mount] = []
        tables: dict[str, dict[str, list[_Mount]]] = {}
        for name, mount in self._mounts(install):
            if not name:
                mounts.append(mount)
                continue
            for step in lineage(name):
                listed = tables.setdefault(parent_name(step), {}).setdefault(step.rpartition(".")[2], [])
                if step == name:
                    listed.append(mount)
        if mode not in self._shapes:
            self._shapes[mode] = Shape(len(self._shapes), 0, is_plain=True, is_open=True, has_file=False, writes=False)
        return Exposure(self._shapes[mode], tuple(mounts), (), tables)

    def below(self, above: Exposure, name: str, part: str, depth: int) -> Exposure | None:
        """From the exposure at `name`, the one at its child `part`; None if the install has nothing there."""
        places = [(means, modules, folder, part) for means, modules, folder in above.mounts if folder is not None]
        seen: list[tuple[tuple[Hashable, ...], bool, str | None, int | None]] = []
        listed = above.tables.get(name, {}).get(part) if above.tables else None
        if listed is not None:
            seen.append((("table", *(mount.means for mount in listed)), False, None, None))
            places += [(means, modules, parent(path), basename(path)) for means, modules, path in listed if path]
        mounts, origins = [], []
        for means, modules, folder, entry in places:
            path = prefix(folder) + entry if entry != ROOT else ROOT
            is_folder = entry in modules.contents(folder).folders or entry == ROOT
            init = modules.module(path, "__init__") if is_folder else None
            module = modules.module(folder, entry)
            if is_folder:
                mounts.append(_Mount(means, modules, path))
            if origin := init or module:
                origins.append(origin)
            if is_folder or module:
                effect = self._sources.effect(init) if init else None
                seen.append((means, is_folder, effect, precedence(module) if module else None))
        if not seen:
            return None
        key = (above.shape.id, depth, *seen)
        shape = self._shapes.get(key)
        if shape is None:
            shape = self._shapes[key] = Shape(
                len(self._shapes),
                depth,
                is_plain=above.shape.is_plain and all(means[0] in _PLAIN for means, *_ in seen),
                is_open=above.shape.is_open
                and all(effect not in ("plain", "raises") and module is None for *_, effect, module in seen),
                has_file=bool(origins),
                writes=above.shape.writes or bool(origins),
            )
        return Exposure(shape, tuple(mounts), tuple(origins), above.tables)

    def _mounts(self, install: Install) -> Iterator[tuple[str, _Mount]]:
        """Each mount, with the import name that it stands for: empty for an entry of `sys.path`."""
        tree, index_of = self._sources.tree_index, self._sources.index_of
        if install.files:
            yield "", _Mount(("site",), index_of(install.files), ROOT)
        for folder in install.python_path:
            yield "", _Mount(("path",), tree, folder)
        for line in install.lines:
            if isinstance(line, PathLine):
                yield "", _Mount(("path",), tree, line.folder)
            elif isinstance(line, LinkTree):
                yield "", _Mount(("path",), index_of(line.files), ROOT)
            elif isinstance(line, FrontFinder):
                yield "", _Mount(("front", line.merges_namespaces), index_of(line.files), ROOT)
            elif isinstance(line, MappingFinder):
                for name, path in line.mapping.items():
                    yield name, _Mount(("mapping", name.count(".")), tree, path)
                for name, paths in line.namespaces.items():
                    for listed in paths or (None,):
                        yield name, _Mount(("namespace", name.count(".")), tree, listed)
            elif isinstance(line, RedirectFinder):
                for name, file in line.mapping.items():
                    stem = module_stem(basename(file)) or ""
                    path = parent(file) if stem == "__init__" else prefix(parent(file)) + stem
                    yield name, _Mount(("redirect",), tree, path)
            elif isinstance(line, NamespaceLine):
                yield line.name, _Mount(("pinned", line.name.count(".")), tree, line.folder)
