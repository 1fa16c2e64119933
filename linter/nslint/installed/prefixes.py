"""Where an installation of Python keeps its standard library and its packages, as `site` and `getpath` decide."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NamedTuple

from nslint.files.disk_tree import DiskTree
from nslint.model.paths import join

LIBRARY_NAME = re.compile(r"(?:python|pypy|graalpy)(\d{1,3})\.(\d{1,3})t?")
_WINDOWS_DLL = re.compile(r"python(3)(\d+)t?\.dll", re.IGNORECASE)
_MICRO_VERSION = re.compile(rb"#define PY_MICRO_VERSION\s+(\d{1,3})")


class Prefix(NamedTuple):
    """A folder that holds `lib/python3.12`, or on Windows `Lib`."""

    folder: str
    library: str  # `python3.12`; empty for the Windows layout

    @property
    def is_free_threaded(self) -> bool:
        return self.library.endswith("t")

    def standard_library(self, tree: DiskTree) -> str | None:
        places = [f"lib/{self.library}", f"lib64/{self.library}"] if self.library else ["Lib"]
        folders = (join(self.folder, place) for place in places)
        return next((folder for folder in folders if os.path.isfile(tree.location(f"{folder}/os.py"))), None)

    def version(self, tree: DiskTree) -> tuple[int, int] | None:
        names = [self.library] if self.library else sorted(tree.listdir(self.folder).files)
        matches = (LIBRARY_NAME.fullmatch(name) or _WINDOWS_DLL.fullmatch(name) for name in names)
        return next(((int(match[1]), int(match[2])) for match in matches if match), None)

    def micro_version(self, tree: DiskTree) -> int | None:
        header = join(self.folder, "include", self.library, "patchlevel.h")
        match = _MICRO_VERSION.search(tree.read(header)) if tree.is_file(header) else None
        return int(match[1]) if match else None

    def site_folders(self, tree: DiskTree, *, for_venv: bool = False) -> list[str]:
        """Return the existing folders of packages in `sys.path` order. Where `lib64` links to `lib`, that is kept."""
        by_location: dict[str, str] = {}
        for place in self._site_places(tree, for_venv):
            if tree.is_dir(folder := join(self.folder, place)):
                by_location[os.path.realpath(tree.location(folder))] = folder
        return list(by_location.values())

    def _site_places(self, tree: DiskTree, for_venv: bool) -> list[str]:
        if not self.library:
            return ["Lib/site-packages"]
        usual = [f"lib64/{self.library}/site-packages", f"lib/{self.library}/site-packages"]
        debian = [f"local/lib/{self.library}/dist-packages", "lib/python3/dist-packages"]
        debian.append(f"lib/{self.library}/dist-packages")
        # Debian and Fedora patch `site`, and their patches are all that tells their Pythons from others.
        library = self.standard_library(tree)
        if library is None or not tree.is_file(f"{library}/site.py"):
            return usual + debian
        source = tree.read(f"{library}/site.py")
        if b"dist-packages" in source:
            return usual[1:] + debian if for_venv else debian
        return [f"local/{place}" for place in usual] + usual if b"RPM_BUILD_ROOT" in source else usual


def prefixes_in(tree: DiskTree, folder: str) -> list[Prefix]:
    """Return a prefix for each Python that has a library in this folder, the newest first."""
    names = tree.listdir(join(folder, "lib")).folders | tree.listdir(join(folder, "lib64")).folders
    matches = filter(None, map(LIBRARY_NAME.fullmatch, sorted(names)))
    newest_first = sorted(matches, key=lambda match: (-int(match[1]), -int(match[2])))
    found = [Prefix(folder, match[0]) for match in newest_first]
    if "Lib" in tree.listdir(folder).folders:
        found.append(Prefix(folder, ""))
    return found


def installation_of(tree: DiskTree, interpreter: str, library: str | None = None) -> Prefix | None:
    """The nearest folder above an interpreter that has its standard library. `library` names that, if it is known."""
    location = Path(os.path.realpath(tree.location(interpreter)))
    libraries = [] if library is None else [library]
    if library is None and (match := LIBRARY_NAME.fullmatch(location.name)):
        libraries = [match[0], f"{match[0]}t"]  # a free-threaded build installs `python3.14` beside `python3.14t`
    for folder in location.parents[:2]:  # `bin/python3`, or `python.exe` in the prefix itself
        for prefix in prefixes_in(tree, tree.path(str(folder))):
            if (not libraries or prefix.library in libraries) and prefix.standard_library(tree):
                return prefix
    return None
