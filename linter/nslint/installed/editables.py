"""The modules that an editable install should provide. Its RECORD lists none of them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from nslint.backends import read_distribution
from nslint.backends.project import PROJECT_FILES, Project
from nslint.files.disk_tree import DiskTree
from nslint.files.git import top_of_checkout
from nslint.files.toml import read_toml
from nslint.installed.distributions import InstalledDistribution
from nslint.installed.startup import StartupFile
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.installs import FrontFinder, MappingFinder, PathLine, PthLine, RedirectFinder
from nslint.model.names import module_name, module_stem, normalise, top_name, underscored
from nslint.model.paths import ancestors, basename, join, parent, prefix, relative
from nslint.model.settings import PythonVersion
from nslint.model.support import is_support


class Served(NamedTuple):
    """A folder or a file that an install serves from."""

    target: str  # its path in the wheel
    place: str  # its path in the tree


def served_places(tree: DiskTree, lines: Sequence[PthLine]) -> Iterator[Served]:
    """Yield the folders and files from which the start-up lines of an editable install serve modules."""
    for line in lines:
        if isinstance(line, PathLine):
            yield Served(".", line.folder)
        elif isinstance(line, MappingFinder):
            for name, place in line.mapping.items():
                suffix = _module_suffix(tree, place)
                yield Served(name.replace(".", "/") + suffix, place + suffix)
        elif isinstance(line, RedirectFinder):
            for name, file in line.mapping.items():
                stem, _, suffix = basename(file).partition(".")
                yield Served(name, parent(file)) if stem == "__init__" else Served(f"{name}.{suffix}", file)
        elif isinstance(line, FrontFinder):
            for target, place in line.files.items():
                yield Served(target, place)


def _module_suffix(tree: DiskTree, place: str) -> str:
    """Return the file ending that setuptools' finder leaves off a module's path. A folder has none."""
    stem = basename(place)
    files = [file for file in tree.listdir(parent(place)).files if module_stem(file) == stem]
    return min(files).removeprefix(stem) if files and not tree.is_dir(place) else ""


def gone_places(tree: DiskTree, installed: InstalledDistribution, startup: Iterable[StartupFile]) -> list[str]:
    """What an editable install points at that is no longer there."""
    if installed.project is None:
        return []
    for folder in filter(None, (installed.project, installed.linked)):
        if not tree.is_dir(folder):
            return [folder]
    gone: list[str] = []
    for file in startup:
        # A finder may also list what only a build makes.
        served = served_places(tree, [line for line in file.lines if not isinstance(line, FrontFinder)])
        gone += [*file.missing, *(entry.place for entry in served if not os.path.exists(tree.location(entry.place)))]
    return gone


def editable_files(
    tree: DiskTree, installed: InstalledDistribution, project: str, served: Sequence[Served], python: PythonVersion
) -> dict[str, str]:
    """What the project's wheel would ship, or where that cannot be predicted, what the install exposes."""
    predicted = _predict(tree, project, installed.metadata.name, python)
    if not predicted:
        return dict(_exposed(tree, installed, project, served))
    places: dict[str, list[str]] = {}
    for target, place in served:
        places.setdefault(target, []).append(place)
    return {target: _as_served(tree, target, source, places) for target, source in predicted.items()}


class LocalProject(NamedTuple):
    distribution: Distribution
    root: str  # the absolute folder that its paths start from


def read_project(tree: DiskTree, project: str, name: str, python: PythonVersion) -> LocalProject | None:
    """The project that a distribution was installed from, if it is still there and its wheel can be predicted."""
    # The readers want a tree that the project does not leave, with the ignore files above it.
    location = Path(os.path.abspath(tree.location(project)))
    root = str(top_of_checkout(location) or location.anchor)
    checkout = DiskTree(root)
    folder = checkout.path(str(location))
    try:
        if checkout.listdir(folder).files.isdisjoint(PROJECT_FILES):
            return None
        pyproject = read_toml(checkout, join(folder, "pyproject.toml"))
        distribution = read_distribution(Project(checkout, folder, pyproject, python))
    except FileError:
        return None
    is_known = normalise(distribution.name) == normalise(name) and not distribution.doubts
    return LocalProject(distribution, root) if is_known else None


def _predict(tree: DiskTree, project: str, name: str, python: PythonVersion) -> dict[str, str]:
    found = read_project(tree, project, name, python)
    if found is None:
        return {}
    sources = {target: tree.path(found.root, source) for target, source in found.distribution.files.items()}
    return {target: source for target, source in sources.items() if _is_module(target) and tree.is_file(source)}


def _as_served(tree: DiskTree, target: str, source: str, places: Mapping[str, list[str]]) -> str:
    """Return the path by which the install reaches a source file. A link on the way can make it another."""
    for above in (target, *ancestors(target)):
        for place in places.get(above, ()):
            path = join(place, relative(target, above))
            if path == source or (tree.is_file(path) and os.path.samefile(tree.location(path), tree.location(source))):
                return path
    return source


def _exposed(
    tree: DiskTree, installed: InstalledDistribution, project: str, served: Sequence[Served]
) -> Iterator[tuple[str, str]]:
    """Yield (path in the wheel, source file) for each module that an editable install exposes."""
    stated = {*installed.top_level, *map(top_name, installed.metadata.import_names or ())}
    for target, place in served:
        starts = [place]
        if target == "." and (stated or place == project):
            starts = _named(tree, place, stated) if stated else _probably_shipped(tree, installed, place)
        for start in starts:
            for source in tree.walk(start) if tree.is_dir(start) else filter(tree.is_file, [start]):
                if module_name(path := join(prefix(target) + relative(source, place))):
                    yield path, source


def _named(tree: DiskTree, folder: str, names: set[str]) -> list[str]:
    files, folders = tree.listdir(folder)
    wanted = [*(folders & names), *(file for file in files if module_stem(file) in names)]
    return [prefix(folder) + name for name in sorted(wanted)]


def _probably_shipped(tree: DiskTree, installed: InstalledDistribution, project: str) -> list[str]:
    """Guess from a project's name what it ships, where its whole folder is exposed with tests and scripts."""
    name = installed.metadata.name
    if named := _named(tree, project, {underscored(name), normalise(name).partition("-")[0]}):
        return named
    files, folders = tree.listdir(project)
    names = {stem for stem in (*folders, *map(module_stem, files)) if stem and stem.isidentifier()}
    places = _named(tree, project, {stem for stem in names if not is_support(stem) and stem != "__pycache__"})
    packages = [place for place in places if any(map(_is_module, tree.walk(place) or [place]))]
    if len(packages) > 1:
        reason = f"which of its modules {name} provides cannot be told, so they were not checked"
        raise FileError(project, reason, hint="list them under import-names in its pyproject.toml, and reinstall it")
    return packages


def _is_module(path: str) -> bool:
    return module_stem(basename(path)) is not None
