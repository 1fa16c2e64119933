"""Where an environment keeps its packages, and for which Python, told from its files alone."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from nslint.files.lazy import DiskTree
from nslint.model.distribution import Doubt
from nslint.model.errors import FileError, NslintError
from nslint.model.paths import join

_VERSION = re.compile(r"(\d{1,3})\.(\d{1,3})(?:\.(\d{1,3}))?")
_CONDA_PYTHON = re.compile(r"python-\d[^-]*-[^-]+\.json")
_SYSTEM_KEY = "include-system-site-packages"


class Layout(NamedTuple):
    folder: str
    marker: str  # its pyvenv.cfg or conda-meta
    site: str
    release: tuple[int, int, int]
    doubts: tuple[Doubt, ...]


def find_layout(tree: DiskTree, folder: str) -> Layout:
    doubts = []
    if tree.is_file(marker := join(folder, "pyvenv.cfg")):
        pairs = (line.partition("=") for line in tree.text(marker).splitlines())
        keys = {key.strip().lower(): value.strip() for key, _, value in pairs}
        stated = keys.get("version_info") or keys.get("version", "")
        if keys.get(_SYSTEM_KEY, "").lower() == "true":
            reason = "the environment also imports from its base Python's site-packages, which nslint has not read"
            doubts.append(Doubt(marker, tree.line_of(marker, _SYSTEM_KEY), reason))
    elif tree.is_dir(marker := join(folder, "conda-meta")):
        stated = max(filter(_CONDA_PYTHON.fullmatch, tree.listdir(marker).files), default="")
    elif tree.is_dir(folder):
        raise NslintError(f"{folder}: this is not an environment: it holds neither pyvenv.cfg nor conda-meta")
    else:
        raise NslintError(f"{folder}: there is no such folder")

    sites = _site_folders(tree, folder)
    version = _VERSION.search(stated) or next(filter(None, (_VERSION.search(name) for name, _ in sites)), None)
    if version is None:
        raise FileError(marker, "it does not say which version of Python the environment has")
    # An upgraded environment keeps the folder of its earlier Python, and conda links python3.1 to python3.12.
    own = [site for name, site in sites if not name or re.fullmatch(rf"\D+{version[1]}\.{version[2]}t?", name)]
    if not own:
        raise NslintError(f"{folder}: the environment has no site-packages folder for Python {version[0]}")
    doubts += [
        Doubt(marker, 1, f"the environment has a second folder of packages, {site}, which nslint has not read")
        for site in own[1:]
        if any(tree.listdir(site)) and not os.path.samefile(tree.location(site), tree.location(own[0]))
    ]
    release = (int(version[1]), int(version[2]), int(version[3] or 0))
    return Layout(folder, marker, own[0], release, tuple(doubts))


def _site_folders(tree: DiskTree, folder: str) -> list[tuple[str, str]]:
    """Each site-packages, with the name of the folder above it (`python3.12`), which Windows does without."""
    places = [
        (name, join(folder, library, name, "site-packages"))
        for library in ("lib", "lib64")
        for name in sorted(tree.listdir(join(folder, library)).folders)
        if name.startswith(("python", "pypy", "graalpy"))
    ]
    return [place for place in (*places, ("", join(folder, "Lib/site-packages"))) if tree.is_dir(place[1])]
