"""What uv, Poetry and PDM share: run in a project's folder, each installs that project and its development groups."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import ClassVar

from nslint.environments.plans import Installer, Need
from nslint.model.environments import Environment
from nslint.model.errors import FileError
from nslint.model.paths import ROOT

Builder = Callable[[], Environment]


class ProjectTool(Installer, ABC):
    command: ClassVar[str]

    @abstractmethod
    def manages(self, folder: str) -> bool:
        """Whether the project in this folder shows signs of being installed with this tool."""

    @abstractmethod
    def asked(self, folder: str) -> list[Need]:
        """What the tool's plain install command asks for there."""

    @cached_property
    def _managed(self) -> list[str]:
        return list(filter(self.manages, self.repository.pyprojects))

    def environment(self, folder: str) -> Environment:
        name = environment_name(self.command, folder)
        return Environment(name, self.plan(self.asked(folder)))

    def builders(self) -> Iterator[tuple[str, str, Builder]]:
        """Each environment's name, its project's folder, and how to work it out."""
        for folder in self._managed:
            yield environment_name(self.command, folder), folder, partial(self.environment, folder)

    def is_all_editable(self, folder: str) -> bool:
        try:
            needs = [*self.asked(folder), *self.direct_needs(folder)]
        except FileError:
            return False
        return all(need.folder and need.mode in ("editable", None) for need in needs)

    def covered(self) -> set[str]:
        """Environments that are only a part of a larger one, all editable: trying each would take quadratic time."""
        managed = self._managed
        if not all(map(self.is_all_editable, managed)):
            return set()
        inner = {need.folder for folder in managed for need in self.direct_needs(folder)} | self.inner_members()
        return {environment_name(self.command, folder) for folder in managed if folder in inner and folder != ROOT}

    def inner_members(self) -> set[str]:
        """The members of the tool's workspaces, other than their roots."""
        return set()


def environment_name(command: str, folder: str) -> str:
    return command if folder == ROOT else f"{command}:{folder}"
