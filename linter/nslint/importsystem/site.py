"""Python's start-up: `site` reads the `.pth` files, and leaves `sys.path`, `sys.meta_path` and some `sys.modules`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from nslint.importsystem.finders import Front, Mapped, MetaFinder, Redirects
from nslint.importsystem.locations import (
    SITE_PACKAGES,
    Folder,
    Location,
    Placeholder,
    SearchPath,
    SiteFolder,
    StandardLibrary,
)
from nslint.importsystem.sources import Sources
from nslint.importsystem.stdlib import standard_library
from nslint.model.installs import (
    FrontFinder,
    Install,
    LinkTree,
    MappingFinder,
    NamespaceLine,
    PathLine,
    PthLine,
    RedirectFinder,
    SitePlace,
    UnknownLine,
)
from nslint.model.names import parent_name
from nslint.model.paths import ROOT
from nslint.model.settings import PythonVersion

if TYPE_CHECKING:
    from typing_extensions import assert_never

OwnedInstall = tuple[str, Install]  # a distribution's folder, and what it left


@dataclass(slots=True)
class Pinned:
    """A package that a `-nspkg.pth` line put into `sys.modules`."""

    owner: str
    locations: list[Location]
    # Without an `__init__.py` its path is a `_NamespacePath`, searched for anew whenever its parent's has changed.
    parent_places: list[str] | None


class Startup:
    def __init__(
        self,
        sources: Sources,
        python: PythonVersion,
        installed: Sequence[OwnedInstall],
        python_path: Sequence[str] = (),
        appended_path: Sequence[str] = (),
    ) -> None:
        self._sources = sources
        self._entries: dict[str, Location] = {}
        self._redirects: Redirects | None = None
        self.added_by: dict[str, str] = {}
        self.front: list[MetaFinder] = []  # ahead of `PathFinder`
        self.back: list[MetaFinder] = []
        self.pinned: dict[str, Pinned] = {}

        for folder in python_path:
            self._add_folder(folder, (), "PYTHONPATH")
        for owner, install in installed:
            for folder in install.python_path:
                self._add_folder(folder, (owner,), "PYTHONPATH")
        self._append(StandardLibrary(standard_library(python)), "")
        self.displaced: dict[str, tuple[str, str]] = {}  # the loser -> the winner, and the file's name
        for site in sorted({SitePlace(), *(install.site for _, install in installed)}):
            in_site = [(owner, install) for owner, install in installed if install.site == site]
            self._add_site(site.place, in_site, python)
        for pinned in self.pinned.values():
            if pinned.parent_places and SITE_PACKAGES in pinned.parent_places:
                pinned.parent_places = []  # the working directory is put on `sys.path` last, which changes it
        for folder in appended_path:
            self._add_folder(folder, (), "pytest")
        self.sys_path = SearchPath(list(self._entries.values()))

    def _add_site(self, place: str, installed: Sequence[OwnedInstall], python: PythonVersion) -> None:
        """`site.addsitedir`: the folder itself, then what its `.pth` files say."""
        sources = self._sources
        layers = [
            Folder(sources.index_of(install.files), ROOT, (owner,)) for owner, install in installed if install.files
        ]
        self._site = SiteFolder(place, layers)
        self._append(self._site, "")

        # Two installs can write one `.pth` file; the later one stays.
        files = {pth.name: (owner, pth.lines) for owner, install in installed for pth in install.pth_files}
        self.displaced |= {
            owner: (files[pth.name][0], pth.name)
            for owner, install in installed
            for pth in install.pth_files
            if files[pth.name][1] != pth.lines
        }
        lines = [(name, owner, line) for name, (owner, lines) in sorted(files.items()) for line in lines]
        if python >= (3, 15):  # PEP 829: all path lines come before all import lines
            lines.sort(key=lambda item: not isinstance(item[2], (PathLine, LinkTree)))
        for name, owner, line in lines:
            self._run(line, owner, name)

    def path_of_pinned(self, name: str) -> list[Location]:
        pinned = self.pinned[name]
        above = self._path_above(name)
        places = [location.place for location in above]
        if pinned.parent_places is not None and pinned.parent_places != places:
            pinned.parent_places = places
            entry = SearchPath(above).find(name)
            if entry and entry.kind == "portion":  # a regular package leaves the old list in place
                pinned.locations = list(entry.locations)
        return pinned.locations

    def _path_above(self, name: str) -> list[Location]:
        above = parent_name(name)
        return self.path_of_pinned(above) if above else list(self._entries.values())

    def _append(self, location: Location, added_by: str) -> None:
        self._entries[location.place] = location  # a place that is there already keeps its position
        self.added_by.setdefault(location.place, added_by)

    def _add_folder(self, path: str, owners: tuple[str, ...], added_by: str) -> None:
        earlier = self._entries.get(path)
        if earlier is None or isinstance(earlier, Folder):
            self._append(
                Folder(self._sources.tree_index, path, earlier.owners + owners if earlier else owners), added_by
            )
        else:
            self._append(Folder(self._sources.tree_index, path, owners, ROOT), added_by)  # a folder named site-packages

    def _run(self, line: PthLine, owner: str, file_name: str) -> None:
        index = self._sources.tree_index
        if isinstance(line, PathLine):
            self._add_folder(line.folder, (owner,), file_name)
        elif isinstance(line, LinkTree):
            self._append(Folder(self._sources.index_of(line.files), ROOT, (owner,), f"<links of {owner}>"), file_name)
        elif isinstance(line, MappingFinder):
            self.back.append(Mapped(index, line, owner))
            if line.namespaces:
                self._append(Placeholder(index, line, (owner,)), file_name)
        elif isinstance(line, RedirectFinder):
            if self._redirects is None:
                self._redirects = Redirects(index, {})
                self.back.append(self._redirects)
            self._redirects.files.update((name, (file, owner)) for name, file in line.mapping.items())
        elif isinstance(line, FrontFinder):
            self.front.insert(0, Front(self._sources.index_of(line.files), line.backend, line.merges_namespaces, owner))
        elif isinstance(line, NamespaceLine):
            self._pin(line, owner)
        elif TYPE_CHECKING and not isinstance(line, UnknownLine):
            assert_never(line)

    def _pin(self, line: NamespaceLine, owner: str) -> None:
        above = parent_name(line.name)
        if above and above not in self.pinned:
            return
        own: Location
        if line.folder is None:
            folder = self._site
            for part in line.name.split("."):
                folder = folder.child(part)
            own, has_init = folder, folder.find("__init__") is not None
            if not folder.owners:
                return  # the line raises, as there is no such folder
        else:
            own = Folder(self._sources.tree_index, line.folder, (owner,))
            has_init = own.find("__init__") is not None
        if line.name not in self.pinned:
            places = None if has_init else [location.place for location in self._path_above(line.name)]
            self.pinned[line.name] = Pinned(owner, [own], places)
        locations = self.path_of_pinned(line.name)
        if all(location.place != own.place for location in locations):
            locations.append(own)
