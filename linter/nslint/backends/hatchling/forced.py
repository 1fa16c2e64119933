"""`force-include`: files put into the wheel from anywhere, whatever is excluded."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from nslint.backends.hatchling.hooks import Hooks
from nslint.backends.hatchling.layout import HatchlingLayout, tidy
from nslint.backends.hatchling.options import HatchlingOptions
from nslint.backends.hatchling.selection import walk
from nslint.backends.project import Project
from nslint.backends.refusals import refusal
from nslint.backends.settings import could_hold_modules, path_in_tree
from nslint.model.paths import is_within, prefix, relative


class Forced(NamedTuple):
    files: list[tuple[str, str]]  # a path in the wheel and its source file
    reserved: set[str]  # the paths in the wheel that no walk may fill


def read_forced(project: Project, options: HatchlingOptions, layout: HatchlingLayout, hooks: Hooks) -> Forced:
    tree = project.tree
    entries = dict(_entries(project, options, hooks))
    reserved = set()
    for source, target in entries.items():
        if source != project.folder and is_within(source, project.folder):
            reserved.add(layout.wheel_path(relative(source, project.folder)))
        elif tree.is_file(source):
            reserved.add(layout.wheel_path(target))
    files = []
    for source, target in entries.items():
        below = walk(project, source, hooks.written)
        if not below and not tree.is_dir(source):
            files.append((layout.wheel_path(target), source))
        for path in below:
            wheel_path = layout.wheel_path(f"{target}/{path[len(prefix(source)) :]}".lstrip("/"))
            if wheel_path not in reserved:
                files.append((tidy(wheel_path), path))
    return Forced(files, reserved)


def _entries(project: Project, options: HatchlingOptions, hooks: Hooks) -> Iterator[tuple[str, str]]:
    """Each source's tree path, with its target."""
    table = options.home("force-include").table("force-include")
    for source in table:
        target = table.string(source)
        if not source or not target:
            raise refusal(
                table,
                source,
                "needs a source and a target, or hatchling does not build",
                "give both, or remove the entry",
            )
        path = project.path(source)
        if project.tree.is_file(path) or project.tree.is_dir(path) or _holds_written(source, hooks):
            yield path, tidy(target)
        elif could_hold_modules(target) and not hooks.may_make_files:
            path_in_tree(project, table, source, source)
            complaint = "is missing, so hatchling does not build"
            raise refusal(table, source, complaint, "correct the path, or remove the entry", missing=path)


def _holds_written(folder: str, hooks: Hooks) -> bool:
    return any(is_within(path, tidy(folder)) for path in hooks.written)
