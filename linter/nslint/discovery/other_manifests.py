"""The siblings that a project requires in a manifest other than its wheel's metadata, such as `package.xml`."""

from __future__ import annotations

from nslint.discovery.roles import Roles
from nslint.discovery.signs import words_in_manifests
from nslint.model.names import normalise
from nslint.model.paths import join
from nslint.model.settings import Settings
from nslint.repository import Repository


def with_other_manifests(repository: Repository, settings: Settings) -> Repository:
    """A library's users get only what its wheel requires, so its other manifests do not count."""
    roles = Roles(repository, settings)
    by_folder = {distribution.path: normalise(distribution.name) for distribution in repository.kept}
    names = set(by_folder.values())
    required = {}
    for folder, own_name in by_folder.items():
        words = words_in_manifests(repository.tree, folder, with_pins=False)  # a pin may mean an older release
        by_path = {by_folder.get(join(folder, word), "") for word in words if word.startswith(".")}
        siblings = names.intersection((*map(normalise, words), *by_path)) - {own_name}
        if siblings and roles[folder].role != "library":
            required[folder] = tuple(sorted(siblings))
    return repository._replace(required_elsewhere=required)
