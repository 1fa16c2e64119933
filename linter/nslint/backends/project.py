"""A folder with project files in it: what a backend's reader is given."""

from typing import NamedTuple

from nslint.files.toml import Table
from nslint.files.tree import Tree
from nslint.model.names import required_name
from nslint.model.paths import ROOT, basename, join
from nslint.model.settings import PythonVersion
from nslint.model.viewpoint import Viewpoint

SETUP_FILES = ("setup.py", "setup.cfg")
PROJECT_FILES = ("pyproject.toml", *SETUP_FILES)


class Project(NamedTuple):
    tree: Tree
    folder: str
    pyproject: Table  # empty where there is no pyproject.toml
    python: PythonVersion

    def written(self, path: str) -> str:
        """Return a tree path as the project's own settings would name it. This is the reverse of `path`."""
        return Viewpoint(self.folder).path(path)

    def path(self, *parts: str) -> str:
        """The tree path of something that the project names relative to its own folder."""
        return join(self.folder, *parts)

    @property
    def stand_in_name(self) -> str:
        """What it is called where its real name cannot be read."""
        return "the root project" if self.folder == ROOT else basename(self.folder)

    @property
    def backend(self) -> str:
        """The module that builds the project."""
        if stated := self.pyproject.table("build-system").string("build-backend"):
            return stated.partition(":")[0].strip()
        # Installers fall back on setuptools. Where that would find no project, only Poetry itself can install it.
        is_poetry = self.pyproject.peek(str, "tool", "poetry", "name") and "project" not in self.pyproject
        if is_poetry and not self.tree.is_file(self.path("setup.py")):
            return "poetry.core.masonry.api"
        return "setuptools.build_meta"

    def build_requirement(self, name: str) -> str | None:
        """The entry of `build-system.requires` for a normalised name."""
        requirements = self.pyproject.table("build-system").strings("requires") or ()
        return next((requirement for requirement in requirements if required_name(requirement) == name), None)
