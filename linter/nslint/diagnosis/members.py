"""The projects whose sources are at hand: the repository's, and those that something was installed from."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from nslint.files.toml import Table
from nslint.installed.editables import read_project
from nslint.installed.shell import Shell
from nslint.installed.shell_installs import ShellInstalls
from nslint.model.distribution import Distribution
from nslint.model.names import module_name, normalise, required_name
from nslint.model.paths import join
from nslint.model.requirements import applies
from nslint.repository import Repository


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
    """Nothing is read until it is asked for, since most answers need no repository."""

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
        """A sample counts only if it is installed, or the user stands in it."""
        members = []
        if self.checkout:
            tree, here = self._shell.tree, Path.cwd()
            root = str(self.checkout.root)
            for each in self.checkout.repository.distributions:
                if not each.set_aside or each.name in self._installs or here.is_relative_to(Path(root, each.path)):
                    members.append(Member(each, root, tree.path(root, each.path)))
        return [*members, *self._installed_from_elsewhere({normalise(each.name) for each in members})]

    @cached_property
    def pyprojects(self) -> dict[str, Table]:
        """Those of the checkout's projects, distributions or not, by the shell's name of the folder."""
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
        """The innermost one that holds a file or folder."""
        location = Path(file).absolute()
        above = {self._shell.tree.path(str(folder)) for folder in (location, *location.parents)}
        holders = (each for each in self.all if each.folder in above)
        return max(holders, key=lambda each: len(each.distribution.path), default=None)

    def path(self, member: Member, path: str) -> str:
        """A path of a member's repository, as the shell names it."""
        return self._shell.tree.path(member.root, path)

    def with_missing_siblings(self, member: Member) -> list[Member]:
        """The member, and the siblings that it needs and that an installer would otherwise fetch from an index."""
        found = [member]
        for each in found:
            for requirement in each.distribution.metadata.requires:
                sibling = self.named(required_name(requirement))
                is_new = sibling and sibling not in found and sibling.name not in self._installs
                if sibling and is_new and applies(requirement, self._shell.stack.release[:2]):
                    found.append(sibling)
        return found

    def pyproject(self, folder: str) -> Table:
        """That of a folder of the checkout; an empty one if there is none."""
        found = self.checkout.repository.pyprojects.get(folder) if self.checkout else None
        return Table({}, join(folder, "pyproject.toml")) if found is None else found

    @cached_property
    def _by_name(self) -> dict[str, Member]:
        return {normalise(each.name): each for each in reversed(self.all)}

    def _installed_from_elsewhere(self, known: set[str]) -> Iterator[Member]:
        tree = self._shell.tree
        for installed in self._installs.local:
            folder = installed.project or installed.built_from
            name = installed.metadata.name
            is_new = folder is not None and normalise(name) not in known
            if folder and is_new and (project := read_project(tree, folder, name, self._shell.stack.release[:2])):
                yield Member(project.distribution, project.root, folder)
