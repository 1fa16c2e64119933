"""What `--venv` points at: its folders of packages, and its Python, told from its files alone."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Literal, NamedTuple

from nslint.files.disk_tree import DiskTree
from nslint.installed.prefixes import LIBRARY_NAME, Prefix, installation_of, prefixes_in
from nslint.model.distribution import Doubt
from nslint.model.errors import FileError, NslintError
from nslint.model.paths import basename, join
from nslint.model.settings import PythonVersion

_VERSION = re.compile(r"(\d{1,3})\.(\d{1,3})(?:\.(\d{1,3}))?")
_CONDA_PYTHON = re.compile(r"python-\d[^-]*-[^-]+\.json")
_INTERPRETER_NAME = re.compile(r"(?:python|pypy|graalpy)[\d.]*[a-z]?(?:\.exe)?", re.IGNORECASE)
_WINDOWS_USER_BASE = re.compile(r"Python(3)(\d+)(?:-\w+)?")
_SYSTEM_KEY = "include-system-site-packages"
_LATEST_MICRO = 99  # where no file says which release it is
_INNER_FOLDERS = ("python", "usr/local", "usr")  # in an unpacked Lambda layer, or a container image


class SiteDirectory(NamedTuple):
    """One folder of installed packages."""

    path: str
    reads_pth_files: bool = True  # False for a `pip --target` folder, which is used through PYTHONPATH
    conda_prefix: str | None = None  # the conda environment whose records tell what is in it


class EnvironmentLayout(NamedTuple):
    folder: str
    kind: Literal["venv", "installation", "packages"]  # `packages`: a folder of them, with no Python of its own
    sites: tuple[SiteDirectory, ...]
    release: tuple[int, int, int] | None  # None where no file tells
    is_windows: bool = os.name == "nt"
    base: Prefix | None = None  # the installation that has its standard library
    system_sites: tuple[SiteDirectory, ...] | None = None  # those of `base`, for a venv that includes them
    made_by_uv: bool = False
    doubts: tuple[Doubt, ...] = ()


class Stack(NamedTuple):
    """Several layouts as one environment."""

    python: EnvironmentLayout  # the one that tells most about the interpreter
    sites: tuple[SiteDirectory, ...]  # in the order of `sys.path`
    release: tuple[int, int, int]
    doubts: tuple[Doubt, ...]

    @property
    def on_python_path(self) -> tuple[str, ...]:
        """The plain folders of packages that stand before all others, as PYTHONPATH puts them."""
        return tuple(site.path for site in takewhile(lambda site: not site.reads_pth_files, self.sites))


def stack_layouts(layouts: Sequence[EnvironmentLayout], assumed: PythonVersion, user_site: str | None = None) -> Stack:
    """Join layouts into one environment.

    `user_site` comes after a venv's own packages, and before those of an installation.
    """
    python = min(layouts, key=lambda layout: (layout.kind == "packages", layout.release is None))
    sites: dict[str, SiteDirectory] = {}
    for layout in layouts:
        _ensure_same_python(python, layout)
        user = [SiteDirectory(user_site)] if user_site and layout is python else []
        own = [*layout.sites, *user] if layout.kind == "venv" else [*user, *layout.sites]
        for site in (*own, *(layout.system_sites or ())):
            sites.setdefault(site.path, site)
    doubts = tuple(doubt for layout in layouts for doubt in layout.doubts)
    return Stack(python, tuple(sites.values()), python.release or (*assumed, _LATEST_MICRO), doubts)


def _ensure_same_python(one: EnvironmentLayout, other: EnvironmentLayout) -> None:
    if one.release and other.release and one.release[:2] != other.release[:2]:
        version, other_version = "{}.{}".format(*one.release), "{}.{}".format(*other.release)
        raise NslintError(
            f"{one.folder} is for Python {version} and {other.folder} for {other_version}, "
            "so they cannot be used together"
        )


def find_layout(tree: DiskTree, path: str) -> EnvironmentLayout:
    if os.path.isfile(tree.location(path)):
        return _of_interpreter(tree, path)
    if not tree.is_dir(path):
        raise NslintError(f"{path}: there is no such folder or interpreter")
    for folder in (path, *(join(path, inner) for inner in _INNER_FOLDERS)):
        if layout := _of_folder(tree, folder):
            return layout
    raise NslintError(
        f"{path}: this is not an environment: it holds no pyvenv.cfg, no site-packages and no installed package",
        "Give a venv, an interpreter, the prefix of a Python, or a folder that packages were installed into.",
    )


def _of_folder(tree: DiskTree, folder: str) -> EnvironmentLayout | None:
    if tree.is_file(join(folder, "pyvenv.cfg")):
        return _of_venv(tree, folder)
    if tree.is_dir(join(folder, "conda-meta")):
        return _of_conda(tree, folder)
    prefix = installation_of(tree, join(folder, "bin/python3"))
    if prefix is None or not os.path.samefile(tree.location(prefix.folder), tree.location(folder)):
        candidates = [candidate for candidate in prefixes_in(tree, folder) if candidate.site_folders(tree)]
        prefix = min(candidates, key=lambda candidate: candidate.standard_library(tree) is None, default=None)
    return _of_prefix(tree, prefix._replace(folder=folder)) if prefix else _of_packages(tree, folder)


def _of_interpreter(tree: DiskTree, interpreter: str) -> EnvironmentLayout:
    if not _INTERPRETER_NAME.fullmatch(basename(interpreter)):
        raise NslintError(f"{interpreter}: this file is not a Python interpreter")
    # Python looks for pyvenv.cfg beside the name that it was started by, before it follows any link.
    for above in ("..", "../.."):
        if tree.is_file(join(folder := tree.path(interpreter, above), "pyvenv.cfg")):
            return _of_venv(tree, folder)
    prefix = installation_of(tree, interpreter)
    if prefix is None:
        raise NslintError(
            f"{interpreter}: no standard library lies beside this file, so it may only start another Python",
            'Pass --venv the path that `python -c "import sys; print(sys.executable)"` prints.',
        )
    is_conda = tree.is_dir(join(prefix.folder, "conda-meta"))
    return _of_conda(tree, prefix.folder) if is_conda else _of_prefix(tree, prefix)


def _of_prefix(tree: DiskTree, prefix: Prefix) -> EnvironmentLayout:
    version, has_library = prefix.version(tree), prefix.standard_library(tree) is not None
    return EnvironmentLayout(
        folder=prefix.folder,
        kind="installation" if has_library else "packages",
        sites=tuple(map(SiteDirectory, prefix.site_folders(tree))),
        release=version and (*version, _micro_version(tree, prefix)),
        is_windows=not prefix.library,
        base=prefix if has_library else None,
    )


def _of_packages(tree: DiskTree, folder: str) -> EnvironmentLayout | None:
    """A site-packages given by its own path, such as a user's, or a folder that `pip install --target` filled."""
    location = Path(os.path.abspath(tree.location(folder)))
    if location.name in ("site-packages", "dist-packages"):
        above = location.parent.name
        match = LIBRARY_NAME.fullmatch(above) or _WINDOWS_USER_BASE.fullmatch(above)
        release = (int(match[1]), int(match[2]), _LATEST_MICRO) if match else None
        is_windows = above.startswith(("Lib", "Python3"))
        return EnvironmentLayout(folder, "packages", (SiteDirectory(folder),), release, is_windows)
    if any(name.endswith((".dist-info", ".egg-info")) for name in tree.listdir(folder).folders):
        return EnvironmentLayout(folder, "packages", (SiteDirectory(folder, reads_pth_files=False),), None)
    return None


