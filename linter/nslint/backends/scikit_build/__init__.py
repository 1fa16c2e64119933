"""scikit-build-core: the packages of `wheel.packages`, and what CMake installs."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping

from nslint.backends.assembly import assemble, editable_install, modules_among, path_lines
from nslint.backends.file_walks import is_bytecode, reached_by_walk
from nslint.backends.gitignore import ignore_patterns, matched_by, matching
from nslint.backends.metadata import read_metadata
from nslint.backends.project import Project
from nslint.backends.scikit_build.cmake import cmake_installs
from nslint.backends.settings import doubt_at, path_in_tree
from nslint.files.toml import Table
from nslint.model.distribution import Distribution, Doubt, Selection
from nslint.model.installs import FrontFinder, Install
from nslint.model.names import module_name
from nslint.model.paths import ROOT, ancestors, basename, is_within, join, relative

_FROM_WILDCARD = re.compile(r"[^/]*[*?[].*")
_BACKEND = "scikit-build-core"
_SELECTING_KEYS = {"wheel": ("packages", "exclude", "install-dir", "cmake", "force-include"), "editable": ("mode",)}


def read(project: Project) -> Distribution:
    metadata = read_metadata(project.pyproject)
    table = project.pyproject.table("tool", "scikit-build")
    wheel = table.table("wheel")
    packages = _packages(project, wheel, metadata.name)
    targets: dict[str, str] = {}  # by source: a file that two packages hold goes with the later one
    hidden: set[str] = set()
    for name, folder in packages.items():
        found = {source: target for target, source in _files(project, name, folder)}
        unwanted = _unwanted(project, table, folder, found) if folder not in found else set()
        targets |= {source: target for source, target in found.items() if source not in unwanted}
        hidden |= unwanted
    roots = [join(folder, *[".."] * len(name.split("/"))) for name, folder in packages.items()]

    installed: dict[str, str] = {}
    doubts: list[Doubt] = []
    if wheel.boolean("cmake", True):
        installed, doubts = cmake_installs(project, table, metadata.name, roots[0] if roots else project.folder)
    installed |= _generated(project, table)
    files = {target: source for source, target in targets.items()} | installed
    for target in matched_by(wheel, "exclude", files):
        hidden.add(files.pop(target))
    for source, target in wheel.string_table("force-include").items():
        if not target.startswith(("$", "/")):
            files.update(_files(project, join(target), path_in_tree(project, wheel, "force-include", source)))

    copies = {target: source for target, source in installed.items() if target in files}
    return assemble(
        project,
        _BACKEND,
        metadata,
        files=files,
        editable=_editable(table, metadata.name, files, copies, roots),
        source_roots=roots,
        selection=Selection(
            modules_among(hidden),
            f"{wheel.dotted('packages')} does not cover it",
            f"add its top-level folder to {wheel.dotted('packages')}",
            is_default="packages" not in wheel,
        ),
        doubts=doubts + _override_doubts(project, table),
    )


def _packages(project: Project, wheel: Table, project_name: str) -> dict[str, str]:
    """Path in the wheel -> the folder or file."""
    if isinstance(wheel.values.get("packages"), dict):
        stated = wheel.string_table("packages")
    elif (listed := wheel.strings("packages")) is not None:
        stated = {basename(join(path)): path for path in listed}
    else:
        parts = project_name.replace("-", "_").split(".")
        for base in ("src", "python", "."):
            for name in ("_".join(parts), "/".join(parts)):
                if any(
                    project.tree.is_file(project.path(base, name, init)) for init in ("__init__.py", "__init__.pyi")
                ):
                    return {name: project.path(base, name)}
        return {}
    return {join(name): path_in_tree(project, wheel, "packages", path) for name, path in stated.items()}


def _files(project: Project, target: str, source: str) -> list[tuple[str, str]]:
    paths = [source] if project.tree.is_file(source) else project.tree.walk(source)
    return [(join(target, relative(path, source)), path) for path in paths if not is_bytecode(path)]


def _unwanted(project: Project, table: Table, folder: str, paths: Collection[str]) -> set[str]:
    """Return the files of a package that stay out of the wheel. The sdist's settings and .gitignore apply too."""
    sdist = table.table("sdist")
    mode = sdist.string("inclusion-mode") or "default"
    own = [path for path in paths if is_within(path, project.folder)]
    unwanted = _left_out(project, sdist, mode, own)
    if mode != "classic":
        folders = {above for path in own for above in ancestors(path) if above != folder and is_within(above, folder)}
        unentered = _without_reopened(project, sdist, _left_out(project, sdist, mode, folders))
        unwanted |= set(own).difference(reached_by_walk(own, folder, unentered.__contains__))
    inside = [relative(path, folder) for path in paths]  # `wheel.exclude` is also tried from inside each package
    return unwanted | {join(folder, name) for name in matched_by(table.table("wheel"), "exclude", inside)}


def _without_reopened(project: Project, sdist: Table, folders: set[str]) -> set[str]:
    """Drop the left-out folders that are entered after all, because an include pattern starts with their path."""
    for pattern in sdist.strings("include") or ():
        start = project.path(_FROM_WILDCARD.sub("", pattern).strip("/") or ROOT)
        folders = {folder for folder in folders if not is_within(folder, start) and not is_within(start, folder)}
    return folders


def _left_out(project: Project, sdist: Table, mode: str, paths: Collection[str]) -> set[str]:
    named = {relative(path, project.folder): path for path in paths}
    included, excluded = ({named[name] for name in matched_by(sdist, key, named)} for key in ("include", "exclude"))
    if mode == "explicit":
        return excluded | set(paths) - included
    return (excluded | (set() if mode == "manual" else _ignored(project, paths))) - included


def _ignored(project: Project, paths: Collection[str]) -> set[str]:
    ignored = set()
    for folder in {folder for path in paths for folder in ancestors(path) if is_within(folder, project.folder)}:
        if project.tree.is_file(file := join(folder, ".gitignore")):
            names = [relative(path, folder) for path in paths if is_within(path, folder)]
            ignored |= {join(folder, name) for name in matching(ignore_patterns(project.tree, file), names, file)}
    return ignored


def _generated(project: Project, table: Table) -> dict[str, str]:
    entries = (entry for entry in table.tables("generate") if (entry.string("location") or "install") == "install")
    return {
        join(path): path_in_tree(project, entry, "path", path) for entry in entries if (path := entry.string("path"))
    }


def _editable(
    table: Table, name: str, files: Mapping[str, str], copies: Mapping[str, str], roots: list[str]
) -> Install | None:
    pth_name = f"_editable_skbc_{name.replace('-', '_').replace('.', '_')}.pth"
    served = {path: source for path, source in files.items() if module_name(path)}
    if table.table("editable").string("mode") == "inplace":
        if not roots:
            return None
        # This finder leaves namespace packages to Python.
        served = {
            path: source
            for path, source in served.items()
            if "/" not in path or f"{path.split('/')[0]}/__init__.py" in files
        }
        copies = {}
    return editable_install(pth_name, (FrontFinder(_BACKEND, served, True), *path_lines(roots)), copies)


def _override_doubts(project: Project, table: Table) -> list[Doubt]:
    changes_files = any(
        key in override.table(section)
        for override in table.tables("overrides")
        for section, keys in _SELECTING_KEYS.items()
        for key in keys
    )
    reason = "changes the wheel's files under conditions that only a build knows"
    return [doubt_at(project, table, "overrides", reason)] if changes_files else []
