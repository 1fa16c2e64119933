"""The questions that a rule may ask about a repository, in terms of folders and import names.

A distribution is named by its folder. No answer depends on what was asked before.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from nslint.analysis.scan import ImportScan
from nslint.discovery.roles import Roles
from nslint.importsystem.locations import Entry, Folder
from nslint.model.distribution import Distribution, Doubt
from nslint.model.errors import FileError
from nslint.model.faults import Fault, FaultKind
from nslint.model.levels import Level, Portion
from nslint.model.names import ARCHIVE_SUFFIXES, lineage, normalise, parent_name
from nslint.model.paths import ROOT
from nslint.model.settings import Namespace, Settings
from nslint.pysource.path_effect import Code, PathEffect
from nslint.repository import Repository
from nslint.search.analysis import Analysis
from nslint.search.graph import indexes_in

if TYPE_CHECKING:
    from nslint.releases.checks import ReleaseChecks


class Shipped(NamedTuple):
    """What one wheel holds under one import name."""

    kind: Literal["package", "module", "folder"]  # a `folder` has no `__init__.py`
    source: str | None  # the source file of the module or of the `__init__.py`


class Evidence:
    def __init__(
        self,
        repository: Repository,
        settings: Settings,
        analysis: Analysis,
        import_scan: ImportScan,
        doubts: Iterable[Doubt] = (),
    ) -> None:
        self.repository = repository
        self.settings = settings
        self.tree = repository.tree
        self.doubts = tuple(doubts)  # those that belong to no distribution
        self.faults: Sequence[Fault] = analysis.faults()  # sorted by culprit
        self.untried: Sequence[str] = analysis.untried  # a sentence for each thing that a limit kept from the search
        self.imports = import_scan
        self.search_cache = analysis.cache  # for the engine, to search a changed tree again
        # The levels that are shared whether or not a sibling is in sight.
        self.namespaces: Mapping[str, Namespace] = analysis.namespaces
        self._meetings = analysis.meetings
        self._graph = analysis.graph
        self._names = analysis.names
        self._levels = analysis.levels
        self._sources = analysis.sources
        self._shippers: dict[str, Mapping[str, Shipped]] = {}

    # What is being checked

    def shown(self, path: str) -> str:
        """A path of the tree as a sentence names it: from the checked folder. A finding's fields start at the root."""
        return self.settings.viewpoint.path(path)

    def all_shown(self, paths: Iterable[str]) -> list[str]:
        return [self.shown(path) for path in paths]

    @property
    def checks_one_install(self) -> bool:
        """Whether the question is about one install, named by `--env` or `--venv`, and not about every possible one."""
        return self.repository.only_environment is not None

    @cached_property
    def is_installed_environment(self) -> bool:
        """Whether the distributions were found installed (`--venv`), so that any damage is done already."""
        return any(member.is_installed for member in self.repository.distributions)

    @cached_property
    def releases(self) -> ReleaseChecks | None:
        """Other versions of the siblings. None unless git's history is asked for, or an archive is given."""
        has_archive = any(folder.lower().endswith(ARCHIVE_SUFFIXES) for folder in self.distributions)
        if self.settings.history is None and (self.checks_one_install or not has_archive):
            return None
        from nslint.releases.checks import ReleaseChecks  # a plain check must start quickly

        return ReleaseChecks(self.imports.wheels)

    # Distributions

    @cached_property
    def distributions(self) -> Mapping[str, Distribution]:
        """All that take part, by folder."""
        return {member.path: member for member in self.repository.kept}

    @cached_property
    def authored(self) -> list[Distribution]:
        """The distributions whose packaging is the user's to change: not those of an installed environment."""
        return [member for member in self.repository.kept if not member.is_installed]

    @cached_property
    def roles(self) -> Roles:
        """By folder, what each distribution is for."""
        return self.imports.wheels.roles

    def distributions_named(self, name: str) -> list[str]:
        return [self._graph.folders[index] for index in self._graph.by_name.get(normalise(name), ())]

    def installed_with(self, folder: str) -> list[str]:
        """A distribution and all siblings that it requires, however indirectly. To test for one, use `requires`."""
        return [self._graph.folders[index] for index in indexes_in(self._graph.closure[self._graph.index[folder]])]

    def requires(self, folder: str, other: str) -> bool:
        """Whether installing the first distribution brings the other, or is the other."""
        return bool(self._graph.closure[self._graph.index[folder]] >> self._graph.index[other] & 1)

    def is_required(self, folder: str) -> bool:
        """Whether any sibling requires this distribution."""
        return self._graph.dependents[self._graph.index[folder]].bit_count() > 1

    def in_one_workspace(self, folder: str, other: str) -> bool:
        return any({folder, other} <= members for members in self.repository.workspaces)

    def can_be_installed_together(self, folder: str, other: str) -> bool:
        """False for namesakes and for declared conflicts, also among what the two require."""
        return self._graph.can_be_installed_together(self._graph.index[folder], self._graph.index[other])

    def meet(self, folder: str, other: str, name: str) -> bool:
        """Whether anything shows that two distributions get installed together, or share this name on purpose."""
        partners = self._meetings.partners(self._graph.index[folder], name)
        return bool(partners >> self._graph.index[other] & 1) and self.can_be_installed_together(folder, other)

    # Wheels

    def shipped(self, folder: str, name: str) -> Shipped | None:
        """What a distribution's wheel holds under an import name."""
        wheel = self._sources.index_of(self.distributions[folder].files)
        entry = Folder(wheel, parent_name(name).replace(".", "/") or ROOT).find(name)
        return _as_shipped(entry) if entry else None

    def shippers(self, name: str) -> Mapping[str, Shipped]:
        """By distribution, what the wheels hold under an import name."""
        if name not in self._shippers:
            self._shippers[name] = self._find_shippers(name)
        return self._shippers[name]

    def _find_shippers(self, name: str) -> Mapping[str, Shipped]:
        # The walk down the wheels stops at a name that has one owner. What lies below is looked up in that wheel.
        nearest = next((step for step in reversed(lineage(name)) if step in self._names.by_name), None)
        if nearest is None:
            return {}
        entries = {self._graph.folders[index]: entry for index, entry in self._names.by_name[nearest].shipped.items()}
        if nearest == name:
            return {folder: _as_shipped(entry) for folder, entry in entries.items()}
        packages = (folder for folder, entry in entries.items() if entry.kind == "package")
        return {folder: shipped for folder in packages if (shipped := self.shipped(folder, name))}

    @property
    def outer_names(self) -> Collection[str]:
        """The shipped import names, from the top level down to where a package has one owner."""
        return self._names.by_name.keys()

    @cached_property
    def contested_names(self) -> list[str]:
        """The import names under which more than one wheel holds something, sorted."""
        return sorted(name for name, node in self._names.by_name.items() if len(node.shipped) > 1)

    @cached_property
    def top_level_names(self) -> Mapping[str, Sequence[str]]:
        """By distribution, the top-level names under which its wheel holds a module, sorted."""
        return {self._graph.folders[member]: names for member, names in self._names.top_level_names.items()}

    # Levels

    @cached_property
    def shared_levels(self) -> Mapping[str, Level]:
        """The import names below which several distributions ship something."""
        return self._levels.shared()

    def level(self, name: str) -> Level | None:
        """Any of `outer_names`, seen as a level, even if only one distribution fills it."""
        return self._levels.get(name)

    def portion(self, name: str, folder: str) -> Portion | None:
        return self._levels.portion(name, folder)

    # Source files

    def read(self, path: str) -> bytes | None:
        """A Python file's source; None for a compiled, generated or unreadable one."""
        return self._sources.read(path)

    def code(self, path: str) -> Code:
        """What a module holds. This parses the file."""
        return self._sources.code(path)

    def path_effect(self, path: str) -> PathEffect:
        """What an `__init__.py` does to `__path__`. Most files need no parsing for this."""
        return self._sources.effect(path)

    def same_code(self, path: str, other: str) -> bool:
        return self._sources.same_code(path, other)

    def read_error(self, path: str) -> FileError | None:
        """Why a Python file cannot be read or parsed, if it cannot."""
        return self._sources.read_error(path)

    def source_module(self, folder: str, name: str) -> str | None:
        """The file that Python would load as the module `name` from this folder of the source tree."""
        return self._sources.tree_index.module(folder, name)

    # Faults

    def faults_of(self, kinds: Collection[FaultKind]) -> list[Fault]:
        return [fault for fault in self.faults if fault.kind in kinds]

    def faults_in(self, path: str) -> Sequence[Fault]:
        """The faults whose culprit is this file."""
        return self._faults_by_culprit.get(path, ())

    @cached_property
    def _faults_by_culprit(self) -> dict[str, list[Fault]]:
        faults: dict[str, list[Fault]] = {}
        for fault in self.faults:
            faults.setdefault(fault.path, []).append(fault)
        return faults


def _as_shipped(entry: Entry) -> Shipped:
    if entry.origin is None:
        return Shipped("folder", None)
    return Shipped("package" if entry.kind == "package" else "module", entry.origin)