def _of_conda(tree: DiskTree, folder: str) -> EnvironmentLayout:
    records = join(folder, "conda-meta")
    stated = max(filter(_CONDA_PYTHON.fullmatch, tree.listdir(records).files), default="")
    if not any(prefix.site_folders(tree) for prefix in prefixes_in(tree, folder)):
        raise NslintError(f"{folder}: this conda environment has no Python")
    prefix, version = _own_prefix(tree, folder, stated, records)
    sites = tuple(SiteDirectory(path, conda_prefix=folder) for path in prefix.site_folders(tree))
    release = (int(version[1]), int(version[2]), int(version[3] or _LATEST_MICRO))
    return EnvironmentLayout(folder, "installation", sites, release, not prefix.library, prefix)


def _of_venv(tree: DiskTree, folder: str) -> EnvironmentLayout:
    config = join(folder, "pyvenv.cfg")
    keys = {}
    for line in tree.text(config).splitlines():
        key, _, value = line.partition("=")
        keys[key.strip().lower()] = value.strip()
    prefix, version = _own_prefix(tree, folder, keys.get("version_info") or keys.get("version", ""), config)
    base = _base_of_venv(tree, prefix, keys)
    layout = EnvironmentLayout(
        folder=folder,
        kind="venv",
        sites=tuple(map(SiteDirectory, prefix.site_folders(tree))),
        release=(int(version[1]), int(version[2]), int(version[3] or _micro_version(tree, base))),
        is_windows=not prefix.library,
        base=base,
        made_by_uv="uv" in keys,
    )
    return _with_system_sites(tree, layout, config, keys.get(_SYSTEM_KEY))


