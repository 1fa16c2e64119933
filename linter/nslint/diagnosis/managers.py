"""Which of uv, Poetry and PDM installs a project, and how each is asked to."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from nslint.diagnosis.members import Member, Members
from nslint.installed.shell import Shell
from nslint.model.errors import FileError
from nslint.model.names import normalise
from nslint.model.paths import ancestors, join

Tool = Literal["uv", "poetry", "pdm"]
_TOOLS: tuple[Tool, ...] = ("uv", "poetry", "pdm")


class Spelling(NamedTuple):
    """A tool's command line."""

    install: tuple[str, ...]
    project: str
    extra: str
    group: str


SPELLINGS: dict[Tool, Spelling] = {
    "uv": Spelling(("uv", "sync", "--inexact"), "--project", "--extra", "--group"),
    "poetry": Spelling(("poetry", "install"), "-C", "--extras", "--with"),
    "pdm": Spelling(("pdm", "install"), "-p", "-G", "-G"),
}


class Manager(NamedTuple):
    tool: Tool
    folder: str  # of the project that it is run in, as the shell names it


def managers_of(shell: Shell, members: Members, member: Member) -> Iterator[Manager]:
    """Each project at or above a member that installs it, the nearest first."""
    if members.checkout is None or member.distribution not in members.checkout.repository.distributions:
        return
    own = member.distribution.path
    is_in_workspace = any(own in folders for folders in members.checkout.repository.workspaces)
    for folder in (own, *ancestors(own)):
        place = members.path(member, folder)
        if is_in_workspace and members.pyproject(folder).peek(dict, "tool", "uv", "workspace") is not None:
            yield Manager("uv", place)
        elif folder == own:
            yield from managers_in(shell, place)
        else:
            others = (each for each in managers_in(shell, place) if each.tool != "uv")
            yield from (each for each in others if is_locked(shell, each, member.name))


def managers_in(shell: Shell, folder: str) -> Iterator[Manager]:
    """Those that have left their lock file in a folder."""
    return (Manager(tool, folder) for tool in _TOOLS if shell.tree.is_file(join(folder, f"{tool}.lock")))


def is_locked(shell: Shell, manager: Manager, name: str) -> bool:
    """Whether the tool's lock file has this distribution."""
    try:
        lock = shell.tree.read(join(manager.folder, f"{manager.tool}.lock"))
    except FileError:
        return False
    return f'\nname = "{normalise(name)}"'.encode() in lock
