"""Close what an installer is asked for under its dependencies."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from nslint.discovery.projects import declared_name
from nslint.environments.needs import Need, need_by_name
from nslint.files.toml import Table
from nslint.model.distribution import Distribution
from nslint.model.installs import Mode, Plan, Step
from nslint.model.names import normalise
from nslint.model.requirements import holds
from nslint.repository import Repository
from nslint.requirements.uv_lock import UvLocks

_NO_PYPROJECT = Table({}, "")


class InstallerModel:
    """What every installer knows of a repository: the projects' names, and what their wheels require."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.locks = UvLocks(repository.tree)
        self._published_needs: dict[tuple[str, str | None], list[Need]] = {}

    @cached_property
    def by_path(self) -> dict[str, Distribution]:
        """No installer knows the distributions that are only source roots, as those of an inventory are."""
        return {member.path: member for member in self.repository.distributions if member.installs.keys() != {"path"}}

    @cached_property
    def siblings(self) -> dict[str, str]:
        """Normalised name -> the folder whose wheel stands for that name on an index."""
        return {
            normalise(member.name): member.path
            for member in reversed(self.repository.kept)
            if member.path in self.by_path
        }

    def pyproject(self, folder: str) -> Table:
        return self.repository.pyprojects.get(folder, _NO_PYPROJECT)

    def is_project(self, folder: str) -> bool:
        return folder in self.by_path or folder in self.repository.pyprojects

    def applies(self, need: Need) -> bool:
        return holds(need.marker, self.repository.python)

    def need_of(self, folder: str, mode: Mode | None, extras: Iterable[str] = ()) -> Need:
        name = self.by_path[folder].name if folder in self.by_path else declared_name(self.pyproject(folder))
        return Need(normalise(name or ""), folder, mode, frozenset(map(normalise, extras)))

    def requirements(self, folder: str) -> Sequence[str]:
        """A project's own dependencies, without extras."""
        if folder in self.by_path:
            return self.by_path[folder].metadata.requires
        return _strings(self.pyproject(folder).peek(list, "project", "dependencies"))

    def extras(self, folder: str) -> Mapping[str, Sequence[str]]:
        """What each of a project's extras requires, by its normalised name."""
        if folder in self.by_path and (known := self.by_path[folder].metadata.extras):
            return known
        stated = self.pyproject(folder).peek(dict, "project", "optional-dependencies") or {}
        return {normalise(extra): _strings(requirements) for extra, requirements in stated.items()}

    def published_needs(self, folder: str, extra: str | None) -> list[Need]:
        """What a project's wheel requires, or one extra of it. A wheel has only names: no tool's table reaches it."""
        if (folder, extra) not in self._published_needs:
            requirements = self.requirements(folder) if extra is None else self.extras(folder).get(extra, ())
            self._published_needs[folder, extra] = list(map(need_by_name, requirements))
        return self._published_needs[folder, extra]

    def plan(self, asked: Iterable[Need]) -> Plan:
        """What pip installs when it is asked for these."""
        asked = list(asked)
        resolution = Resolution(self)
        for need in asked:
            if need.folder and self.applies(need):
                resolution.add_source(need)
        return resolution.plan(asked)


class Resolution:
    """Where each name comes from in one install. This is pip's view, which the other tools refine."""

    def __init__(self, installer: InstallerModel) -> None:
        self._installer = installer
        self.sources: dict[str, Need] = {}  # by name; a name that has none comes from an index

    def add_source(self, need: Need) -> None:
        """Record where a name comes from. A project that is asked for both as a wheel and editable is editable."""
        earlier = self.sources.setdefault(need.name, need)
        if earlier.folder == need.folder and earlier.mode in (None, "wheel") and need.mode:
            self.sources[need.name] = need

    def needs(self, package: Need, extra: str | None) -> Iterable[Need]:
        """What a package requires, or one extra of it. A sibling from an index counts as the repository's own wheel."""
        folder = self._folder_of(package)
        return self._installer.published_needs(folder, extra) if folder else ()

    def matters(self, package: Need) -> bool:
        """Whether a package can affect the plan. An outside one can only if it leads back into the repository."""
        return self._folder_of(package) is not None

    def plan(self, asked: Iterable[Need]) -> Plan:
        """Return the installs that these needs bring, dependencies first, as pip orders them."""
        packages: dict[str, Need] = {}  # by folder, or by name for an outside package
        requires: dict[str, set[str]] = {}
        seen: set[tuple[str, str | None]] = set()
        pending: deque[tuple[Need, set[str]]] = deque((need, set()) for need in asked)
        while pending:
            need, dependencies_of_asker = pending.popleft()
            package = self._source_of(need)
            if not (self.matters(package) and self._installer.applies(need)):
                continue
            key = self._folder_of(package) or f"{package.name}/"  # no folder ends so
            packages.setdefault(key, package)
            dependencies_of_asker.add(key)
            dependencies = requires.setdefault(key, set())
            for extra in (None, *sorted(need.extras)):
                if (key, extra) not in seen:
                    seen.add((key, extra))
                    pending += ((further, dependencies) for further in self.needs(package, extra))
        return self._in_order(packages, _heights(requires))

    def _source_of(self, need: Need) -> Need:
        source = self.sources.get(need.name)
        return source if source and need.folder in (None, source.folder) else need

    def _folder_of(self, package: Need) -> str | None:
        return package.folder or self._installer.siblings.get(package.name)

    def _in_order(self, packages: Mapping[str, Need], heights: Mapping[str, int]) -> Plan:
        steps = [
            Step(package.mode, key)
            for key, package in packages.items()
            if package.mode and key in self._installer.by_path
        ]
        steps.sort(key=lambda step: packages[step.distribution].name, reverse=True)
        return tuple(sorted(steps, key=lambda step: heights[step.distribution]))


def _strings(items: object) -> list[str]:
    """Return the strings of a list. A wrong type is the backend's to report, and costs no environment."""
    return [item for item in items if isinstance(item, str)] if isinstance(items, list) else []


def _heights(requires: Mapping[str, set[str]]) -> dict[str, int]:
    """How long a chain of dependencies hangs below each package. A cycle is cut where the walk closes it."""
    heights: dict[str, int] = {}
    entered = set()
    stack = sorted(requires)
    while stack:
        package = stack[-1]
        if package not in entered:
            entered.add(package)
            stack += sorted(requires[package] - entered)
        else:
            stack.pop()
            heights.setdefault(package, 1 + max((heights.get(other, 0) for other in requires[package]), default=0))
    return heights
