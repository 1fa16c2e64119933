"""The files that a build collects: modules, data files and extension modules."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from nslint.backends.file_walks import glob
from nslint.backends.project import Project
from nslint.backends.setuptools.layout import PackageLayout
from nslint.backends.setuptools.manifest import has_version_control_plugin, manifest_choice
from nslint.backends.setuptools.options import SetupOptions
from nslint.backends.setuptools.script.values import UnknownValue
from nslint.model.distribution import Doubt
from nslint.model.errors import FileError
from nslint.model.names import MODULE_SUFFIXES, lineage, parent_name
from nslint.model.paths import ROOT, ancestors, basename, is_within, join, leaves_tree, parent, prefix, relative

_DROP_OPTION = "remove namespace_packages, which setuptools has deprecated"
_TYPING_FILES = (".pyi", "py.typed")


class _PackageDataFile(NamedTuple):
    package: str
    source: str


def collect_files(project: Project, options: SetupOptions, layout: PackageLayout) -> dict[str, str]:
    """Map each path in the build to its source file."""
    tree, files = project.tree, {}
    for module in layout.modules:
        package = parent_name(module)
        folder = _folder(project, options, layout, package, "py_modules")
        own_file = module.rpartition(".")[2] + ".py"
        names = [own_file, "__init__.py"] if package else [own_file]
        for name in names:
            if tree.is_file(source := join(folder, name)):
                files[join(_place(package), name)] = source
    folders = {package: _folder(project, options, layout, package, "packages") for package in layout.packages}
    written: dict[str, set[str]] = {}
    for path in options.written:
        written.setdefault(parent(path), set()).add(basename(path))
    for package, folder in folders.items():
        place, above = prefix(_place(package)), prefix(folder)
        for name in tree.listdir(folder).files.union(written.get(folder, ())):
            if name.endswith(".py") and name[0] != ".":
                files[place + name] = above + name
    files |= _data_files(project, options, layout, files)
    for name in layout.extensions:
        files[_place(name) + ".so"] = join(layout.folder(parent_name(name)), name.rpartition(".")[2] + ".so")
    return {path: files[path] for path in sorted(files) if not leaves_tree(path)}


def _place(package: str) -> str:
    return join(package.replace(".", "/").lstrip("/"))


def _folder(project: Project, options: SetupOptions, layout: PackageLayout, package: str, key: str) -> str:
    folder = layout.folder(package)
    key = key if key in options.given else "package_dir"
    if leaves_tree(folder) or not project.tree.is_dir(folder):
        for place in (folder, *ancestors(folder)):
            if place in project.tree.unlisted:
                raise FileError(place, project.tree.unlisted[place])
        complaint = f"needs the folder {folder!r} for {package!r}, which is not there"
        raise options.error(key, complaint, f"remove {package!r} from {key}, or correct it", missing=folder)
    init = prefix(folder) + "__init__.py"
    declared = package in layout.namespace_packages and project.tree.is_file(init)
    if declared and b"declare_namespace" not in project.tree.read(init):
        complaint = f"covers {package!r}, but {project.written(init)} does not call declare_namespace()"
        raise options.error("namespace_packages", complaint, _DROP_OPTION)
    return folder


def _data_files(
    project: Project, options: SetupOptions, layout: PackageLayout, modules: dict[str, str]
) -> dict[str, str]:
    folders = {package: layout.folder(package) for package in layout.packages}
    wanted, unknown_wanted = _patterns(options, "package_data")
    unwanted, unknown_unwanted = _patterns(options, "exclude_package_data")
    chosen = list(_named_data(project, folders, wanted))
    built = {*modules.values(), *(data_file.source for data_file in chosen)}
    spare = _spare_files(project, set(folders.values()))
    chosen += _manifest_data(project, options, layout, spare, built)

    # An unknown option casts doubt on the whole project only where it could add or remove a module.
    spare_modules = {path for path in spare if path.endswith(MODULE_SUFFIXES)}
    if unknown_wanted and spare_modules:
        options.doubt("package_data", unknown_wanted)
    if unknown_unwanted and any(data_file.source in spare_modules for data_file in chosen):
        options.doubt("exclude_package_data", unknown_unwanted)
    if unknown_wanted or unknown_unwanted or options.value("cmdclass") or options.value("data_files"):
        options.data_files_known = False

    files = {}
    for package, source in chosen:
        name = _path_from(folders[package], source)
        if not any(fnmatchcase(name, join(pattern)) for pattern in unwanted.get("", []) + unwanted.get(package, [])):
            files[join(_place(package), name)] = source
    return files


def _named_data(
    project: Project, folders: dict[str, str], patterns: dict[str, list[str]]
) -> Iterator[_PackageDataFile]:
    """What `package_data` names, and the typing files, which ship unasked."""
    tree = project.tree
    for package, folder in folders.items():
        paths = [join(folder, name) for name in tree.listdir(folder).files if name.endswith(_TYPING_FILES)]
        for pattern in patterns.get("", []) + patterns.get(package, []):
            paths += filter(tree.is_file, glob(tree, folder, pattern, like_shell=True))
        yield from (_PackageDataFile(package, path) for path in paths)


def _manifest_data(
    project: Project, options: SetupOptions, layout: PackageLayout, spare: set[str], built: set[str]
) -> list[_PackageDataFile]:
    """What `include_package_data` adds of the spare files."""
    include = options.value("include_package_data")
    if not (options.from_pyproject if include is None else include):
        return []
    # Reading MANIFEST.in takes time, and it cannot take back what `package_data` names.
    candidates = {path for path in spare if path not in built or path.endswith(MODULE_SUFFIXES)}
    listed = manifest_choice(project, options, candidates, built) if candidates else []
    if isinstance(include, UnknownValue):
        options.data_files_known = False
        if any(name.endswith(MODULE_SUFFIXES) for name in listed):
            options.doubt("include_package_data", include)
        return []
    if not project.tree.from_git and has_version_control_plugin(project, options):
        options.data_files_known = False
        # pbr projects often list only their top package, and leave those below it to git.
        left_out = candidates - built - set(map(project.path, listed))
        if options.lists_git_files and any(path.endswith(MODULE_SUFFIXES) for path in left_out):
            place = options.given["pbr"].place
            reason = "pbr ships the modules that git tracks, and these files were not listed by git"
            options.doubts.append(Doubt(place.path, place.line, reason, f"check a git checkout, or {options.hint}"))
    packages = {_as_written(layout, package): package for package in layout.packages} if listed else {}
    return [_PackageDataFile(owner, project.path(name)) for name in listed if (owner := _owner(name, packages))]


def _path_from(folder: str, path: str) -> str:
    """Return a path from a package's folder. It starts with `..` where a pattern has climbed out of the package."""
    return next(
        "../" * steps + relative(path, above)
        for steps, above in enumerate((folder, *ancestors(folder)))
        if is_within(path, above)
    )


