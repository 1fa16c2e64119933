"""What uv, Poetry and PDM share: each resolves one lock for a project, and installs a part of it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import ClassVar, NamedTuple

from nslint.environments.needs import Need, flattened
from nslint.environments.plans import InstallerModel, Resolution
from nslint.model.errors import FileError
from nslint.model.installs import Plan
from nslint.model.paths import ROOT


class Declared(NamedTuple):
    """A project's requirements, with the folders that one tool's tables give them."""

    dependencies: list[Need]
    extras: Mapping[str, list[Need]]
    groups: Mapping[str, list[Need]]

    @property
    def everything(self) -> list[Need]:
        return flattened((self.dependencies, *self.extras.values(), *self.groups.values()))


class InstallCommand(NamedTuple):
    name: str  # of the environment that it makes
    folder: str  # where it runs
    plan: Callable[[], Plan]
    # The same, without the samples and applications that it installs only because they are members of the workspace.
    everyday_plan: Callable[[], Plan]


class ProjectTool(ABC):
    command: ClassVar[str]

    def __init__(self, installer: InstallerModel) -> None:
        self.installer = installer
        self._declared: dict[str, Declared] = {}

    @abstractmethod
    def manages(self, folder: str) -> bool:
        """Whether the project in this folder shows signs of being installed with this tool."""

    @abstractmethod
    def read(self, folder: str) -> Declared:
        """Read a project's requirements. Raise FileError where the tool would refuse its tables."""

    @abstractmethod
    def asked(self, folder: str) -> list[Need]:
        """What the tool's plain install command asks for there."""

    @abstractmethod
    def resolution(self, folder: str) -> Resolution:
        """The lock that the command installs from."""

    def declared(self, folder: str) -> Declared:
        if folder not in self._declared:
            self._declared[folder] = self.read(folder)
        return self._declared[folder]

    @cached_property
    def managed(self) -> list[str]:
        return list(filter(self.manages, self.installer.repository.pyprojects))

    def plan(self, folder: str) -> Plan:
        return self.resolution(folder).plan(self.asked(folder))

    def commands(self) -> Iterator[InstallCommand]:
        for folder in self.managed:
            plan = partial(self.plan, folder)
            yield InstallCommand(environment_name(self.command, folder), folder, plan, plan)

    def errors(self, folders: Iterable[str]) -> Iterator[FileError]:
        """All that would stop the tool in these folders. Each project is read once, and no plan is worked out."""
        pending = list(folders)
        for folder in pending:
            try:
                self.check_settings(folder)
            except FileError as error:
                yield error
        seen = set(pending)
        while pending:
            try:
                reached = {need.folder for need in self.declared(pending.pop()).everything if need.folder} - seen
            except FileError as error:
                yield error
                continue
            seen |= reached
            pending += sorted(reached)

    def check_settings(self, folder: str) -> None:
        """Raise FileError for a wrong setting that counts only where the tool runs, and not in a dependency."""
        self.asked(folder)

    def covered(self) -> set[str]:
        """Name the environments that are only a part of a larger editable one. Trying each would be quadratic."""
        try:
            needs = flattened((*self.asked(folder), *self.declared(folder).dependencies) for folder in self.managed)
            dependencies = flattened(self.declared(folder).dependencies for folder in self.managed)
        except FileError:
            return set()
        if any(map(self._comes_as_wheel, needs)):
            return set()
        inner = {need.folder for need in dependencies} | self.inner_members()
        return {environment_name(self.command, folder) for folder in self.managed if folder in inner and folder != ROOT}

    def inner_members(self) -> set[str]:
        """The members of the tool's workspaces, other than their roots."""
        return set()

    def _comes_as_wheel(self, need: Need) -> bool:
        is_ours = need.folder is not None or need.name in self.installer.siblings
        return is_ours and need.mode == "wheel" and self.installer.applies(need)


class Lock(Resolution):
    """One resolution of all groups and extras together: a folder that any of them gives to a name holds for all."""

    def __init__(self, tool: ProjectTool, excluded: Collection[str] = ()) -> None:
        super().__init__(tool.installer)
        self._tool = tool
        self._excluded = excluded

    def resolve(self, roots: Iterable[Need]) -> None:
        """Find the sources, nearest to the roots first. Only a project that comes from a folder can name any."""
        wanted: dict[str, set[str | None]] = {}  # by name: None for its dependencies, and its extras
        followed: set[tuple[str, str | None]] = set()
        pending = deque(self._preferring_this_platform(roots))
        while pending:
            need = pending.popleft()
            if need.folder:
                self.add_source(need)
            wanted.setdefault(need.name, {None}).update(need.extras)
            source = self.sources.get(need.name)
            if source is None:
                continue
            for extra in sorted(wanted[need.name], key=lambda extra: extra or ""):
                if (need.name, extra) not in followed:
                    followed.add((need.name, extra))
                    pending += self._preferring_this_platform(self.needs(source, extra))

    def needs(self, package: Need, extra: str | None) -> Iterable[Need]:
        if package.folder is None:
            return self.without_excluded(super().needs(package, extra))
        declared = self._tool.declared(package.folder)
        return self.without_excluded(declared.dependencies if extra is None else declared.extras.get(extra, ()))

    def without_excluded(self, needs: Iterable[Need]) -> list[Need]:
        return [need for need in needs if need.name not in self._excluded]

    def _preferring_this_platform(self, needs: Iterable[Need]) -> list[Need]:
        """Drop a folder's entry for another platform, where the list has one of that name for this platform."""
        needs = list(needs)
        conditional = [need for need in needs if need.folder and need.marker and not self._installer.applies(need)]
        names = {need.name for need in conditional}
        settled = {need.name for need in needs if need.name in names and need.marker and self._installer.applies(need)}
        return [need for need in needs if need.name not in settled or need not in conditional]


def environment_name(command: str, folder: str) -> str:
    return command if folder == ROOT else f"{command}:{folder}"
