"""The modules that an editable install should provide. Its RECORD lists none of them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from nslint.audit.installed import Installed
from nslint.backends import read_distribution
from nslint.backends.project import PROJECT_FILES, Project
from nslint.files.git import top_of_checkout
from nslint.files.lazy import DiskTree
from nslint.files.toml import read_toml
from nslint.model.errors import FileError
from nslint.model.installs import FrontFinder, Line, MappingFinder, PathLine, RedirectFinder
from nslint.model.names import module_name, module_stem, normalise, top_name, underscored
from nslint.model.paths import basename, join, parent, prefix, relative
from nslint.model.settings import PythonVersion

# Where an install serves from: (path in the wheel, path in the tree) of a folder or a file.
Served = tuple[str, str]


def served_places(tree: DiskTree, lines: Sequence[Line]) -> Iterator[Served]:
    for line in lines:
        if isinstance(line, PathLine):
            yield ".", line.folder
        elif isinstance(line, MappingFinder):
            for name, place in line.mapping.items():
                beside = sorted(
                    file for file in tree.listdir(parent(place)).files if module_stem(file) == basename(place)
                )
                suffix = beside[0].removeprefix(basename(place)) if beside and not tree.is_dir(place) else ""
                yield name.replace(".", "/") + suffix, place + suffix
        elif isinstance(line, RedirectFinder):
            for name, file in line.mapping.items():
                is_package = module_stem(basename(file)) == "__init__"
                yield (name, parent(file)) if is_package else (f"{name}.{basename(file).partition('.')[2]}", file)
        elif isinstance(line, FrontFinder):
            yield from line.files.items()


def editable_files(
    tree: DiskTree, installed: Installed, project: str, served: Sequence[Served], python: PythonVersion
) -> dict[str, str]:
    """What the project's wheel would ship, or where that cannot be predicted, what the install exposes."""
    predicted = _predict(tree, project, installed.metadata.name, python)
    if not predicted:
        return dict(_exposed(tree, installed, project, served))
    places: dict[str, list[str]] = {}
    for target, place in served:
        places.setdefault(target, []).append(place)
    return {target: _as_served(tree, target, source, places) for target, source in predicted.items()}


def _predict(tree: DiskTree, project: str, name: str, python: PythonVersion) -> dict[str, str]:
    # The readers want a tree that the project does not leave, with the ignore files above it.
    location = Path(os.path.abspath(tree.location(project)))
    root = str(top_of_checkout(location) or location.anchor)
    checkout = DiskTree(root)
    folder = checkout.path(str(location))
    try:
        if checkout.listdir(folder).files.isdisjoint(PROJECT_FILES):
            return {}
        pyproject = read_toml(checkout, join(folder, "pyproject.toml"))
        distribution = read_distribution(Project(checkout, folder, pyproject, python))
    except FileError:
        return {}
    if normalise(distribution.name) != normalise(name) or distribution.doubts:
        return {}
    return {
        target: tree.path(root, source)
        for target, source in distribution.files.items()
        if module_stem(basename(target)) and checkout.is_file(source)
    }


def _as_served(tree: DiskTree, target: str, source: str, places: Mapping[str, list[str]]) -> str:
    """The name by which the install reaches a source file, which a link on the way makes differ from the project's."""
    above = target
    while True:
        for place in places.get(above, ()):
            path = join(place, relative(target, above))
            if path == source or (tree.is_file(path) and os.path.samefile(tree.location(path), tree.location(source))):
                return path
        if above == ".":
            return source
        above = parent(above)


def _exposed(tree: DiskTree, installed: Installed, project: str, served: Sequence[Served]) -> Iterator[Served]:
    metadata = installed.metadata
    stated = {*installed.top_level, *map(top_name, metadata.import_names or ())}
    for target, place in served:
        # A line for the project's own folder also exposes its tests and scripts. Its name then tells what it ships.
        names = stated or (
            {underscored(metadata.name), normalise(metadata.name).partition("-")[0]} if place == project else None
        )
        starts = [place]
        if target == "." and names is not None:
            files, folders = tree.listdir(place)
            wanted = [*(folders & names), *(file for file in files if module_stem(file) in names)]
            starts = [prefix(place) + name for name in sorted(wanted)]
        for start in starts:
            for source in tree.walk(start) if tree.is_dir(start) else filter(tree.is_file, [start]):
                if module_name(path := join(prefix(target) + relative(source, place))):
                    yield path, source
