"""The projects whose sources are at hand: the repository's, and those that something was installed from."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from nslint.files.toml import Table
from nslint.installed.editables import read_project
from nslint.installed.shell import Shell
from nslint.installed.shell_installs import ShellInstalls
from nslint.model.distribution import Distribution
from nslint.model.environments import Environment
from nslint.model.names import module_name, normalise
from nslint.model.paths import join
from nslint.repository import Repository
from nslint.requirements.clean_install import Requirements


class RepositoryAtHand(NamedTuple):
    root: Path  # absolute
    repository: Repository  # without distributions, where every project is an application


class Member(NamedTuple):
    distribution: Distribution
    root: str  # what its paths start from, as the shell names that folder
    folder: str  # its own, as the shell names it

    @property
    def name(self) -> str:
        return self.distribution.name

    def source_of(self, module: str) -> str | None:
        return source_of(self.distribution, module)


def source_of(distribution: Distribution, module: str) -> str | None:
    """The first source file that a wheel has at or below an import name."""
    stem, files = module.replace(".", "/"), distribution.files
    below = (path for path in files if path.startswith((f"{stem}/", f"{stem}.")) and module_name(path))
    return files.get(f"{stem}/__init__.py") or files.get(min(below, default=""))


class Members:
    """The members at hand. Nothing is read until it is asked for, since most answers need no repository."""

    def __init__(
        self, shell: Shell, installs: ShellInstalls, read_checkout: Callable[[], RepositoryAtHand | None]
    ) -> None:
        self._shell = shell
        self._installs = installs
        self._read_checkout = read_checkout

    @cached_property
    def checkout(self) -> RepositoryAtHand | None:
        return self._read_checkout()

    @cached_property
    def all(self) -> list[Member]:
        """Every member. A sample counts only if it is installed, or the user stands in it."""
        members = []
        if self.checkout:
            tree, here = self._shell.tree, Path.cwd()
            root = str(self.checkout.root)
            for project in self.checkout.repository.distributions:
                if (
                    not project.set_aside
                    or project.name in self._installs
                    or here.is_relative_to(Path(root, project.path))
                ):
                    members.append(Member(project, root, tree.path(root, project.path)))
        return [*members, *self._installed_from_elsewhere({normalise(member.name) for member in members})]

    @cached_property
    def pyprojects(self) -> dict[str, Table]:
        """The pyproject.toml of each project in the checkout, by the shell's name of its folder."""
        if self.checkout is None:
            return {}
        tree, root, repository = self._shell.tree, str(self.checkout.root), self.checkout.repository
        samples = {project.path for project in repository.distributions if project.set_aside} - repository.applications
        return {
            tree.path(root, folder): table for folder, table in repository.pyprojects.items() if folder not in samples
        }

    def named(self, name: str) -> Member | None:
        return self._by_name.get(normalise(name))

    def around(self, file: str) -> Member | None:
        """Return the innermost member that holds a file or folder."""
        location = Path(file).absolute()
        above = {self._shell.tree.path(str(folder)) for folder in (location, *location.parents)}
        holders = (member for member in self.all if member.folder in above)
        return max(holders, key=lambda member: len(member.distribution.path), default=None)

    def path(self, member: Member, path: str) -> str:
        """A path of a member's repository, as the shell names it."""
        return self._shell.tree.path(member.root, path)

    def with_missing_siblings(self, member: Member) -> list[Member]:
        """Return the member, and the siblings that it needs and that would otherwise come from an index."""
        by_folder = {project.folder: project for project in (*self.all, member)}
        # An installer leaves alone what is installed, and so all that only that brings.
        missing = tuple(
            replace(project.distribution, path=folder, set_aside=None)
            for folder, project in by_folder.items()
            if project is member or project.name not in self._installs
        )
        python = self._shell.stack.release[:2]
        repository = Repository(self._shell.tree, missing, python, only_environment=Environment("", ()))
        return [by_folder[folder] for folder in Requirements(repository).clean_install([member.folder]).members]

    def pyproject(self, folder: str) -> Table:
        """Return the pyproject.toml in a folder of the checkout, or an empty table if there is none."""
        found = self.checkout.repository.pyprojects.get(folder) if self.checkout else None
        return Table({}, join(folder, "pyproject.toml")) if found is None else found

    @cached_property
    def _by_name(self) -> dict[str, Member]:
        return {normalise(member.name): member for member in reversed(self.all)}

    def _installed_from_elsewhere(self, known: set[str]) -> Iterator[Member]:
        tree = self._shell.tree
        for installed in self._installs.local:
            folder = installed.project or installed.built_from
            name = installed.metadata.name
            is_new = folder is not None and normalise(name) not in known
            if folder and is_new and (project := read_project(tree, folder, name, self._shell.stack.release[:2])):
                yield Member(project.distribution, project.root, folder)
