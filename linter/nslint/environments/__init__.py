"""The installs that a team really uses, read from its workspaces, its requirements files and the configuration."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property, partial

from nslint.discovery.aside import NOTHING_TO_BUILD
from nslint.discovery.workspaces import find_workspaces
from nslint.environments.configured import configured_environment
from nslint.environments.pdm import Pdm
from nslint.environments.pip import SUFFIXES, Pip
from nslint.environments.poetry import Poetry
from nslint.environments.projects import Builder, ProjectTool
from nslint.environments.uv import Uv
from nslint.files.toml import read_toml
from nslint.model.distribution import Doubt
from nslint.model.environments import Environment
from nslint.model.errors import FileError, NslintError
from nslint.model.paths import ancestors, join
from nslint.model.settings import Settings
from nslint.model.spelling import suggestion
from nslint.repository import Repository

_NAMES_SHOWN = 10


def declared_environments(repository: Repository, settings: Settings) -> Environments:
    return Environments(repository, settings)


class Environments(Mapping[str, Environment]):
    """By name, those that a check tries. No plan is worked out until it is asked for."""

    def __init__(self, repository: Repository, settings: Settings) -> None:
        self._repository = repository
        self._described = settings.environments
        self._doubts: dict[Doubt, None] = {}
        self._built: dict[str, Environment] = {}
        self.configured = tuple(settings.environments)

    def __getitem__(self, name: str) -> Environment:
        """Where a tool's file is broken, the plan is empty and `doubts` says why."""
        if name not in self._built:
            self._built[name] = self.named(name) if name in self._described else self._build(name)
        return self._built[name]

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys((*self.configured, *self._tried)))

    def __len__(self) -> int:
        return len({*self.configured, *self._tried})

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        """About the files that have been read so far."""
        return tuple(self._doubts)

    def named(self, name: str) -> Environment:
        """Also one that a check does not try by itself: a sample's, or a requirements file of an unusual name."""
        chain: list[str] = []
        current: str | None = name
        while current is not None and current in self._described and current not in chain:
            chain.append(current)
            current = self._described[current].extends
        # An environment may take the name of the one that it extends.
        if current in chain[:-1]:
            raise NslintError(f"the environments {', '.join(map(repr, chain))} extend one another in a circle")
        environment = Environment(name, ()) if current is None else self._read(current)
        for link in reversed(chain):
            environment = configured_environment(link, self._described[link], environment, self._repository)
        return environment

    def _read(self, name: str) -> Environment:
        if name in self._of_projects:
            return self._of_projects[name][1]()
        if name.endswith(SUFFIXES) and self._repository.tree.is_file(path := join(name)):
            if asked := self._pip.asked(path):
                return self._pip.environment(path, asked)
            raise NslintError(f"{name} installs no folder of this repository, so it declares no environment")
        # A project file that does not parse declares nothing, and its error says more than the list of names would.
        read_toml(self._repository.tree, join(name.partition(":")[2], "pyproject.toml"))
        names = list(dict.fromkeys((*self, *self._of_projects)))
        hint = "There are: " + ", ".join(names[:_NAMES_SHOWN]) + (", and more" if names[_NAMES_SHOWN:] else "")
        raise NslintError(
            f"there is no environment named {name!r}{suggestion(name, names)}",
            hint if names else "The repository declares none. Describe one under [tool.nslint.environments].",
        )

    def _build(self, name: str) -> Environment:
        try:
            return self._tried[name]()
        except FileError as error:
            self._note(error)
            return Environment(name, ())

    def _note(self, error: FileError) -> None:
        hint = error.hint or "correct it, or the environment that it declares stays unchecked"
        self._doubts[Doubt(error.path, error.line, error.reason, hint)] = None

    @cached_property
    def _pip(self) -> Pip:
        return Pip(self._repository)

    @cached_property
    def _tools(self) -> tuple[ProjectTool, ...]:
        workspaces, _ = find_workspaces(self._repository.pyprojects)
        return Uv(self._repository, workspaces), Poetry(self._repository), Pdm(self._repository, workspaces)

    @cached_property
    def _of_projects(self) -> dict[str, tuple[str, Builder]]:
        return {name: (folder, build) for tool in self._tools for name, folder, build in tool.builders()}

    @cached_property
    def _tried(self) -> dict[str, Builder]:
        covered = {name for tool in self._tools for name in tool.covered()}
        builders = {
            name: build
            for name, (folder, build) in self._of_projects.items()
            if name not in covered and not self._is_in_sample(join(folder, "pyproject.toml"))
        }
        for path in self._pip.files():
            try:
                if not self._is_in_sample(path) and (asked := self._pip.asked(path)):
                    builders[path] = partial(self._pip.environment, path, asked)
            except FileError as error:
                self._note(error)
        return builders

    def _is_in_sample(self, path: str) -> bool:
        """An application is set aside too, having nothing to build, but what it installs is in real use."""
        by_path = self._pip.by_path
        owner = next((by_path[folder] for folder in ancestors(path) if folder in by_path), None)
        return owner is not None and owner.set_aside not in (None, NOTHING_TO_BUILD)
