"""The files and folders that an option names."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from nslint.backends.project import Project
from nslint.backends.setuptools.places import OptionPlace
from nslint.backends.setuptools.script.values import UnknownValue
from nslint.model.errors import FileError
from nslint.model.paths import is_within, leaves_tree

DYNAMIC = UnknownValue(ast.Name("dynamic", lineno=1))  # metadata that the build works out


def locate(project: Project, folder: str, place: OptionPlace) -> str:
    """The tree path of a folder that is named at this place."""
    located = project.path(folder)
    if leaves_tree(located):
        reason = f"the folder {folder!r} is outside the repository, where nslint does not look"
        raise FileError(place.path, reason, place.line)
    return located


def read_referenced(project: Project, names: Iterable[str]) -> str | None:
    """The text of a `file` directive; None unless each file is in the project's folder and can be read."""
    paths = [project.path(name.strip()) for name in names]
    if any(leaves_tree(path) or not is_within(path, project.folder) for path in paths):
        return None
    try:
        return "\n".join(map(project.tree.text, paths))
    except FileError:
        return None
