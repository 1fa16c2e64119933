"""uv_build: named packages under one root, less the excluded files."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nslint.backends.assembly import assemble, editable_install, modules_among, path_lines
from nslint.backends.file_walks import glob, is_bytecode, reached_by_walk, walk_without_links
from nslint.backends.metadata import read_metadata
from nslint.backends.project import Project
from nslint.backends.refusals import refusal, refuse_before
from nslint.backends.releases import BackendRelease
from nslint.backends.settings import one_or_more_strings
from nslint.files.toml import Table
from nslint.model.distribution import Distribution, Selection
from nslint.model.names import normalise, outermost_of, top_name, underscored
from nslint.model.paths import is_within, join, leaves_tree, parent, prefix

_PORTABLE_GLOB = re.compile(r"(?:[\w./?-]|\*(?!\*)|\*\*(?=/|$)|\[[\w.-]+\]|\\[^/\\])*")
_FOLDERS_ABOVE = re.compile(r"^(?:\*\*?/)+")  # an absolute path has enough of them
_NAME_THE_PACKAGE = "give the import name of the project's package there"
_ESCAPE = re.compile(r"\\(.)")


def read(project: Project) -> Distribution:
    metadata = read_metadata(project.pyproject)
    table = project.pyproject.table("tool", "uv", "build-backend")
    root = _module_root(project, table)
    names = _module_names(table, metadata.name, table.boolean("namespace"))
    _refuse_newer_settings(project, table, root, names)
    folders = _module_folders(project, table, root, names)

    found = [path for folder in folders for path in project.tree.walk(folder)]
    if table.boolean("default-excludes", True):
        found = [path for path in found if not is_bytecode(path) and not path.endswith(".pyo")]
    kept = _without_excluded(project, table, folders, found)
    if project.tree.links:
        _refuse_linked_folders(project, table, folders, kept)
    start = len(prefix(root))
    return assemble(
        project,
        "uv",
        metadata,
        files={path[start:]: path for path in kept},
        editable=editable_install(f"{underscored(metadata.name)}.pth", path_lines([root])),
        source_roots=[root],
        selection=Selection(
            modules_among(set(found).difference(kept)),
            f"uv_build ships only {', '.join(names)}",
            f"list the missing package in {table.dotted('module-name')}",
            is_default="module-name" not in table,
        ),
    )


def _module_root(project: Project, table: Table) -> str:
    stated = table.string("module-root")
    root = project.path("src" if stated is None else stated)
    if leaves_tree(root) or not is_within(root, project.folder):
        complaint = "lies outside the project, so uv_build does not build"
        raise refusal(table, "module-root", complaint, "name a folder inside the project there", finds_no_code=True)
    return root


def _module_folders(project: Project, table: Table, root: str, names: list[str]) -> list[str]:
    if not table.boolean("namespace"):
        for name in names:
            _check_package(project, table, root, name)
    folders = [join(root, *name.split(".")) for name in names]
    for folder in folders:
        if not is_within(folder, root) or not project.tree.is_dir(folder):
            complaint = f"needs the folder {project.written(folder)}, so uv_build does not build"
            raise refusal(table, "module-name", complaint, _NAME_THE_PACKAGE, missing=folder, finds_no_code=True)
    return folders


def _refuse_linked_folders(project: Project, table: Table, folders: list[str], paths: list[str]) -> None:
    behind_links = set(paths).difference(*(walk_without_links(project.tree, folder) for folder in folders))
    if behind_links:
        linked = project.written(min(behind_links))
        complaint = f"holds {linked}, behind a link to a folder, so uv_build does not build"
        raise refusal(table, "module-name", complaint, "replace the link by the folder itself")


def _module_names(table: Table, project_name: str, is_namespace: bool) -> list[str]:
    names = one_or_more_strings(table, "module-name")
    if names is None:
        stem = normalise(project_name).removesuffix("-stubs")
        is_stubs = stem != normalise(project_name) and not is_namespace
        return [f"{underscored(stem)}-stubs" if is_stubs else underscored(project_name)]
    return outermost_of(names)


def _refuse_newer_settings(project: Project, table: Table, root: str, names: list[str]) -> None:
    if isinstance(table.values.get("module-name"), list):
        refuse_before(project, BackendRelease("uv-build", "0.7.20"), table, "module-name")
    elif "." in names[0]:
        refuse_before(project, BackendRelease("uv-build", "0.7.13"), table, "module-name")
    elif table.boolean("namespace") and not project.tree.is_file(join(root, names[0], "__init__.py")):
        refuse_before(project, BackendRelease("uv-build", "0.7.13"), table, "namespace")


def _check_package(project: Project, table: Table, root: str, name: str) -> None:
    """What uv_build demands of a module unless `namespace` is set."""
    top, *below = name.split(".")
    if not all(map(str.isidentifier, [top.removesuffix("-stubs"), *below])):
        raise refusal(
            table,
            "module-name",
            f"holds {name!r}, which is no import name, so uv_build does not build",
            _NAME_THE_PACKAGE,
            finds_no_code=True,
        )
    folder = join(root, top, *below)
    init = join(folder, "__init__.pyi" if top_name(name).endswith("-stubs") else "__init__.py")
    if not project.tree.is_file(init):
        complaint = f"needs {project.written(init)}, so uv_build does not build"
        raise refusal(table, "module-name", complaint, _NAME_THE_PACKAGE, missing=init, finds_no_code=True)
    while folder != root and "module-name" in table:  # it does not look above a module that it found by itself
        folder = parent(folder)
        for stray in (join(folder, "__init__.py"), join(folder, "__init__.pyi")):
            if project.tree.is_file(stray):
                complaint = f"is {name}, but {project.written(stray)} stands above it"
                raise refusal(table, "module-name", f"{complaint}, so uv_build does not build", "delete that file")


def _without_excluded(project: Project, table: Table, folders: list[str], paths: list[str]) -> list[str]:
    excluded: set[str] = set()
    pruned: set[str] = set()
    for pattern in _exclude_patterns(table):
        excluded.update(glob(project.tree, project.folder, pattern))
        # Folders are tested by their absolute path, which an anchored pattern never matches.
        if pattern.startswith("**/"):
            pruned.update(glob(project.tree, project.folder, _FOLDERS_ABOVE.sub("**/", pattern)))
    if not excluded and not pruned:
        return paths
    pruned = {folder for folder in pruned if any(is_within(folder, module) for module in folders)}
    return [path for path in reached_by_walk(paths, project.folder, pruned.__contains__) if path not in excluded]


def _exclude_patterns(table: Table) -> Iterator[str]:
    """Yield the exclusions as globs from the project's folder."""
    for key in ("source-exclude", "wheel-exclude"):
        for pattern in table.strings(key) or ():
            if not _PORTABLE_GLOB.fullmatch(pattern) or "/.." in f"/{pattern}":
                hint = "write it with only letters, digits, `/`, `*`, `**`, `?` and `[...]`"
                raise refusal(table, key, f"holds {pattern!r}, a pattern that uv_build refuses", hint)
            spelled = _ESCAPE.sub(r"[\1]", pattern).replace("[!]", "!")
            whole = spelled[1:] if spelled.startswith("/") else f"**/{spelled}"
            if {"", "."}.isdisjoint(whole.split("/")):  # uv compares text, so `a/` and `./a` match nothing
                yield whole