def _as_written(layout: PackageLayout, package: str) -> str:
    """Spell a package's folder as setuptools does. It compares that with the manifest's paths as text."""
    folder = relative(layout.folder(package), layout.project_folder)
    key = next((name for name in (*reversed(lineage(package)), "") if name in layout.package_dir), None)
    if key is not None and key != package and layout.package_dir[key] == layout.project_folder:
        return f"./{folder}"
    return folder


def _owner(path: str, packages: dict[str, str]) -> str | None:
    """Return the package of the nearest folder above a path of the manifest. Folders are compared as written."""
    while path := posixpath.dirname(path):
        if packages.get(path):
            return packages[path]
    return None


def _spare_files(project: Project, folders: set[str]) -> set[str]:
    """The files below the packages' folders that are not their own modules."""
    spare = set()
    for top in (folder for folder in folders if folders.isdisjoint(ancestors(folder))):
        for path in project.tree.walk(top):
            folder, _, name = path.rpartition("/")
            is_module = (folder or ROOT) in folders and name.endswith(".py") and name[0] != "."
            if not is_module:
                spare.add(path)
    return spare


def _patterns(options: SetupOptions, key: str) -> tuple[dict[str, list[str]], UnknownValue | None]:
    entries, unknown = options.table(key)
    patterns = {}
    for package, value in entries.items():
        patterns[package], unknown_item = options.items(key, value)
        unknown = unknown or unknown_item
    return patterns, unknown
