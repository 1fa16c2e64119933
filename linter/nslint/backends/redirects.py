"""The `editables` library, through which hatchling and pdm-backend write their editable installs."""

from __future__ import annotations

from collections.abc import Mapping

from nslint.files.tree import Tree
from nslint.model.installs import RedirectFinder
from nslint.model.names import underscored
from nslint.model.paths import join


def pth_name(project_name: str) -> str:
    return f"_editable_impl_{underscored(project_name)}.pth"


def redirect_finder(tree: Tree, targets: Mapping[str, str]) -> RedirectFinder | None:
    """Return the finder for these top-level names and their folders or files.

    Return None where the library refuses one, as it does a folder without `__init__.py`.
    """
    files = {name: join(path, "__init__.py") if tree.is_dir(path) else path for name, path in targets.items()}
    is_accepted = all("." not in name and tree.is_file(file) for name, file in files.items())
    return RedirectFinder(files) if is_accepted else None
