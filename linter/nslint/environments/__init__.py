"""The installs that a team really uses, read from its workspaces, its requirements files and the configuration."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial

from nslint.discovery.roles import Roles
from nslint.discovery.workspaces import find_workspaces
from nslint.environments.configured import configured_environment
from nslint.environments.pdm import Pdm
from nslint.environments.pip import SUFFIXES, Pip
from nslint.environments.plans import InstallerModel
from nslint.environments.poetry import Poetry
from nslint.environments.projects import InstallCommand, ProjectTool, environment_name
from nslint.environments.uv import Uv
from nslint.files.toml import read_toml
from nslint.model.distribution import Doubt
from nslint.model.environments import Environment
from nslint.model.errors import FileError, NslintError
from nslint.model.installs import Plan
from nslint.model.paths import ancestors, join
from nslint.model.settings import Settings
from nslint.model.spelling import suggestion
from nslint.repository import Repository

_UNCHECKED = "correct it, or the environment that it declares stays unchecked"
_NAMES_SHOWN = 10


def declared_environments(repository: Repository, settings: Settings) -> Environments:
    return Environments(repository, settings)


class Environments(Mapping[str, Environment]):
    """The environments that a check tries, by name. No plan is worked out until it is asked for."""

    def __init__(self, repository: Repository, settings: Settings) -> None:
        self._repository = repository
        self._described = settings.environments
        self._installer = InstallerModel(repository)
        self._roles = Roles(repository, settings)
        self._pip = Pip(self._installer)
        self._built: dict[str, Environment] = {}
        self.configured = tuple(settings.environments)

    def __getitem__(self, name: str) -> Environment:
        """Return an environment. Where a tool's file is broken, its plan is empty and `doubts` says why."""
        if name not in self._built:
            self._built[name] = self.named(name) if name in self._described else self._build(name)
        return self._built[name]

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys((*self.configured, *self._tried)))

    def __len__(self) -> int:
        return len({*self.configured, *self._tried})

    @cached_property
    def doubts(self) -> tuple[Doubt, ...]:
        """What keeps a declared environment from being read. This works out no plan, so every check can ask."""
        errors = self._pip.errors(self._requirements_files)
        for tool in self._tools:
            errors += tool.errors(folder for folder in tool.managed if self._is_in_use(join(folder, "pyproject.toml")))
        doubts = {Doubt(error.path, error.line, error.reason, error.hint or _UNCHECKED) for error in errors}
        return tuple(sorted(doubts))

    def named(self, name: str) -> Environment:
        """Return any environment by name, even one that a check leaves out, such as a sample's."""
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
        spelled = name.replace("\\", "/")  # as a Windows shell completes a path
        tool, _, folder = spelled.partition(":")
        for candidate in (name, environment_name(tool, join(folder))):
            if candidate in self._commands:
                return Environment(candidate, self._commands[candidate].plan())
        for path in map(join, (name, spelled)):
            if path.endswith(SUFFIXES) and self._repository.tree.is_file(path):
                return self._read_requirements(path)
        # A project file that does not parse declares nothing, and its error says more than the list of names would.
        read_toml(self._repository.tree, join(folder, "pyproject.toml"))
        names = list(dict.fromkeys((*self, *self._commands)))
        hint = "There are: " + ", ".join(names[:_NAMES_SHOWN]) + (", and more" if names[_NAMES_SHOWN:] else "")
        raise NslintError(
            f"there is no environment named {name!r}{suggestion(name, names)}",
            hint if names else "The repository declares none. Describe one under [tool.nslint.environments].",
        )

    def _read_requirements(self, path: str) -> Environment:
        if errors := self._pip.errors([path]):
            raise errors[0]
        if not self._pip.installs_folder(path):
            raise NslintError(f"{path} installs no folder of this repository, so it declares no environment")
        return Environment(path, self._pip.plan(path))

    def _build(self, name: str) -> Environment:
        try:
            return Environment(name, self._tried[name]())
        except FileError:
            return Environment(name, ())

    @cached_property
    def _tools(self) -> tuple[ProjectTool, ...]:
        workspaces, _ = find_workspaces(self._repository.pyprojects)
        return Uv(self._installer, workspaces, self._roles), Poetry(self._installer), Pdm(self._installer, workspaces)

    @cached_property
    def _commands(self) -> dict[str, InstallCommand]:
        return {command.name: command for tool in self._tools for command in tool.commands()}

    @cached_property
    def _requirements_files(self) -> list[str]:
        return list(filter(self._is_in_use, self._pip.usual_files()))

    @cached_property
    def _tried(self) -> dict[str, Callable[[], Plan]]:
        covered = {name for tool in self._tools for name in tool.covered()}
        plans = {
            name: command.everyday_plan
            for name, command in self._commands.items()
            if name not in covered and self._is_in_use(join(command.folder, "pyproject.toml"))
        }
        return plans | {path: partial(self._pip.plan, path) for path in self._pip.declaring(self._requirements_files)}

    def _is_in_use(self, path: str) -> bool:
        """Whether a file is in real use: a sample's is not. An application is set aside too, but its files are."""
        by_path = self._installer.by_path
        owner = next((by_path[folder] for folder in ancestors(path) if folder in by_path), None)
        return owner is None or owner.set_aside is None or owner.path in self._repository.applications
