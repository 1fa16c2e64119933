"""The workspaces of uv and PDM: their members, and which of those are kept apart."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from itertools import combinations, product
from typing import NamedTuple

from nslint.discovery.projects import declared_name
from nslint.files.toml import Table
from nslint.model.distribution import Doubt
from nslint.model.errors import FileError
from nslint.model.names import normalise, required_name
from nslint.model.paths import ROOT, join, matches_glob


class Workspace(NamedTuple):
    tool: str
    root: str
    members: Mapping[str, str]  # normalised name -> folder; the root too, if it is a project


def find_workspaces(pyprojects: Mapping[str, Table]) -> tuple[list[Workspace], list[Doubt]]:
    workspaces, doubts = [], []
    for (folder, pyproject), tool in product(pyprojects.items(), ("uv", "pdm")):
        if pyproject.peek(object, "tool", tool, "workspace") is not None:
            try:
                workspaces.append(Workspace(tool, folder, _members(folder, tool, pyprojects)))
            except FileError as error:
                doubts.append(Doubt(error.path, error.line, error.reason, "correct the workspace's table"))
    return workspaces, doubts


def _members(root: str, tool: str, pyprojects: Mapping[str, Table]) -> dict[str, str]:
    table = pyprojects[root].table("tool", tool, "workspace")
    wanted, unwanted = ([join(root, glob) for glob in table.strings(key) or ()] for key in ("members", "exclude"))
    literal = frozenset(wanted)
    globs = [glob.split("/") for glob in wanted if glob not in pyprojects]
    # uv expands `members` folder by folder, but matches `exclude` as text, where `*` crosses a `/`.
    folders = [
        folder
        for folder in pyprojects
        if (folder in literal or (folder != ROOT and any(matches_glob(glob, folder.split("/")) for glob in globs)))
        and not any(fnmatchcase(folder, glob) for glob in unwanted)
    ]
    return {normalise(name): folder for folder in (*folders, root) if (name := declared_name(pyprojects[folder]))}


def conflicting_members(workspace: Workspace, pyprojects: Mapping[str, Table]) -> Iterator[frozenset[str]]:
    """Pairs of members that `tool.uv.conflicts` keeps apart: as packages, or through extras and groups naming them."""
    for folder in dict.fromkeys((workspace.root, *workspace.members.values())):
        for items in conflict_sets(pyprojects[folder]):
            sides = [_brought_by(item, folder, workspace, pyprojects) for item in items]
            for one, other in combinations(sides, 2):
                yield from map(frozenset, product(sorted(one - other), sorted(other - one)))


def conflict_sets(pyproject: Table) -> list[list[Table]]:
    """Lists of items, each with a `package`, an `extra` or a `group`, of which uv installs at most one."""
    return [
        [Table(item, pyproject.path) for item in items if isinstance(item, dict)]
        for items in pyproject.peek(list, "tool", "uv", "conflicts") or ()
        if isinstance(items, list)
    ]


def _brought_by(item: Table, declaring: str, workspace: Workspace, pyprojects: Mapping[str, Table]) -> set[str]:
    package, extra, group = (item.peek(str, key) for key in ("package", "extra", "group"))
    folder = workspace.members.get(normalise(package)) if package else declaring
    if folder is None or not (extra or group):
        return {folder} if folder else set()
    keys = ("project", "optional-dependencies", extra) if extra else ("dependency-groups", group or "")
    names = {required_name(text) for text in pyprojects[folder].peek(list, *keys) or () if isinstance(text, str)}
    return {workspace.members[name] for name in names if name in workspace.members} - {folder}
