"""Wheels and sdists as distributions, alone or beside a repository's. A member's path is `<archive>/<member>`."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from nslint.backends import read_distribution
from nslint.backends.project import PROJECT_FILES, Project
from nslint.backends.refusals import doubt_of
from nslint.files.archives import archive_tree
from nslint.files.disk_tree import DiskTree
from nslint.files.mounted import MountedTree
from nslint.files.toml import read_toml
from nslint.files.tree import Tree, memory_tree
from nslint.installed.metadata import parse_metadata
from nslint.installed.wheels import read_wheel
from nslint.model.distribution import Distribution
from nslint.model.environments import Environment
from nslint.model.errors import FileError, NslintError
from nslint.model.installs import (
    FrontFinder,
    Install,
    LinkTree,
    MappingFinder,
    NamespaceLine,
    PathLine,
    PthFile,
    PthLine,
    RedirectFinder,
    Step,
)
from nslint.model.names import ARCHIVE_SUFFIXES, normalise
from nslint.model.paths import ROOT, join
from nslint.model.settings import PythonVersion, Settings
from nslint.repository import Repository


def read_archives(paths: Sequence[Path], settings: Settings) -> Repository:
    empty = Repository(memory_tree({}), (), settings.target_python, is_python_given=settings.is_python_given)
    return with_archives(empty, paths)


def with_archives(repository: Repository, paths: Sequence[Path]) -> Repository:
    disk = DiskTree(os.getcwd())
    mounts: dict[str, Tree] = {}
    added = []
    for path in sorted({disk.path(str(given)) for given in paths}):
        if not path.lower().endswith(ARCHIVE_SUFFIXES):
            raise NslintError(f"{path}: this is neither a wheel nor an sdist ({', '.join(ARCHIVE_SUFFIXES)})")
        tree = mounts[path] = archive_tree(disk.location(path), path)
        read = read_wheel if path.lower().endswith(".whl") else _read_sdist
        try:
            added.append(_moved(read(tree, repository.python), path))
        except FileError as error:
            if error.path == ROOT:
                raise NslintError(f"{path}: {error.reason}") from None
            raise FileError(join(path, error.path), error.reason, error.line, error.hint) from None
    return repository._replace(
        tree=MountedTree(repository.tree, mounts),
        distributions=tuple(sorted((*repository.distributions, *added), key=lambda distribution: distribution.path)),
        only_environment=_environment_with(repository, added),
    )


def _environment_with(repository: Repository, archives: Sequence[Distribution]) -> Environment | None:
    """Add archives to the one environment that is checked. Each replaces its namesake, as with an installer."""
    environment = repository.only_environment
    if environment is None:
        return None
    names = {normalise(archive.name) for archive in archives}
    replaced = {member.path for member in repository.distributions if normalise(member.name) in names}
    plan = [step for step in environment.plan if step.distribution not in replaced]
    plan += (Step("wheel", archive.path) for archive in archives)
    return environment._replace(plan=tuple(plan))


def _read_sdist(tree: Tree, python: PythonVersion) -> Distribution:
    files, folders = tree.listdir(ROOT)
    folder = min(folders) if len(folders) == 1 and not files else ROOT
    if tree.listdir(folder).files.isdisjoint(PROJECT_FILES):
        raise FileError(ROOT, "this is not an sdist: it holds neither pyproject.toml nor setup.py")
    info = join(folder, "PKG-INFO")
    built = parse_metadata(tree.read(info), info) if tree.is_file(info) else None
    try:
        found = read_distribution(Project(tree, folder, read_toml(tree, join(folder, "pyproject.toml")), python))
    except FileError as error:
        if built is None:
            raise
        doubt = doubt_of(error, folder)._replace(hint=error.hint)
        return Distribution(ROOT, "unknown", error.path, built, {}, {}, doubts=(doubt,))
    if built is None:
        return found
    # PKG-INFO has what the build worked out for dynamic fields.
    metadata = found.metadata._replace(version=built.version, requires_python=built.requires_python)
    if built.requires and not metadata.requires_known:
        metadata = metadata._replace(requires=built.requires, requires_known=True)
    return replace(found, metadata=metadata)


def _moved(distribution: Distribution, archive: str) -> Distribution:
    """Return a distribution that was read inside an archive, with the archive's path before each of its paths."""
    move = partial(join, archive)
    metadata, selection = distribution.metadata, distribution.selection
    entry_points = tuple(point._replace(path=move(point.path)) for point in metadata.entry_points)
    return replace(
        distribution,
        path=archive,
        project_file=move(distribution.project_file),
        metadata=metadata._replace(entry_points=entry_points),
        files=_moved_values(distribution.files, archive),
        installs={mode: _moved_install(install, archive) for mode, install in distribution.installs.items()},
        source_roots=tuple(map(move, distribution.source_roots)),
        selection=selection._replace(excluded=frozenset(map(move, selection.excluded))),
        doubts=tuple(doubt._replace(path=move(doubt.path)) for doubt in distribution.doubts),
        refusal=distribution.refusal and distribution.refusal._replace(path=move(distribution.refusal.path)),
        script_inputs=tuple(needed._replace(file=move(needed.file)) for needed in distribution.script_inputs),
    )


def _moved_install(install: Install, archive: str) -> Install:
    pth_files = []
    for name, lines in install.pth_files:
        pth_files.append(PthFile(name, tuple(_moved_line(line, archive) for line in lines)))
    return Install(_moved_values(install.files, archive), tuple(pth_files))


def _moved_line(line: PthLine, archive: str) -> PthLine:
    move = partial(join, archive)
    if isinstance(line, (PathLine, NamespaceLine)) and line.folder is not None:
        return line._replace(folder=move(line.folder))
    if isinstance(line, (LinkTree, FrontFinder)):
        return line._replace(files=_moved_values(line.files, archive))
    if isinstance(line, MappingFinder):
        line = line._replace(namespaces={name: tuple(map(move, folders)) for name, folders in line.namespaces.items()})
    if isinstance(line, (MappingFinder, RedirectFinder)):
        return line._replace(mapping=_moved_values(line.mapping, archive))
    return line


def _moved_values(paths: Mapping[str, str], archive: str) -> dict[str, str]:
    return {key: join(archive, path) for key, path in paths.items()}
