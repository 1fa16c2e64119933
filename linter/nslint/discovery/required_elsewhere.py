"""The siblings that are installed with a project although its wheel does not require them."""

from __future__ import annotations

from collections.abc import Iterator

from nslint.discovery.roles import Roles
from nslint.discovery.signs import words_in_manifests
from nslint.model.names import lineage, normalise
from nslint.model.paths import join
from nslint.model.settings import Settings
from nslint.repository import Repository
from nslint.requirements.clean_install import Requirements


def with_required_elsewhere(repository: Repository, settings: Settings) -> Repository:
    required: dict[str, tuple[str, ...]] = {}
    for folder, sibling in sorted({*_in_other_manifests(repository, settings), *_hosts_of_plugins(repository)}):
        required[folder] = (*required.get(folder, ()), sibling)
    return repository._replace(required_elsewhere=required)


def _in_other_manifests(repository: Repository, settings: Settings) -> Iterator[tuple[str, str]]:
    """Yield a project's folder with each sibling that its `package.xml` or the like names.

    A library's users get only what its wheel requires, so its other manifests do not count.
    """
    roles = Roles(repository, settings)
    by_folder = {distribution.path: normalise(distribution.name) for distribution in repository.kept}
    names = set(by_folder.values())
    for folder, own_name in by_folder.items():
        words = words_in_manifests(repository.tree, folder, with_pins=False)  # a pin may mean an older release
        by_path = {by_folder.get(join(folder, word), "") for word in words if word.startswith(".")}
        siblings = names.intersection((*map(normalise, words), *by_path)) - {own_name}
        if siblings and roles[folder].role != "library":
            yield from ((folder, sibling) for sibling in siblings)


def _hosts_of_plugins(repository: Repository) -> Iterator[tuple[str, str]]:
    """Yield a plugin's folder with the sibling that loads it, where most of that host's plugins do not require it.

    An entry point group is named after its host, as `buildbot.www` is. One plugin that departs from a habit is a slip.
    One that the host requires is a part of it, and has to do without it.
    """
    folders = {normalise(distribution.name): distribution.path for distribution in repository.kept}
    plugins: dict[str, set[str]] = {}
    for distribution in repository.kept:
        groups = {entry_point.group for entry_point in distribution.metadata.entry_points}
        for host in folders.keys() & {normalise(name) for group in groups for name in lineage(group)}:
            if folders[host] != distribution.path:
                plugins.setdefault(host, set()).add(distribution.path)
    requirements = Requirements(repository)
    for host, all_plugins in plugins.items():
        add_ons = [plugin for plugin in all_plugins if not requirements.brings(folders[host], plugin)]
        without = [plugin for plugin in add_ons if not requirements.brings(plugin, folders[host])]
        if len(without) > 1 and 2 * len(without) > len(add_ons):
            yield from ((plugin, host) for plugin in without)
