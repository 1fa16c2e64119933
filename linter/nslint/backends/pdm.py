"""pdm-backend: globs of includes and excludes, with `package-dir` cut from the front."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator, Mapping

from nslint.backends.assembly import assemble, editable_install, modules_among, path_lines
from nslint.backends.metadata import read_metadata
from nslint.backends.polylith import brick_files, read_bricks, top_namespace
from nslint.backends.project import Project
from nslint.backends.redirects import pth_name, redirect_finder
from nslint.backends.settings import doubt_at, path_in_tree
from nslint.backends.walking import below_none, files_at, glob, has_wildcard
from nslint.files.toml import Table
from nslint.model.distribution import Distribution, Doubt, Selection
from nslint.model.installs import Install
from nslint.model.paths import basename, is_within, join, parent, prefix, relative

_BARE_FOLDERS = "without includes, pdm-backend ships only the top-level folders that have an __init__.py"


def read(project: Project) -> Distribution:
    metadata = read_metadata(project.pyproject)
    table = project.pyproject.table("tool", "pdm", "build")
    includes = table.strings("includes") or []
    package_dir = _package_dir(project, table, includes)
    root = path_in_tree(project, table, "package-dir", package_dir)
    shipped, excluded = _select(project, table, includes, root)
    # The prefix is compared as it is written, so `src/` and `./src` cut nothing.
    files = {_as_named(project, path).removeprefix(f"{package_dir}/"): path for path in shipped}
    bricks = _bricks(project)
    editable = _editable(project, table, metadata.name, root, files)
    return assemble(
        project,
        "pdm",
        metadata,
        files=files | _version_file(project, root) | bricks,
        editable=editable and editable._replace(files={**editable.files, **bricks}),
        source_roots=[root],
        selection=Selection(
            modules_among(excluded),
            f"{table.dotted('includes')} does not cover it" if includes else _BARE_FOLDERS,
            f"add its folder to {table.dotted('includes')}",
        ),
        doubts=_doubts(project, table),
    )


def _as_named(project: Project, path: str) -> str:
    if is_within(path, project.folder):
        return relative(path, project.folder)
    return posixpath.relpath(f"/{path}", f"/{project.folder}")


def _package_dir(project: Project, table: Table, includes: list[str]) -> str:
    stated = table.string("package-dir")
    if stated is not None:
        return stated
    if not includes:
        return "src" if project.tree.is_dir(project.path("src")) else ""
    is_under_src = any(is_within(posixpath.normpath(pattern), "src") for pattern in includes)
    return "src" if is_under_src and {"src", "src/"}.isdisjoint(table.strings("excludes") or ()) else ""


def _select(project: Project, table: Table, includes: list[str], root: str) -> tuple[list[str], set[str]]:
    """The files that ship, and those that an exclusion keeps out."""
    tree = project.tree
    for pattern in includes:
        path_in_tree(project, table, "includes", pattern)
    sdist_only = table.strings("source-includes") or ["tests"]
    wanted = _weighed_matches(project, [*(includes or _default_includes(project, root)), *sdist_only])
    unwanted = _weighed_matches(project, [".pdm-build", *(table.strings("excludes") or ()), *sdist_only])
    barred = {path for path, weight in unwanted.items() if path not in wanted or wanted[path] <= weight}
    shipped: dict[str, None] = {}
    for path in sorted(wanted.keys() - barred):
        if tree.is_file(path):  # a file that a pattern names is not tested against the excluded folders above it
            shipped[path] = None
        elif project.folder not in barred:
            inside = below_none(files_at(tree, path), project.folder, barred.__contains__)
            shipped.update((file, None) for file in inside if file not in barred and not file.endswith(".pyc"))
    return list(shipped), {file for path in barred for file in files_at(tree, path) if file not in shipped}


def _default_includes(project: Project, root: str) -> list[str]:
    def is_package(folder: str) -> bool:
        inits = ["__init__.py", "__init__.pyi"] if folder.endswith("-stubs") else ["__init__.py"]
        return any(project.tree.is_file(join(folder, init)) for init in inits)

    packages = filter(is_package, (join(root, name) for name in project.tree.listdir(root).folders))
    return [_as_named(project, folder) for folder in packages] or [f"{_as_named(project, root)}/*.py"]


def _weighed_matches(project: Project, patterns: Iterable[str]) -> dict[str, tuple[int, int]]:
    """Each match with its pattern's weight: more parts win, then fewer wildcards."""
    matches: dict[str, tuple[int, int]] = {}
    for pattern in patterns:
        parts = [part for part in pattern.split("/") if part not in ("", ".")]
        weight = len(parts), -sum(2 if part == "**" else bool(has_wildcard(part)) for part in parts)
        for path in glob(project.tree, project.folder, pattern, like_shell=True):
            matches[path] = max(weight, matches.get(path, weight))
    return matches


