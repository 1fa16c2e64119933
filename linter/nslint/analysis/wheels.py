"""The wheels of one check, with all that the analysis asks about them, whichever of them are installed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from nslint.analysis.known_namespaces import declared_namespaces
from nslint.analysis.shipped import ShippedModule, ShippedNames
from nslint.discovery.roles import Roles
from nslint.importsystem.sources import Sources
from nslint.model.distribution import Distribution
from nslint.model.names import normalise, required_name
from nslint.model.paths import ROOT, basename, parent
from nslint.model.settings import Settings
from nslint.pysource.module_code import CodeReader
from nslint.repository import Repository
from nslint.requirements.clean_install import Requirements
from nslint.requirements.import_names import names_that_may_provide
from nslint.requirements.uv_lock import UvLocks


class Wheels:
    """Nothing is read before it is asked for."""

    def __init__(self, repository: Repository, settings: Settings) -> None:
        self.repository = repository
        self.settings = settings
        self.tree = repository.tree
        self.reader = CodeReader(repository.tree)
        self.requirements = Requirements(repository)
        self.locks = UvLocks(repository.tree)
        self._shippers: dict[str, Callable[[str], Iterator[str]]] = {}
        self._providers: dict[str, list[str]] = {}

    @cached_property
    def distributions(self) -> Mapping[str, Distribution]:
        """By folder, those that are installed or have a wheel."""
        with_wheels = (member for member in self.repository.kept if member.is_installed or "wheel" in member.installs)
        return {member.path: member for member in with_wheels if member.path not in self.repository.unpublished}

    @cached_property
    def shipped(self) -> ShippedNames:
        return ShippedNames(self.distributions.values())

    @cached_property
    def roles(self) -> Roles:
        return Roles(self.repository, self.settings)

    @cached_property
    def sources(self) -> Sources:
        return Sources(self.tree, ())

    @cached_property
    def namespaces(self) -> frozenset[str]:
        """The levels that are shared whether or not a sibling is in sight."""
        return frozenset(declared_namespaces(self.repository, self.settings))

    @cached_property
    def from_index(self) -> frozenset[str]:
        """The folders of the installed distributions that are somebody else's."""
        return frozenset(folder for folder, member in self.distributions.items() if self._is_from_index(member))

    def _is_from_index(self, distribution: Distribution) -> bool:
        """An installer leaves `direct_url.json` for what it took from a folder or a file."""
        if not distribution.is_installed or "editable" in distribution.installs:
            return False
        if not distribution.project_file.endswith("/RECORD") or "/python3/dist-packages/" in distribution.project_file:
            return True  # Debian's packages name no installer
        notes = self.tree.listdir(parent(distribution.project_file)).files
        return "INSTALLER" in notes and "direct_url.json" not in notes

    def files_brought(self, folder: str, name: str) -> list[ShippedModule]:
        """The files for an import name in a distribution's install. In a pkgutil namespace, each wheel has one."""
        if name not in self._shippers:
            self._shippers[name] = self.requirements.brought_among(
                file.distribution for file in self.shipped.files(name)
            )
        return list(filter(None, (self.shipped.module(shipper, name) for shipper in self._shippers[name](folder))))

    def requirements_named_for(self, module: str) -> list[str]:
        """The names among anybody's requirements here that stand for a module, as `pyyaml` does for `yaml`."""
        if module not in self._providers:
            self._providers[module] = sorted(names_that_may_provide(module) & self.requirers.keys())
        return self._providers[module]

    @cached_property
    def requirers(self) -> Mapping[str, Sequence[str]]:
        """For each required name, the folders of the distributions that need it outside an extra."""
        requirers: dict[str, list[str]] = {}
        for member in self.repository.kept:
            for text in (text for texts in member.metadata.extras.values() for text in texts):
                requirers.setdefault(required_name(text), [])
            for text in member.metadata.requires:
                requirers.setdefault(required_name(text), []).append(member.path)
        return requirers

    @cached_property
    def member_names(self) -> set[str]:
        return {normalise(member.name) for member in self.repository.kept}

    @cached_property
    def emptied(self) -> list[str]:
        """The folders of the required distributions whose wheel is known to hold no module."""
        empty = (member for member in self.distributions.values() if member.is_empty and not member.doubts)
        return [member.path for member in empty if self.requirers.get(normalise(member.name))]

    @cached_property
    def has_unread_distributions(self) -> bool:
        return any(member.doubts or member.path not in self.distributions for member in self.repository.kept)

    @cached_property
    def proto_files(self) -> set[str]:
        return {basename(path) for path in self.tree.walk(ROOT) if path.endswith(".proto")}

    @cached_property
    def project_folders(self) -> set[str]:
        return {member.path for member in self.repository.distributions}


def is_built(distribution: Distribution) -> bool:
    """Whether it was read from a wheel or an environment, and not predicted from its sources."""
    return distribution.is_installed or distribution.backend == "wheel"
