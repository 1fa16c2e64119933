"""Find the distributions in a tree, read each, and decide which of them take part in a check."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from nslint.discovery.aside import set_aside
from nslint.discovery.projects import project_folders
from nslint.discovery.reading import read_folder
from nslint.discovery.unlisted import unsearched, with_unlisted
from nslint.discovery.workspaces import conflicting_members, find_workspaces
from nslint.files.tree import Tree
from nslint.files.uv_lock import UvLocks
from nslint.model.errors import NslintError
from nslint.model.settings import Settings
from nslint.repository import Repository

_NONE_FOUND = (
    "no distribution found",
    "nslint looks for folders whose pyproject.toml, setup.py or setup.cfg describes a package. Run it from the "
    "repository's root, or give that path. For other build systems, see --inventory.",
)


class NoDistributionError(NslintError):
    pass


def discover(tree: Tree, settings: Settings) -> Repository:
    locks = UvLocks(tree)
    readings = {folder: read_folder(tree, folder, settings, locks) for folder in project_folders(tree, settings)}
    pyprojects = {folder: reading.pyproject for folder, reading in readings.items() if reading.pyproject}
    found = {folder: reading.distribution for folder, reading in readings.items() if reading.distribution}
    if not found:
        raise NoDistributionError(*_NONE_FOUND)
    workspaces, doubts = find_workspaces(pyprojects)
    found = with_unlisted(found, tree)
    return Repository(
        tree=tree,
        distributions=set_aside(found, pyprojects, workspaces, tree, settings),
        python=settings.target_python,
        workspaces=tuple(frozenset(workspace.members.values()) for workspace in workspaces),
        conflicts=tuple(group for workspace in workspaces for group in conflicting_members(workspace, pyprojects)),
        doubts=(*doubts, *unsearched(found, tree)),
        pyprojects=pyprojects,
    )


def reread(repository: Repository, tree: Tree, folders: Iterable[str], settings: Settings) -> Repository:
    """The same repository over a changed tree, with only the distributions in these folders read again."""
    found = {distribution.path: distribution for distribution in repository.distributions}
    pyprojects = dict(repository.pyprojects)
    locks = UvLocks(tree)
    fresh = {}
    for folder in found.keys() & folders:
        pyprojects[folder], distribution = read_folder(tree, folder, settings, locks)
        before = found.pop(folder)
        if distribution:
            fresh[folder] = replace(distribution, set_aside=before.set_aside)
    found |= with_unlisted(fresh, tree)
    distributions = tuple(found[folder] for folder in sorted(found))
    return repository._replace(tree=tree, distributions=distributions, pyprojects=pyprojects)
