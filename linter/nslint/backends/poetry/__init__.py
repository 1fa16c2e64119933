"""poetry-core: the `packages` globs, each with the folder that it is taken from."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from nslint.backends.assembly import assemble, editable_install, modules_among, path_lines
from nslint.backends.poetry.metadata import read_poetry_metadata
from nslint.backends.project import Project
from nslint.backends.settings import doubt_at, one_or_more_strings, path_in_tree, strings_or_tables
from nslint.backends.walking import files_at, glob, is_bytecode
from nslint.files.toml import Table
from nslint.model.distribution import Distribution, Doubt, Selection
from nslint.model.names import underscored
from nslint.model.paths import basename, is_within, join, parent, prefix

_BEFORE_2 = re.compile(r"(?:==|<=?|~=)\s*1\b|<\s*2(?:\.0)*(?![.\d])")


class _Package(NamedTuple):
    root: str
    files: Sequence[str]
    target: str = ""  # what is put before each path in the wheel


def read(project: Project) -> Distribution:
    table = project.pyproject.table("tool", "poetry")
    if not table.boolean("package-mode", True):
        raise table.error("package-mode", "is false, so the project builds nothing")
    metadata = read_poetry_metadata(project.pyproject, table)
    name = underscored(metadata.name)
    listed = [entry for entry in table.tables("packages") if _is_for_wheel(entry, by_default=True)]
    packages = [_listed_package(project, entry) for entry in listed] or [_default_package(project, table, name)]

    included = _matched_files(project, _wheel_includes(project, table))
    excluded = set(_matched_files(project, table.strings("exclude") or ())).difference(included)
    files: dict[str, str] = {}
    seen = set(excluded)  # a file ships once, where its first entry puts it
    for root, paths, target in [*packages, _Package(project.folder, included)]:
        start = len(prefix(root))
        if project.tree.links:
            paths = _resolved(project, table, root, paths)
        files |= {target + path[start:]: path for path in paths if path not in seen}
        seen.update(paths)

    roots = sorted({package.root for package in packages})  # poetry-core writes them in no fixed order
    return assemble(
        project,
        "poetry",
        metadata,
        files=files,
        editable=editable_install(f"{name}.pth", path_lines(roots)),
        source_roots=roots,
        selection=Selection(
            modules_among(excluded),
            "tool.poetry.packages does not cover it"
            if listed
            else f"without a packages list, poetry ships only {name}",
            "add its folder to tool.poetry.packages",
        ),
        doubts=_doubts(project, table),
        # Polylith projects take packages from outside. Only a plugin of Poetry can build their wheels.
        has_wheel=all(is_within(paths[0], project.folder) for _, paths, _ in packages if paths),
    )


def _is_for_wheel(entry: Table, *, by_default: bool) -> bool:
    formats = one_or_more_strings(entry, "format")
    return by_default if formats is None else "wheel" in formats


def _wheel_includes(project: Project, table: Table) -> list[str]:
    if "include" not in table:
        return []
    bare, entries = strings_or_tables(table, "include")
    # Since poetry-core 2, an entry without a format is only for the sdist.
    is_old = bool(_BEFORE_2.search(project.build_requirement("poetry-core") or ""))
    stated = [entry.string("path") or "" for entry in entries if _is_for_wheel(entry, by_default=is_old)]
    return bare + stated if is_old else stated


def _resolved(project: Project, table: Table, root: str, paths: Sequence[str]) -> list[str]:
    """poetry-core ships a linked file under the name of what it leads to."""
    resolved = [project.tree.real_path(path) for path in paths]
    for path, real in zip(paths, resolved, strict=True):
        if not is_within(real, root):
            raise table.error("packages", f"holds {path}, a link that leaves {root}, so poetry does not build")
    return resolved


def _matched_files(project: Project, patterns: Sequence[str]) -> list[str]:
    matches = (match for pattern in patterns if pattern for match in glob(project.tree, project.folder, pattern))
    return [
        path
        for match in matches
        if is_within(match, project.folder)
        for path in files_at(project.tree, match)
        if path == match or not is_bytecode(path)
    ]


def _listed_package(project: Project, entry: Table) -> _Package:
    pattern, source, target = entry.string("include"), entry.string("from") or "", entry.string("to")
    if not pattern:
        raise entry.error("include", "is missing, so poetry does not build")
    root = path_in_tree(project, entry, "from", source)
    matches = glob(project.tree, root, pattern)
    if not matches:
        path_in_tree(project, entry, "include", source, pattern)
        raise entry.error("include", f"is {pattern!r}, which matches nothing in {root}, so poetry does not build")
    if not all(is_within(match, root) for match in matches):
        raise entry.error("include", f"is {pattern!r}, which lies outside {root}, so poetry does not build")
    return _Package(root, _package_files(project, matches, entry, "include"), prefix(join(target)) if target else "")


def _default_package(project: Project, table: Table, name: str) -> _Package:
    for root in (project.folder, project.path("src")):
        folder, module = join(root, name), join(root, f"{name}.py")
        is_folder, is_module = project.tree.is_dir(folder), project.tree.is_file(module)
        if is_folder and is_module:
            raise table.error("packages", f"must choose between {name}/ and {name}.py, or poetry does not build")
        if is_folder or is_module:
            return _Package(root, _package_files(project, [folder if is_folder else module], table, "packages"))
    places = f"{name}/, {name}.py, src/{name}/ or src/{name}.py"
    hint = "list the packages there, or set package-mode = false if the project is not meant to be installed"
    raise table.error(
        "packages", f"names nothing for the wheel and there is no {places}, so poetry does not build", hint
    )


def _package_files(project: Project, matches: list[str], table: Table, key: str) -> Sequence[str]:
    tree, first = project.tree, matches[0]
    if len(matches) > 1:  # poetry-core then looks for Python files only among the matches themselves
        files: Sequence[str] = [path for match in matches for path in files_at(tree, match)]
        tested: Sequence[str] = list(filter(tree.is_file, matches))
        first = parent(first)
    elif tree.is_file(first):
        return [] if is_bytecode(first) else matches
    else:
        files = tested = tree.walk(first)
    is_stubs = first.endswith("-stubs") and all(path.endswith((".pyi", "/py.typed")) for path in tested)
    if not is_stubs and not any(path.endswith(".py") for path in tested):
        raise table.error(key, f"finds no Python file in {basename(first)}, so poetry does not build")
    return [path for path in files if not is_bytecode(path)]


def _doubts(project: Project, table: Table) -> list[Doubt]:
    is_table = not isinstance(table.values.get("build"), str)
    script = table.table("build").string("script") if is_table else table.string("build")
    if not script:
        return []
    if not (is_table and table.table("build").boolean("generate-setup-file")):
        from nslint.backends.scripts import script_doubts

        return script_doubts(project, path_in_tree(project, table, "build", script))
    return [doubt_at(project, table, "build", "hands the build to setuptools, which can add modules")]
