"""Find the root of the repository around a folder, from the disk alone: nothing is listed, and git is not started."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from nslint.files.disk import read_file
from nslint.model.errors import FileError

_CHECKOUT_MARKS = (".git", ".hg", ".jj", ".sl")
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")


class Enclosing(NamedTuple):
    root: Path  # absolute, with links resolved
    reason: str  # completes "it is the root, because"
    is_marked: bool = True  # false where nothing says that the repository ends there


def enclosing_repository(folder: Path) -> Enclosing:
    """The nearest folder at or above `folder` that configures nslint or is the top of a checkout.

    Outside a checkout, the nearest workspace root serves, then the nearest project, and last `folder` itself.
    """
    start = Path(os.path.realpath(folder))
    places = _start_and_parents(start)
    for place in places:
        if _is_top_of_checkout(place):
            return Enclosing(place, "it is the top of the checkout")
        if has_configuration(place):
            return Enclosing(place, "it has a configuration for nslint")
    for place in places:
        if _is_workspace_root(place):
            return Enclosing(place, "it is the root of a workspace")
    project = nearest_project(start)
    if project != start and not holds_a_project(start):
        return Enclosing(project, "it is the nearest project", is_marked=False)
    return Enclosing(start, "no configuration, checkout or workspace lies above it", is_marked=False)


def has_configuration(folder: Path) -> bool:
    return os.path.lexists(folder / "nslint.toml") or "nslint" in _tool_tables(folder, "nslint")


def nearest_project(folder: Path) -> Path:
    """The project that an absolute folder lies in, without passing a root on the way; else the folder itself."""
    for place in _start_and_parents(folder):
        if any(os.path.isfile(place / name) for name in (*_PROJECT_FILES, "nslint.toml")):
            return place
        if _is_top_of_checkout(place):
            break
    return folder


def holds_a_project(folder: Path) -> bool:
    """Whether there is a project file in this folder or anywhere below it."""
    return any(name in files for _, _, files in os.walk(folder) for name in _PROJECT_FILES)


def _start_and_parents(start: Path) -> list[Path]:
    """Return a folder and its parents, short of the home folder, which people put under git for dotfiles."""
    home = Path(os.path.realpath(os.path.expanduser("~")))
    parents = list(start.parents)
    return [start, *(parents[: parents.index(home)] if home in parents else parents)]


def _is_top_of_checkout(folder: Path) -> bool:
    return any(os.path.lexists(folder / mark) for mark in _CHECKOUT_MARKS)


def _is_workspace_root(folder: Path) -> bool:
    tools = _tool_tables(folder, "workspace")
    tables = (tools.get("uv"), tools.get("pdm"))
    has_workspace = any(isinstance(table, dict) and "workspace" in table for table in tables)
    return has_workspace or any(os.path.isfile(folder / name) for name in ("pants.toml", "workspace.toml"))


def _tool_tables(folder: Path, word: str) -> dict[str, object]:
    """The `[tool]` table of a folder's pyproject.toml. The file is parsed only if `word` occurs in it."""
    try:
        data = read_file(folder / "pyproject.toml", "pyproject.toml")
    except FileError:
        return {}
    if word.encode() not in data:
        return {}
    from nslint.files.toml import parse_toml  # slow to import, and git has not been started yet
    from nslint.files.tree import decoded

    try:
        return dict(parse_toml(decoded(data, "pyproject.toml"), "pyproject.toml").peek(dict, "tool") or {})
    except FileError:
        # Settings of ours in a broken file must not be passed over: reading the configuration reports the error.
        return {"nslint": {}} if b"tool.nslint" in data else {}