def _with_system_sites(tree: DiskTree, layout: EnvironmentLayout, config: str, stated: str | None) -> EnvironmentLayout:
    """Add the packages of a venv's base Python, unless its `config` states that it does without them."""
    base, is_asked_for = layout.base, (stated or "").lower() == "true"
    if base and (is_asked_for or stated is None):  # `site` includes them by default
        conda = base.folder if tree.is_dir(join(base.folder, "conda-meta")) else None
        folders = base.site_folders(tree, for_venv=True)
        return layout._replace(system_sites=tuple(SiteDirectory(path, conda_prefix=conda) for path in folders))
    if is_asked_for:
        reason = "the environment also imports from the site-packages of its base Python, which cannot be found"
        doubt = Doubt(config, tree.line_of(config, _SYSTEM_KEY), reason, "give that Python with a second --venv")
        return layout._replace(system_sites=(), doubts=(doubt,))
    return layout


def _own_prefix(tree: DiskTree, folder: str, stated: str, source: str) -> tuple[Prefix, re.Match[str]]:
    """The library of the Python version that the file `source` states, and that version."""
    prefixes = [prefix for prefix in prefixes_in(tree, folder) if prefix.site_folders(tree)]
    version = _VERSION.search(" ".join([stated, *(prefix.library for prefix in prefixes)]))
    if version is None:
        raise FileError(source, "it does not say which version of Python the environment has")
    # An upgraded environment keeps the folder of its earlier Python, and conda links python3.1 to python3.12.
    # A free-threaded conda environment may have a second folder, with packages but without the standard library.
    for prefix in sorted(prefixes, key=lambda prefix: prefix.standard_library(tree) is None):
        if not prefix.library or prefix.version(tree) == (int(version[1]), int(version[2])):
            return prefix, version
    raise NslintError(f"{folder}: the environment has no site-packages folder for Python {version[0]}")


def _base_of_venv(tree: DiskTree, venv: Prefix, keys: Mapping[str, str]) -> Prefix | None:
    if not keys.get("home"):
        return None
    interpreters = [tree.path(keys["home"], name) for name in (venv.library or "python.exe", "python3", "python")]
    interpreters.append(join(venv.folder, "bin/python"))
    return next(filter(None, (installation_of(tree, interpreter, venv.library) for interpreter in interpreters)), None)


def _micro_version(tree: DiskTree, prefix: Prefix | None) -> int:
    stated = prefix.micro_version(tree) if prefix else None
    return _LATEST_MICRO if stated is None else stated
