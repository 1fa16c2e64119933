"""Which files the globs of `includes` and `excludes` leave for the wheel."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from typing import NamedTuple

from nslint.backends.file_walks import files_at, glob, has_wildcard, reached_by_walk
from nslint.backends.project import Project
from nslint.backends.refusals import refusal
from nslint.backends.settings import path_in_tree
from nslint.files.toml import Table
from nslint.model.paths import is_within, join, relative


class PdmSelection(NamedTuple):
    shipped: list[str]
    excluded: set[str]
    by_chance: list[str]  # the paths that one build takes and the next leaves out


def as_named(project: Project, path: str) -> str:
    if is_within(path, project.folder):
        return relative(path, project.folder)
    return posixpath.relpath(f"/{path}", f"/{project.folder}")


def read_package_dir(project: Project, table: Table, includes: list[str]) -> str:
    stated = table.string("package-dir")
    if stated is not None:
        return stated
    if not includes:
        return "src" if project.tree.is_dir(project.path("src")) else ""
    is_under_src = any(is_within(posixpath.normpath(pattern), "src") for pattern in includes)
    return "src" if is_under_src and {"src", "src/"}.isdisjoint(table.strings("excludes") or ()) else ""


def select(project: Project, table: Table, includes: list[str], root: str) -> PdmSelection:
    tree = project.tree
    for pattern in includes:
        path_in_tree(project, table, "includes", pattern)
    if not includes and not tree.is_dir(root):
        complaint, hint = "names no folder, so pdm-backend does not build", "name the folder that holds the packages"
        raise refusal(table, "package-dir", complaint, hint, missing=root, finds_no_code=True)
    sdist_only = table.strings("source-includes") or ["tests"]
    wanted = _weighed_matches(project, [*(includes or _default_includes(project, root)), *sdist_only])
    unwanted = _weighed_matches(project, [".pdm-build", *(table.strings("excludes") or ()), *sdist_only])

    barred, by_chance = set(unwanted), []
    for path in sorted(wanted.keys() & unwanted.keys()):
        if max(wanted[path]) > max(unwanted[path]):
            barred.remove(path)
        # Of several patterns in one list that match a path, pdm-backend weighs whichever a set yields last.
        outcomes = {include > exclude for include in wanted[path] for exclude in unwanted[path]}
        if len(outcomes) > 1:
            by_chance.append(path)

    shipped = _files_of(project, sorted(wanted.keys() - barred), barred)
    excluded = {file for path in barred for file in files_at(tree, path) if file not in shipped}
    return PdmSelection(list(shipped), excluded, by_chance)


def _files_of(project: Project, matches: list[str], barred: set[str]) -> dict[str, None]:
    """Return the matched files, and those in the matched folders, as an ordered set."""
    files: dict[str, None] = {}
    for path in matches:
        if project.tree.is_file(path):  # a file that a pattern names is not tested against the folders above it
            files[path] = None
        elif project.folder not in barred:
            inside = reached_by_walk(files_at(project.tree, path), project.folder, barred.__contains__)
            files.update((file, None) for file in inside if file not in barred and not file.endswith(".pyc"))
    return files


def _default_includes(project: Project, root: str) -> list[str]:
    def is_package(folder: str) -> bool:
        inits = ["__init__.py", "__init__.pyi"] if folder.endswith("-stubs") else ["__init__.py"]
        return any(project.tree.is_file(join(folder, init)) for init in inits)

    packages = filter(is_package, (join(root, name) for name in project.tree.listdir(root).folders))
    return [as_named(project, folder) for folder in packages] or [f"{as_named(project, root)}/*.py"]


def _weighed_matches(project: Project, patterns: Iterable[str]) -> dict[str, set[tuple[int, int]]]:
    """Each match with its patterns' weights: more parts win, then fewer wildcards."""
    matches: dict[str, set[tuple[int, int]]] = {}
    for pattern in patterns:
        parts = [part for part in pattern.split("/") if part not in ("", ".")]
        weight = len(parts), -sum(2 if part == "**" else bool(has_wildcard(part)) for part in parts)
        for path in glob(project.tree, project.folder, pattern, like_shell=True):
            matches.setdefault(path, set()).add(weight)
    return matches
