"""Which projects of a repository ask for which others."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from nslint.discovery.projects import is_workspace_root
from nslint.discovery.references import development_requirements, locally_required, paths_in
from nslint.model.distribution import Distribution
from nslint.model.names import normalise, required_name
from nslint.model.paths import ROOT, join
from nslint.model.viewpoint import Viewpoint
from nslint.repository import Repository


class Requirer(NamedTuple):
    folder: str
    name: str  # for a project that is no distribution, the path of its pyproject.toml, as it is shown


class Requirers:
    def __init__(self, repository: Repository, viewpoint: Viewpoint) -> None:
        self._repository = repository
        self._viewpoint = viewpoint

    def of(self, distribution: Distribution) -> Sequence[Requirer]:
        """The other projects that require it, also through an extra."""
        requirers = self._by_required_name.get(normalise(distribution.name), ())
        return [
            requirer
            for requirer in requirers
            if requirer.folder != distribution.path and not self._means_namesake(requirer, distribution)
        ]

    def for_development(self, distribution: Distribution) -> str | None:
        """The name of a sibling that has it in a dependency group."""
        return self._development_users.get(normalise(distribution.name))

    def _means_namesake(self, requirer: Requirer, distribution: Distribution) -> bool:
        """Whether the requirer points at the folder of another distribution of that name."""
        pyproject = self._repository.pyprojects.get(requirer.folder)
        namesakes = self._folders_by_name.get(normalise(distribution.name), set()) - {distribution.path}
        if not pyproject or not namesakes:
            return False
        named = {join(requirer.folder, path) for path in paths_in(pyproject)}
        return distribution.path not in named and not named.isdisjoint(namesakes)

    @cached_property
    def _folders_by_name(self) -> dict[str, set[str]]:
        folders: dict[str, set[str]] = {}
        for distribution in self._repository.kept:
            folders.setdefault(normalise(distribution.name), set()).add(distribution.path)
        return folders

    @cached_property
    def _by_required_name(self) -> dict[str, list[Requirer]]:
        requirers: dict[str, list[Requirer]] = {}
        kept = {distribution.path: distribution for distribution in self._repository.kept}
        for folder, distribution in kept.items():
            in_extras = (text for texts in distribution.metadata.extras.values() for text in texts)
            for name in set(map(required_name, (*distribution.metadata.requires, *in_extras))):
                requirers.setdefault(name, []).append(Requirer(folder, distribution.name))
        for folder, pyproject in self._repository.pyprojects.items():
            if folder not in kept:
                for name in locally_required(pyproject):
                    requirers.setdefault(name, []).append(Requirer(folder, self._viewpoint.path(pyproject.path)))
        return requirers

    @cached_property
    def _development_users(self) -> dict[str, str]:
        """By name, a sibling that has it in a dependency group. A root does not count: it lists all members."""
        users = {}
        for distribution in self._repository.kept:
            pyproject = self._repository.pyprojects.get(distribution.path)
            if pyproject and distribution.path != ROOT and not is_workspace_root(pyproject):
                names = development_requirements(pyproject) - {normalise(distribution.name)}
                users.update(dict.fromkeys(names, distribution.name))
        return users
