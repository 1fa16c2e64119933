"""The tables in the finder modules that editable installs write. They are parsed, never run."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

from nslint.files.disk_tree import DiskTree
from nslint.installed.distributions import read_json
from nslint.model.errors import FileError
from nslint.model.installs import FrontFinder, MappingFinder, PthLine, RedirectFinder
from nslint.model.names import module_stem
from nslint.model.paths import basename, is_within, join, leaves_tree, relative
from nslint.pysource.parsing import parse_python

_MESON_SITE = ("{py_platlib}", "{py_purelib}")


def read_finder(
    tree: DiskTree, site: str, module: str, *, from_working_directory: bool = False
) -> tuple[PthLine, ...] | None:
    """What a module that is imported at start-up adds to the import system; None if it is no finder that we know."""
    path = join(site, f"{module}.py")
    if not tree.is_file(path):
        return None
    source = tree.read(path)
    try:
        if b"PATH_PLACEHOLDER" in source:
            return (_setuptools(tree, parse_python(source, path), from_working_directory),)
        if b"editables.redirector" in source:
            if not tree.is_dir(join(site, "editables")):
                raise FileError(path, "it needs the package editables, which is not installed", hint="install it")
            calls = _calls(parse_python(source, path), "map_module")
            return (RedirectFinder({name: tree.path(file) for name, file in calls}),)
        if b"ScikitBuildRedirectingFinder" in source:
            return tuple(_scikit_build(tree, site, parse_python(source, path)))
        if b"MesonpyMetaFinder" in source:
            return (_meson(tree, parse_python(source, path)),)
    except (ValueError, TypeError, LookupError, AttributeError):
        raise FileError(path, "the tables of this editable finder are not in a form that nslint knows") from None
    return None


def _calls(module: ast.Module, *names: str) -> Iterator[list[Any]]:
    """The arguments of each call to one of these names that has only literal ones."""
    for node in ast.walk(module):
        if isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", "")) in names:
            try:
                yield [ast.literal_eval(argument) for argument in node.args]
            except ValueError:
                continue


def _setuptools(tree: DiskTree, module: ast.Module, from_working_directory: bool) -> MappingFinder:
    values: dict[str, Any] = {}
    for node in module.body:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                values[name] = value
    mapping, namespaces = ast.literal_eval(values["MAPPING"]), ast.literal_eval(values["NAMESPACES"])
    placeholder = values["PATH_PLACEHOLDER"]
    if not from_working_directory:
        # For `namespace_packages`, setuptools may write a relative path, which depends on where Python is started.
        mapping = {name: place for name, place in mapping.items() if leaves_tree(place)}
    return MappingFinder(
        {str(name): tree.path(place) for name, place in mapping.items()},
        {str(name): tuple(map(tree.path, places)) for name, places in namespaces.items()},
        f"{placeholder.left.value}{placeholder.right.value}",
    )


def _scikit_build(tree: DiskTree, site: str, module: ast.Module) -> Iterator[FrontFinder]:
    """Read scikit-build-core's finder. Its `inplace` mode has none, and leaves the search to the path lines."""
    for sources, built, *_ in _calls(module, "install"):
        files = {}
        for name, place in (sources | built).items():
            source = tree.path(site, place)
            folder = name.split(".") if module_stem(basename(source)) == "__init__" else name.split(".")[:-1]
            files["/".join([*folder, basename(source)])] = source
        yield FrontFinder("scikit-build-core", files, merges_namespaces=True)


def _meson(tree: DiskTree, module: ast.Module) -> FrontFinder:
    """Read meson-python's finder, which serves the install plan in the build folder.

    That folder is the argument after the set of names.
    """
    arguments = [argument for call in _calls(module, "MesonpyMetaFinder", "install") for argument in call]
    build = arguments[[type(argument) for argument in arguments].index(set) + 1]
    files = {}
    for entries in read_json(tree, tree.path(build, "meson-info", "intro-install_plan.json")).values():
        for place, entry in entries.items():
            scheme, _, target = entry["destination"].replace("\\", "/").partition("/")
            if scheme in _MESON_SITE:
                source = tree.path(place)
                for path in _planned_files(tree, source, entry):
                    files[join(target, relative(path, source))] = path
    return FrontFinder("meson-python", files, merges_namespaces=False)


def _planned_files(tree: DiskTree, source: str, entry: dict[str, Any]) -> list[str]:
    """Return the files that one entry of meson's install plan takes from a file or a folder."""
    if not tree.is_dir(source):
        return [source]
    excluded = [join(source, name) for key in ("exclude_files", "exclude_dirs") for name in entry.get(key, ())]
    return [path for path in tree.walk(source) if not any(is_within(path, exclusion) for exclusion in excluded)]
