"""A Polylith workspace, where developers import every brick from its source folder, through the root project.

The projects' wheels copy single bricks and nothing above them. So only the root project shows that the bricks'
folders, side by side on `sys.path`, all fill one namespace.
"""

from __future__ import annotations

from dataclasses import replace

from nslint.backends.project import Project
from nslint.discovery.projects import declared_name
from nslint.files.toml import Table, read_toml
from nslint.files.tree import Tree
from nslint.model.distribution import Distribution, Metadata
from nslint.model.installs import Install, PathLine
from nslint.model.paths import join, prefix, relative

_BRICK_FOLDERS = ("bases", "components")


def brick_namespace(tree: Tree, folder: str, pyproject: Table) -> str | None:
    """The namespace of the workspace whose root this folder is; None for any other folder."""
    if tree.listdir(folder).folders.isdisjoint(_BRICK_FOLDERS):
        return None
    settings = (read_toml(tree, prefix(folder) + "workspace.toml"), pyproject)
    return next(filter(None, (table.peek(str, "tool", "polylith", "namespace") for table in settings)), None)


def with_bricks(read: Distribution | None, project: Project, namespace: str) -> Distribution | None:
    """The root project with every brick among its files. `read` is what its backend makes of it, if anything."""
    roots = _brick_roots(project, namespace)
    if not roots:
        return read
    editable = read.installs.get("editable") if read else None
    exposed = [line.folder for line in editable.lines if isinstance(line, PathLine)] if editable else []
    if read is None or set(exposed).isdisjoint(roots):
        return _on_python_path(read, project, namespace, roots)
    if any(path.startswith(f"{namespace}/") for path in read.files):
        return read  # it lists its bricks as packages, as Poetry does
    roots = [root for root in roots if root in exposed]
    return replace(
        read,
        files={**_files(project.tree, namespace, roots), **read.files},
        installs={mode: install for mode, install in read.installs.items() if mode != "wheel"},
        source_roots=tuple(dict.fromkeys((*roots, *read.source_roots))),
    )


def _on_python_path(read: Distribution | None, project: Project, namespace: str, roots: list[str]) -> Distribution:
    """Return the root project as source roots alone, which a plugin, pytest or the editor puts on `sys.path`."""
    return Distribution(
        path=project.folder,
        backend="polylith",
        project_file=project.pyproject.path,
        metadata=read.metadata if read else Metadata(declared_name(project.pyproject) or namespace),
        files=_files(project.tree, namespace, roots),
        installs={"path": Install(python_path=tuple(roots))},
        source_roots=tuple(roots),
    )


def _brick_roots(project: Project, namespace: str) -> list[str]:
    """Find the bricks' source roots: `components` in the `loose` theme, and `components/BRICK/src` in `tdd`."""
    tree, roots = project.tree, []
    for folder in map(project.path, _BRICK_FOLDERS):
        roots += [folder, *(f"{folder}/{brick}/src" for brick in sorted(tree.listdir(folder).folders))]
    return [root for root in roots if tree.is_dir(join(root, namespace))]


def _files(tree: Tree, namespace: str, roots: list[str]) -> dict[str, str]:
    """Map import path to source file, for all bricks. A file in the namespace's own folder belongs to none."""
    files: dict[str, str] = {}
    for root in reversed(roots):
        for brick in sorted(tree.listdir(join(root, namespace)).folders):
            files |= {relative(path, root): path for path in tree.walk(join(root, namespace, brick))}
    return files
