"""The workspaces of uv and PDM: their members, and which of those are kept apart."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from itertools import combinations, product
from typing import NamedTuple

from nslint.discovery.projects import declared_name
from nslint.files.toml import Table
from nslint.model.distribution import Doubt
from nslint.model.errors import FileError
from nslint.model.installs import Mode
from nslint.model.names import normalise, required_name
from nslint.model.paths import ROOT, join, matches_glob


class Workspace(NamedTuple):
    tool: str
    root: str
    members: Mapping[str, str]  # normalised name -> folder; the root too, if it is a project
    folders: tuple[str, ...]  # of the members, also of two that have one name


def find_workspaces(pyprojects: Mapping[str, Table]) -> tuple[list[Workspace], list[Doubt]]:
    workspaces, doubts = [], []
    for (folder, pyproject), tool in product(pyprojects.items(), ("uv", "pdm")):
        if pyproject.peek(object, "tool", tool, "workspace") is not None:
            try:
                workspaces.append(_read_workspace(folder, tool, pyprojects))
            except FileError as error:
                doubts.append(Doubt(error.path, error.line, error.reason, "correct the workspace's table"))
    return workspaces, doubts


def _read_workspace(root: str, tool: str, pyprojects: Mapping[str, Table]) -> Workspace:
    table = pyprojects[root].table("tool", tool, "workspace")
    wanted = {join(root, glob) for glob in table.strings("members") or ()}
    unwanted = [join(root, glob) for glob in table.strings("exclude") or ()]
    globs = [glob.split("/") for glob in wanted if glob not in pyprojects]

    def is_member(folder: str) -> bool:
        # uv expands `members` folder by folder, but matches `exclude` as text, where `*` crosses a `/`.
        is_listed = folder in wanted or (
            folder != ROOT and any(matches_glob(glob, folder.split("/")) for glob in globs)
        )
        if not is_listed or any(fnmatchcase(folder, glob) for glob in unwanted):
            return False
        return pyprojects[folder].peek(bool, "tool", tool, "managed") is not False

    folders = (*filter(is_member, pyprojects), root)
    names = {folder: normalise(name) for folder in folders if (name := declared_name(pyprojects[folder]))}
    return Workspace(tool, root, {name: folder for folder, name in names.items()}, tuple(names))


def member_modes(workspace: Workspace, pyprojects: Mapping[str, Table]) -> dict[str, Mode | None]:
    """How uv installs the root and each member, by folder. None for a virtual one, which it never builds.

    A member without `[build-system]` is built after all if another's sources name it. Of the sources that name a
    member, the last decides whether it is editable everywhere: uv reads the root, then the members by name.
    """
    folders = dict.fromkeys((workspace.root, *workspace.folders))
    in_order = (workspace.root, *(workspace.members[name] for name in sorted(workspace.members)))
    required = dict(pair for folder in in_order for pair in _member_sources(folder, workspace, pyprojects[folder]))
    as_wheels = {member for member, source in required.items() if source.get("editable") is False}
    modes: dict[str, Mode | None] = {}
    for folder in folders:
        stated = pyprojects[folder].peek(bool, "tool", "uv", "package")
        is_built = ("build-system" in pyprojects[folder] or folder in required) if stated is None else stated
        mode: Mode = "wheel" if folder in as_wheels else "editable"
        modes[folder] = mode if is_built else None
    return modes


def virtual_members(workspaces: Iterable[Workspace], pyprojects: Mapping[str, Table]) -> frozenset[str]:
    """The folders of the members that uv never builds or installs: only their dependencies count."""
    modes = [member_modes(workspace, pyprojects) for workspace in workspaces if workspace.tool == "uv"]
    return frozenset(folder for by_folder in modes for folder, mode in by_folder.items() if mode is None)


def _member_sources(folder: str, workspace: Workspace, pyproject: Table) -> Iterator[tuple[str, dict[str, object]]]:
    """The folder of each other member that a project's `tool.uv.sources` names, with that source."""
    for name, sources in (pyproject.peek(dict, "tool", "uv", "sources") or {}).items():
        member = workspace.members.get(normalise(name), folder)
        for source in sources if isinstance(sources, list) else [sources]:
            if member != folder and isinstance(source, dict) and source.get("workspace") is True:
                yield member, source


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
