"""A folder with project files in it: what a backend's reader is given."""

from __future__ import annotations

from typing import NamedTuple

from nslint.files.toml import Table
from nslint.files.tree import Tree
from nslint.model.paths import join
from nslint.model.settings import PythonVersion


class Project(NamedTuple):
    tree: Tree
    folder: str
    pyproject: Table  # empty where there is no pyproject.toml
    python: PythonVersion

    def path(self, *parts: str) -> str:
        """The tree path of something that the project names relative to its own folder."""
        return join(self.folder, *parts)
