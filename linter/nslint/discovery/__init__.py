"""Find the distributions in a tree, read each, and decide which of them take part in a check."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from nslint.backends.project import SETUP_FILES
from nslint.discovery.bazel import BAZEL_NOT_READ, has_python_targets
from nslint.discovery.pants import PANTS, SETTINGS_FILE, PantsReading, read_pants, with_emptied_targets
from nslint.discovery.projects import project_folders, without_wheel
from nslint.discovery.read_project import ProjectReading, read_folder
from nslint.discovery.required_elsewhere import with_required_elsewhere
from nslint.discovery.set_aside import sort_out
from nslint.discovery.unlisted_paths import unsearched, with_unlisted
from nslint.discovery.workspaces import conflicting_members, find_workspaces, virtual_members
from nslint.files.toml import Table
from nslint.files.tree import Tree
from nslint.model.distribution import Distribution
from nslint.model.errors import NslintError
from nslint.model.paths import ROOT
from nslint.model.settings import Settings
from nslint.repository import Repository
from nslint.requirements.uv_lock import UvLocks

_MANY_PROJECTS = 80  # below this, starting a process costs what it saves
_WHERE_LOOKED = (
    "nslint looks for folders whose pyproject.toml, setup.py or setup.cfg describes a package. Run it from the "
    "repository's root, or give that path. A project with `package = false` or `package-mode = false` is none. "
    "For other build systems, see --inventory."
)


class NoDistributionError(NslintError):
    pyprojects: Mapping[str, Table] = {}  # by folder: those of the projects that are no distribution


def discover(tree: Tree, settings: Settings) -> Repository:
    readings = _read_folders(tree, settings)
    pyprojects = {folder: reading.pyproject for folder, reading in readings.items() if reading.pyproject}
    found = {folder: reading.distribution for folder, reading in readings.items() if reading.distribution}
    found, pants_doubts = _with_pants_targets(found, pyprojects, tree, settings)
    notes = (BAZEL_NOT_READ,) if has_python_targets(tree) else ()
    if not found:
        causes = [f"{doubt.path}:{doubt.line}: {doubt.reason}" for doubt in pants_doubts]
        error = NoDistributionError("no distribution found", *([*causes, *notes] or [_WHERE_LOOKED]))
        error.pyprojects = pyprojects
        raise error
    workspaces, doubts = find_workspaces(pyprojects)
    found = with_unlisted(found, tree)
    never_built = virtual_members(workspaces, pyprojects)
    sorting = sort_out(found, pyprojects, workspaces, never_built, tree, settings)
    repository = Repository(
        tree=tree,
        distributions=sorting.distributions,
        python=settings.target_python,
        is_python_given=settings.is_python_given,
        workspaces=tuple(frozenset(workspace.folders) for workspace in workspaces),
        conflicts=tuple(group for workspace in workspaces for group in conflicting_members(workspace, pyprojects)),
        doubts=(*doubts, *pants_doubts, *unsearched(found, tree)),
        pyprojects=pyprojects,
        notes=notes,
        without_wheel=without_wheel(tree, pyprojects, found),
        applications=sorting.applications,
        samples=sorting.samples,
        never_built=never_built,
        unpublished=frozenset(folder for folder, reading in readings.items() if reading.is_unpublished),
    )
    return with_required_elsewhere(repository, settings)


def _read_folders(tree: Tree, settings: Settings) -> dict[str, ProjectReading]:
    folders = project_folders(tree, settings)
    read = partial(read_folder, tree, settings=settings, locks=UvLocks(tree))
    if len(folders) >= _MANY_PROJECTS and tree.is_on_disk:
        from nslint.files.second_core import start_on_second_core  # a small repository must start quickly

        if results := start_on_second_core(read, folders):
            return results()
    return {folder: read(folder) for folder in folders}


def reread(repository: Repository, tree: Tree, folders: Iterable[str], settings: Settings) -> Repository:
    """Return the repository over a changed tree, with only the distributions in these folders read again."""
    found = {distribution.path: distribution for distribution in repository.distributions}
    pyprojects = dict(repository.pyprojects)
    changed = {folder: found.pop(folder) for folder in found.keys() & folders}
    locks = UvLocks(tree)
    fresh: dict[str, Distribution] = {}
    for folder, before in changed.items():
        if before.backend != PANTS:
            reading = read_folder(tree, folder, settings, locks)
            pyprojects[folder] = reading.pyproject
            if reading.distribution:
                fresh[folder] = reading.distribution
    if any(before.backend == PANTS for before in changed.values()):
        projects = {folder: project for folder, project in (found | fresh).items() if project.backend != PANTS}
        for folder, target in read_pants(tree, projects).distributions.items():
            if folder in changed:
                fresh[folder] = with_emptied_targets(target, changed[folder], tree)
    for folder, distribution in with_unlisted(fresh, tree).items():
        found[folder] = replace(distribution, set_aside=changed[folder].set_aside)
    distributions = tuple(found[folder] for folder in sorted(found))
    return repository._replace(tree=tree, distributions=distributions, pyprojects=pyprojects)


def _with_pants_targets(
    found: dict[str, Distribution], pyprojects: Mapping[str, Table], tree: Tree, settings: Settings
) -> PantsReading:
    if not tree.is_file(SETTINGS_FILE):
        return PantsReading(found, [])
    # Beside pants.toml, a `[project]` without a build system is there for editors and other tools.
    has_build = "build-system" in pyprojects.get(ROOT, ()) or any(map(tree.is_file, SETUP_FILES))
    is_bare = not has_build and ROOT not in settings.stated
    projects = {folder: project for folder, project in found.items() if not (folder == ROOT and is_bare)}
    targets, doubts = read_pants(tree, projects)
    return PantsReading(dict(sorted((projects | targets).items())), doubts)
