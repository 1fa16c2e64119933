"""The finders that editable installs put on `sys.meta_path`."""

from collections.abc import Iterable
from typing import NamedTuple

from nslint.importsystem.locations import Entry, Folder, SearchPath
from nslint.importsystem.sources import ModuleIndex
from nslint.model.installs import MappingFinder
from nslint.model.names import module_stem, parent_name
from nslint.model.paths import ROOT, basename, parent


class Mapped(NamedTuple):
    """setuptools' finder. Asked only when the search path has nothing, it knows its keys and their direct children."""

    modules: ModuleIndex
    table: MappingFinder
    owner: str

    @property
    def label(self) -> str:
        return f"setuptools' editable finder for {self.owner}"

    def names(self) -> Iterable[str]:
        for name, path in self.table.mapping.items():
            yield name
            yield from (f"{name}.{child}" for child in Folder(self.modules, path).names())

    def find(self, name: str, search_path: SearchPath) -> Entry | None:
        path = self.table.mapping.get(name)
        if path is None:
            above = self.table.mapping.get(parent_name(name))
            entry = None if above is None else Folder(self.modules, above, (self.owner,)).find(name)
            return entry and entry._replace(finder=self.label)
        origin = self.modules.module(path, "__init__") or self.modules.module(parent(path), basename(path))
        return _file_entry(self.modules, origin, self.owner, self.label) if origin else None


class Redirects(NamedTuple):
    """The one finder of the `editables` library: top-level name -> (file, owner). A later `.pth` replaces a name."""

    modules: ModuleIndex
    files: dict[str, tuple[str, str]]
    label: str = "the editables finder"

    def names(self) -> Iterable[str]:
        return self.files

    def find(self, name: str, search_path: SearchPath) -> Entry | None:
        return _file_entry(self.modules, *self.files[name], self.label) if name in self.files else None


class Front(NamedTuple):
    """meson-python's and scikit-build-core's finders, which answer before the search path is looked at."""

    files: ModuleIndex
    backend: str
    merges_namespaces: bool
    owner: str

    @property
    def label(self) -> str:
        return f"{self.backend}'s editable finder for {self.owner}"

    def names(self) -> Iterable[str]:
        return Folder(self.files, ROOT).names()

    def find(self, name: str, search_path: SearchPath) -> Entry | None:
        folder = parent_name(name).replace(".", "/") or ROOT
        entry = Folder(self.files, folder, (self.owner,), f"<wheel of {self.owner}>").find(name)
        if entry and entry.kind == "portion" and self.merges_namespaces:
            others = search_path.find(name)
            if others and others.kind == "portion":
                entry = entry._replace(
                    locations=entry.locations + others.locations, owners=entry.owners + others.owners
                )
        return entry and entry._replace(finder=self.label)


MetaFinder = Mapped | Redirects | Front


def _file_entry(modules: ModuleIndex, origin: str, owner: str, finder: str) -> Entry:
    """Return the entry for a file as `spec_from_file_location` makes it: a package if the file is an `__init__`."""
    if module_stem(basename(origin)) != "__init__":
        return Entry("module", origin, origin, (), (owner,), finder=finder)
    folder = Folder(modules, parent(origin), (owner,))
    return Entry("package", folder.place, origin, (folder,), (owner,), finder=finder)
