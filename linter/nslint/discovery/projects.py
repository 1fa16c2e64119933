"""Which folders hold project files, and whether those describe something to install."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from nslint.backends import backend_name
from nslint.backends.project import PROJECT_FILES, SETUP_FILES, Project
from nslint.files.toml import Table
from nslint.files.tree import Tree
from nslint.model.paths import ROOT, ancestors, basename, parent, relative
from nslint.model.settings import Settings
from nslint.model.support import is_among_support

# Where maturin and meson-python take the name from when pyproject.toml gives none.
_NATIVE_MANIFESTS = ("Cargo.toml", "meson.build")
_WHEEL_SWITCHES = (("uv", "package"), ("pdm", "distribution"), ("poetry", "package-mode"))


def project_folders(tree: Tree, settings: Settings) -> list[str]:
    candidates = [path for paths in (tree.walk(ROOT), tree.unlisted) for path in paths if path.endswith(PROJECT_FILES)]
    folders = {parent(path) for path in candidates if basename(path) in PROJECT_FILES}
    return sorted(folders.union(filter(tree.is_dir, settings.stated)))


def describes_package(project: Project) -> bool:
    """Whether a folder has something to install: not tool settings, a bare workspace root or a mere script."""
    pyproject = project.pyproject
    tool = pyproject.table("tool")
    for name, key in _WHEEL_SWITCHES:
        is_off = not tool.table(name).boolean(key, default=True)
        if is_off and not (name == "poetry" and _has_other_backend_than_poetry(project)):
            return False
    if "name" in pyproject.table("project") or "name" in tool.table("poetry") or "metadata" in tool.table("flit"):
        return not is_workspace_root(pyproject) or asks_to_be_built(project.tree, project.folder, pyproject)
    files = project.tree.listdir(project.folder).files
    if "build-system" in pyproject and ("project" in pyproject or not files.isdisjoint(_NATIVE_MANIFESTS)):
        return True
    if files.isdisjoint(SETUP_FILES):
        return False
    from nslint.backends.setuptools import is_project  # readers load only where a repository needs them

    return is_project(project)


def _has_other_backend_than_poetry(project: Project) -> bool:
    """Whether another backend builds the project, so that Poetry only locks and installs its dependencies."""
    if "build-backend" in project.pyproject.table("build-system"):
        return backend_name(project) != "poetry"
    if project.tree.listdir(project.folder).files.isdisjoint(SETUP_FILES):
        return False
    from nslint.backends.setuptools import has_setup_files  # readers load only where a repository needs them

    return has_setup_files(project)


def without_wheel(tree: Tree, pyprojects: Mapping[str, Table], distributions: Collection[str]) -> dict[str, str]:
    """Return the projects that have code of their own and turn their wheel off, each with a clause that says so."""
    folders = {*pyprojects, *distributions}

    def is_own_module(path: str, folder: str) -> bool:
        if not path.endswith(".py") or is_among_support(relative(path, folder)):
            return False
        return next(above for above in ancestors(path) if above in folders) == folder

    return {
        folder: f"it builds no wheel, as tool.{name}.{key} is false"
        for folder, pyproject in pyprojects.items()
        for name, key in _WHEEL_SWITCHES
        if pyproject.peek(bool, "tool", name, key) is False
        and folder not in distributions
        and any(is_own_module(path, folder) for path in tree.walk(folder))
    }


def is_workspace_root(pyproject: Table) -> bool:
    return any("workspace" in pyproject.table("tool", name) for name in ("uv", "pdm"))


def asks_to_be_built(tree: Tree, folder: str, pyproject: Table) -> bool:
    """Whether more than a bare `[project]` table asks for a build. Applications have that table too."""
    return bool(
        "build-system" in pyproject
        or pyproject.peek(dict, "tool", "setuptools")
        or pyproject.peek(dict, "tool", "poetry")
        or pyproject.peek(bool, "tool", "uv", "package")
        or not tree.listdir(folder).files.isdisjoint(SETUP_FILES)
    )


def declared_name(pyproject: Table) -> str | None:
    return pyproject.peek(str, "project", "name") or pyproject.peek(str, "tool", "poetry", "name")
