"""`force-include`: files put into the wheel from anywhere, whatever is excluded."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from nslint.backends.hatchling.layout import Layout, tidy
from nslint.backends.hatchling.selection import walk
from nslint.backends.project import Project
from nslint.backends.settings import path_in_tree
from nslint.files.toml import Table
from nslint.model.paths import is_within, prefix, relative


class Forced(NamedTuple):
    source: str  # a tree path
    target: str


def read_forced(project: Project, table: Table) -> dict[str, Forced]:
    """From a table of source -> target, by the key as it is written."""
    forced = {}
    for source, target in {key: table.string(key) for key in table}.items():
        if not source or not target:
            raise table.error(source, "needs a source and a target, or hatchling does not build")
        forced[source] = Forced(path_in_tree(project, table, source, source), tidy(target))
    return forced


def reserved_paths(project: Project, layout: Layout, forced: Iterable[Forced]) -> set[str]:
    """The paths in the wheel that no walk may fill."""
    reserved = set()
    for source, target in forced:
        if source != project.folder and is_within(source, project.folder):
            reserved.add(layout.wheel_path(relative(source, project.folder)))
        elif project.tree.is_file(source):
            reserved.add(layout.wheel_path(target))
    return reserved


def forced_files(
    project: Project, layout: Layout, forced: Iterable[Forced], reserved: Collection[str]
) -> Iterator[tuple[str, str]]:
    """Each path in the wheel, with its source file."""
    for source, target in forced:
        if not project.tree.is_dir(source):
            yield layout.wheel_path(target), source
        for path in walk(project.tree, source):
            wheel_path = layout.wheel_path(f"{target}/{path[len(prefix(source)) :]}")
            if wheel_path not in reserved:
                yield tidy(wheel_path), path
