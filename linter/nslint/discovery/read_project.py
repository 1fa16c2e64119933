"""Read one project folder. Whatever is wrong in it becomes a doubt of its own, and costs no other folder."""

from typing import NamedTuple

from nslint.backends import read_distribution
from nslint.backends.metadata import read_metadata
from nslint.backends.project import PROJECT_FILES, Project
from nslint.backends.refusals import doubt_of
from nslint.discovery.configured_packages import as_stated
from nslint.discovery.polylith import brick_namespace, with_bricks
from nslint.discovery.projects import declared_name, describes_package
from nslint.discovery.requirements import with_locked_requirements, with_valid_requirements
from nslint.files.toml import Table, read_toml
from nslint.files.tree import Tree
from nslint.model.distribution import Distribution, Metadata
from nslint.model.errors import FileError
from nslint.model.paths import prefix
from nslint.model.settings import Settings
from nslint.requirements.uv_lock import UvLocks


class ProjectReading(NamedTuple):
    pyproject: Table  # empty where there is none, or it does not parse
    distribution: Distribution | None  # None where the folder is no package
    is_unpublished: bool = False  # the root of a Polylith workspace


def read_folder(tree: Tree, folder: str, settings: Settings, locks: UvLocks | None = None) -> ProjectReading:
    project = Project(tree, folder, Table({}, prefix(folder) + "pyproject.toml"), settings.target_python)
    stated = settings.stated.get(folder)
    namespace = None
    try:
        _refuse_unlisted(project)
        project = project._replace(pyproject=read_toml(tree, project.pyproject.path))
        distribution = read_distribution(project) if stated is not None or describes_package(project) else None
        if namespace := brick_namespace(tree, folder, project.pyproject):
            distribution = with_bricks(distribution, project, namespace)
    except FileError as error:
        distribution = _undetermined(project, error)
    if distribution is None:
        return ProjectReading(project.pyproject, None)
    if stated is not None:
        distribution = as_stated(distribution, project, stated)
    distribution = with_locked_requirements(distribution, project, locks or UvLocks(tree))
    return ProjectReading(project.pyproject, with_valid_requirements(distribution, project), namespace is not None)


def _refuse_unlisted(project: Project) -> None:
    for name in PROJECT_FILES:
        if reason := project.tree.unlisted.get(path := prefix(project.folder) + name):
            raise FileError(path, reason)


def _undetermined(project: Project, error: FileError) -> Distribution:
    parsed = bool(project.pyproject) or error.path != project.pyproject.path
    try:
        metadata = read_metadata(project.pyproject)
    except FileError:
        name = declared_name(project.pyproject)
        metadata = Metadata(name or project.stand_in_name, requires_known=False, name_known=bool(name))
    return Distribution(
        path=project.folder,
        backend=project.pyproject.peek(str, "build-system", "build-backend") or ("setuptools" if parsed else "unknown"),
        project_file=next(filter(project.tree.is_file, map(project.path, PROJECT_FILES)), error.path),
        metadata=metadata,
        files={},
        installs={},
        doubts=(doubt_of(error, project.folder),),
    )
