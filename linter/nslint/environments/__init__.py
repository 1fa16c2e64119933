"""The installs that a team really uses, read from its workspaces, its requirements files and the configuration."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial

from nslint.discovery.workspaces import find_workspaces
from nslint.environments.configured import configured_environment
from nslint.environments.pdm import Pdm
from nslint.environments.pip import SUFFIXES, Pip
from nslint.environments.poetry import Poetry
from nslint.environments.projects import Builder, ProjectTool
from nslint.environments.uv import Uv
from nslint.model.distribution import Doubt
from nslint.model.environments import Environment
from nslint.model.errors import FileError, NslintError
from nslint.model.paths import ancestors, join
from nslint.model.settings import Settings
from nslint.repository import Repository

_NAMES_SHOWN = 10


def declared_environments(repository: Repository, settings: Settings) -> Environments:
    return Environments(repository, settings)


class Environments(Mapping[str, Environment]):
    """By name, those that a check tries. Nothing is read until it is asked for."""

    def __init__(self, repository: Repository, settings: Settings) -> None:
        self._repository = repository
        self._described = settings.environments
        self.configured = tuple(settings.environments)

    def __getitem__(self, name: str) -> Environment:
        return self.named(name) if name in self._described else self._found[0][name]

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys((*self.configured, *self._found[0])))

    def __len__(self) -> int:
        return len({*self.configured, *self._found[0]})

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        """About the files whose environment could not be worked out."""
        return self._found[1]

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
        environment = None if current is None else self._read(current)
        for link in reversed(chain):
            environment = configured_environment(link, self._described[link], environment, self._repository)
        assert environment is not None
        return environment

    def _read(self, name: str) -> Environment:
        if name.endswith(SUFFIXES) and self._repository.tree.is_file(join(name)):
            if environment := self._pip.environment(join(name)):
                return environment
            raise NslintError(f"{name} installs no folder of this repository, so it declares no environment")
        if name in self._builders:
            return self._builders[name][1]()
        from difflib import get_close_matches

        names = list(dict.fromkeys((*self, *self._builders)))
        if close := get_close_matches(name, names, n=1):
            hint = f"Did you mean {close[0]!r}?"
        elif names:
            hint = "There are: " + ", ".join(names[:_NAMES_SHOWN]) + (", and more" * (len(names) > _NAMES_SHOWN))
        else:
            hint = "The repository declares none. Describe one under [tool.nslint.environments]."
        raise NslintError(f"there is no environment named {name!r}\n{hint}")

    @cached_property
    def _pip(self) -> Pip:
        return Pip(self._repository)

    @cached_property
    def _tools(self) -> tuple[ProjectTool, ...]:
        workspaces, _ = find_workspaces(self._repository.pyprojects)
        return Uv(self._repository, workspaces), Poetry(self._repository), Pdm(self._repository, workspaces)

    @cached_property
    def _builders(self) -> dict[str, tuple[str, Builder]]:
        return {name: (folder, build) for tool in self._tools for name, folder, build in tool.builders()}

    @cached_property
    def _found(self) -> tuple[dict[str, Environment], tuple[Doubt, ...]]:
        covered = {name for tool in self._tools for name in tool.covered()}
        candidates: list[tuple[str, Callable[[], Environment | None]]] = [
            (join(folder, "pyproject.toml"), build)
            for name, (folder, build) in self._builders.items()
            if name not in covered
        ]
        candidates += [(path, partial(self._pip.environment, path)) for path in self._pip.files()]
        found = {}
        doubts: dict[Doubt, None] = {}
        for path, build in candidates:
            try:
                if not self._is_in_sample(path) and (environment := build()) and environment.plan:
                    found[environment.name] = environment
            except FileError as error:
                doubts[Doubt(error.path, error.line, error.reason, error.hint)] = None
        return found, tuple(doubts)

    def _is_in_sample(self, path: str) -> bool:
        by_path = self._pip.by_path
        return next((by_path[each].set_aside is not None for each in ancestors(path) if each in by_path), False)
