"""An `import` statement, from `sys.meta_path` down to the package's own `__init__.py`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from nslint.importsystem.locations import Entry, NameIndex, SearchPath
from nslint.importsystem.site import OwnedInstall, Startup
from nslint.importsystem.sources import Sources
from nslint.importsystem.stdlib import BEFORE_SYS_PATH
from nslint.model.distribution import Distribution
from nslint.model.environments import Environment
from nslint.model.errors import NslintError
from nslint.model.names import lineage, parent_name, top_name
from nslint.model.settings import PythonVersion

_NOWHERE = SearchPath(())


class Module(NamedTuple):
    name: str
    result: Literal["package", "namespace", "module", "stdlib", "missing", "raises"]
    entry: Entry | None = None  # the one that won
    path: SearchPath = _NOWHERE  # its `__path__`
    extended: bool = False  # by `extend_path`
    pinned_by: str | None = None  # the distribution whose `-nspkg.pth` made it

    @property
    def origin(self) -> str | None:
        """The file that runs."""
        return self.entry.origin if self.entry and self.result != "raises" else None

    @property
    def has_submodules(self) -> bool:
        return self.result in ("package", "namespace")


class Interpreter:
    """One started Python. Like the real one, it imports each name once."""

    def __init__(
        self,
        sources: Sources,
        python: PythonVersion,
        installed: Sequence[OwnedInstall],
        python_path: Sequence[str] = (),
        appended_path: Sequence[str] = (),
    ) -> None:
        self.sources = sources
        self.startup = Startup(sources, python, installed, python_path, appended_path)
        self._front = NameIndex(self.startup.front)
        self._back = NameIndex(self.startup.back)
        self._modules: dict[str, Module] = {}
        self._offers: dict[str, list[Entry]] = {}
        self._offering: dict[str, frozenset[str]] = {}
        self._dropped: dict[str, dict[str, Entry]] = {}

    @classmethod
    def of(
        cls, sources: Sources, python: PythonVersion, environment: Environment, by_path: Mapping[str, Distribution]
    ) -> Interpreter:
        installed = []
        for mode, folder in environment.plan:
            install = by_path[folder].install(mode)
            if install is not None:
                installed.append((folder, install))
            elif by_path[folder].installs and not environment.name:
                raise NslintError(f"{folder} cannot be installed in {mode} mode")
        return cls(sources, python, installed, environment.python_path, environment.appended_path)

    def import_module(self, name: str) -> Module:
        module = self._modules.get(name)
        if module is None:
            module = self._modules[name] = self._load(name)
        return module

    def trace(self, name: str) -> list[Module]:
        """Return the module for each part of a dotted name, up to the first that fails."""
        steps: list[Module] = []
        for part in lineage(name):
            steps.append(self.import_module(part))
            if steps[-1].result in ("missing", "raises", "stdlib"):
                break
        return steps

    def search_path(self, name: str) -> SearchPath:
        above = parent_name(name)
        return self.import_module(above).path if above else self.startup.sys_path

    def offers(self, name: str) -> list[Entry]:
        """All that could be found for a name, in the order of asking, as if nothing before it had answered."""
        if name not in self._offers:
            path, top = self.search_path(name), top_name(name)
            front = [entry for finder in self._front.of(top) if (entry := finder.find(name, path))]
            back = [entry for finder in self._back.of(name) if (entry := finder.find(name, path))]
            self._offers[name] = front + path.entries(name) + back
        return self._offers[name]

    def offering(self, name: str) -> frozenset[str]:
        """The distributions that have something on offer for a name."""
        if name not in self._offering:
            self._offering[name] = frozenset(owner for entry in self.offers(name) for owner in entry.owners)
        return self._offering[name]

    def dropped(self, name: str) -> Mapping[str, Entry]:
        """By distribution, an offer for a name that neither won nor joined its `__path__`."""
        if name not in self._dropped:
            module = self.import_module(name)
            kept = {location.place for location in module.path.items}
            lost = [entry for entry in self.offers(name) if entry.place not in kept]
            self._dropped[name] = {owner: entry for entry in lost for owner in entry.owners}
        return self._dropped[name]

    def _load(self, name: str) -> Module:
        if pinned := self.startup.pinned.get(name):
            path = SearchPath(self.startup.path_of_pinned(name))
            return Module(name, "namespace", None, path, pinned_by=pinned.owner)
        above = parent_name(name)
        if above and not self.import_module(above).has_submodules:
            return Module(name, "missing")
        search_path = self.search_path(name)
        entry = self._find(name, search_path)
        if entry is None:
            return Module(name, "missing")
        if entry.kind == "portion":
            return Module(name, "namespace", entry, SearchPath(entry.locations))
        if entry.kind != "package" or entry.origin is None:
            return Module(name, entry.kind, entry)
        effect = self.sources.effect(entry.origin)
        if effect == "raises" and self.startup.sys_path.find("pkg_resources") is None:
            return Module(name, "raises", entry)
        if effect == "plain":
            return Module(name, "package", entry, SearchPath(entry.locations))
        # An unknown change to `__path__` gets the benefit of the doubt; the `undetermined` rule says so.
        return Module(name, "package", entry, SearchPath(search_path.extended(entry.locations, name)), extended=True)

    def _find(self, name: str, search_path: SearchPath) -> Entry | None:
        for finder in self._front.of(top_name(name)):
            if entry := finder.find(name, search_path):
                return entry
        if name in BEFORE_SYS_PATH:
            return Entry("stdlib", "<built in>")
        if entry := search_path.find(name):
            return entry
        for finder in self._back.of(name):
            if entry := finder.find(name, search_path):
                return entry
        return None
