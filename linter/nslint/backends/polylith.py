"""Polylith's build plugins for hatchling and pdm-backend, which copy a workspace's bricks into the wheel."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase

from nslint.backends.file_walks import reached_by_walk
from nslint.backends.project import Project
from nslint.backends.refusals import refusal
from nslint.backends.settings import path_in_tree
from nslint.files.tree import Tree
from nslint.model.paths import ancestors, basename, join, prefix, relative

_NEVER_COPIED = ("*.pyc", "__pycache__", "node_modules")


def is_workspace(tree: Tree, folder: str) -> bool:
    """Whether a folder is a Polylith workspace. Its project gathers all bricks, and is never published."""
    return tree.is_file(join(folder, "workspace.toml"))


def read_bricks(project: Project) -> dict[str, str]:
    """Each brick's folder as it is written, with its path in the wheel. None at all if no folder exists."""
    table = project.pyproject.table("tool", "polylith", "bricks")
    bricks = {source: table.string(source) or "" for source in table}
    missing = [source for source in bricks if not project.tree.is_dir(path_in_tree(project, table, source, source))]
    if len(missing) == len(bricks):
        return {}
    if missing:
        raise refusal(
            table,
            missing[0],
            "names no folder, so the project does not build",
            "correct the path, or remove the entry",
            missing=project.path(missing[0]),
        )
    return bricks


def top_namespace(project: Project) -> str | None:
    return project.pyproject.table("tool", "polylith", "build").string("top-namespace")


def brick_files(
    project: Project, bricks: Mapping[str, str], top: str | None, excludes: Collection[str] = ()
) -> dict[str, str]:
    """Map path in the wheel to source file. An exclude is matched with a name, or with a path in the workspace."""
    workspace = next((above for above in ancestors(project.pyproject.path) if is_workspace(project.tree, above)), ".")
    patterns = (*_NEVER_COPIED, *excludes)

    def is_excluded(path: str) -> bool:
        names = basename(path), path.removeprefix(prefix(workspace))
        return any(fnmatchcase(name, pattern) for name in names for pattern in patterns)

    files: dict[str, str] = {}
    for source, target in bricks.items():
        folder = project.path(source)
        paths = reached_by_walk(project.tree.walk(folder), folder, is_excluded)
        files |= {join(top or "", target, relative(path, folder)): path for path in paths if not is_excluded(path)}
    return files