def _editable(project: Project, table: Table, name: str, root: str, files: Mapping[str, str]) -> Install | None:
    packages, modules = _packages_and_modules(project, table.strings("includes") or [], root)
    if packages and modules:
        return None
    served = tuple(packages)
    copies = {path: file for path, file in files.items() if not path.endswith((".py", ".pyc", ".pyo"))}
    copies = {path: file for path, file in copies.items() if not path.startswith(served)}
    if table.string("editable-backend") == "editables":
        targets = {package: join(root, package) for package in packages if "/" not in package}
        targets |= {module: file for module in modules if project.tree.is_file(file := join(root, f"{module}.py"))}
        if targets:
            finder = redirect_finder(project.tree, targets)
            return finder and editable_install(pth_name(name), (finder,), copies)
    return editable_install(pth_name(name), path_lines([root]), copies)


def _packages_and_modules(project: Project, includes: list[str], root: str) -> tuple[list[str], list[str]]:
    """What the editable build takes the project to hold: regular packages, as paths from the root, and modules."""
    tree = project.tree

    def packages_in(top: str) -> list[str]:
        inits = [path for path in tree.walk(top) if path.endswith("/__init__.py") and is_within(path, root)]
        reached = below_none(inits, top, lambda folder: "." in basename(folder))
        return [relative(parent(init), root) for init in reached]

    if not includes:
        packages = [each for each in packages_in(root) if each != "." and not is_within(each, "tests")]
        return packages, [] if packages else [name[:-3] for name in tree.listdir(root).files if name.endswith(".py")]
    packages, modules = [], []
    for pattern in includes:
        folder = project.path(pattern.removesuffix("/*"))
        if tree.is_dir(folder):
            packages += packages_in(folder)
            continue
        for path in glob(tree, project.folder, pattern, like_shell=True):
            if path.endswith(".py") and parent(path) == project.folder:
                modules.append(path[len(prefix(project.folder)) : -3])
    return packages, modules


def _version_file(project: Project, root: str) -> dict[str, str]:
    version = project.pyproject.table("tool", "pdm", "version")
    target = version.string("write_to")
    if not target or "version" in project.pyproject.table("project"):
        return {}
    source = path_in_tree(project, version, "write_to", _as_named(project, root), target)
    return {posixpath.normpath(target): source}


def _bricks(project: Project) -> dict[str, str]:
    if not project.build_requirement("pdm-polylith-bricks"):
        return {}
    return brick_files(project, read_bricks(project), top_namespace(project))


def _doubts(project: Project, table: Table) -> Iterator[Doubt]:
    if table.boolean("run-setuptools"):
        yield doubt_at(project, table, "run-setuptools", "lets setuptools add files to the wheel")
    script = path_in_tree(project, table, "custom-hook", table.string("custom-hook") or "pdm_build.py")
    if project.tree.is_file(script):
        from nslint.backends.scripts import script_doubts

        yield from script_doubts(project, script)
