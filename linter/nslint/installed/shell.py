"""The Python that a shell would start, with all of its `sys.path`. A folder is listed when an import reaches it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from nslint.files.disk_tree import DiskTree
from nslint.files.tree import Listing
from nslint.importsystem.explain import trace_imports
from nslint.importsystem.interpreter import Interpreter
from nslint.importsystem.locations import SITE_PACKAGES
from nslint.importsystem.sources import Sources
from nslint.installed.extensions import Extensions
from nslint.installed.find_python import ChosenPython
from nslint.installed.layout import EnvironmentLayout, find_layout, stack_layouts
from nslint.installed.standard_library import RealStandardLibrary
from nslint.installed.startup import StartupFile, read_startup_files
from nslint.model.distribution import Doubt
from nslint.model.explanations import Explanation
from nslint.model.installs import Install, NamespaceLine, PathLine, PthFile, PthLine, UnknownLine
from nslint.model.paths import ROOT, is_within, join, leaves_tree
from nslint.model.settings import PythonVersion
from nslint.pysource.import_hooks import line_that_names_search_places, names_import_system

PathEntryRole = Literal["the working directory", "the script's folder", "PYTHONPATH", "the standard library"]

_IMPORTED_NAME = re.compile(r"\bimport\s+(\w+)|__import__\(['\"](\w+)|^(\w+)[\w.]*:")


class Invocation(NamedTuple):
    """How Python is started, besides in the working directory."""

    variables: Mapping[str, str]
    script: Path | None
    assumed_python: PythonVersion  # where the environment does not tell its version
    is_isolated: bool = False  # as `python -I`: without the working directory, PYTHONPATH and the user's packages


class _LoadableTree(DiskTree):
    """The disk without the extension modules that were built for another Python."""

    def __init__(self, extensions: Extensions) -> None:
        super().__init__(os.getcwd())
        self._extensions = extensions
        self._loadable: dict[str, Listing] = {}

    def listdir(self, folder: str) -> Listing:
        if folder not in self._loadable:
            files, folders = super().listdir(folder)
            foreign = {name for name in files if self._extensions.built_for_another(f"{folder}/{name}")}
            self._loadable[folder] = Listing(files - foreign, folders)
        return self._loadable[folder]


class Shell:
    def __init__(self, choice: ChosenPython, invocation: Invocation) -> None:
        self.choice = choice
        self.invocation = invocation._replace(variables={}) if invocation.is_isolated else invocation
        self.tree = tree = DiskTree(os.getcwd())
        layouts = [find_layout(tree, tree.path(str(path))) for path in choice.paths]
        self.layout = stack_layouts(layouts, invocation.assumed_python).python
        self.stack = stack_layouts(layouts, invocation.assumed_python, self._user_site(self.layout))
        self.standard_library = RealStandardLibrary(tree, self.stack)
        self.script = None if invocation.script is None else tree.path(os.path.realpath(invocation.script))
        self.startup_files = {
            site.path: list(read_startup_files(tree, self.stack, site, from_working_directory=True).values())
            for site in self.stack.sites
        }
        self.roles = self._front_of_sys_path()
        self._added_by: dict[str, str] = {}
        self.extensions = Extensions(tree, self.layout)
        self.sources = Sources(_LoadableTree(self.extensions), ())
        self.python = Interpreter(self.sources, self.stack.release[:2], list(self._installs()), list(self.roles))

    def is_installed(self, path: str) -> bool:
        """Whether a file lies in a folder of packages or the standard library, and so is not the user's to edit."""
        return self.site_of(path) is not None or self.standard_library.holds(path)

    def is_same_place(self, one: str, other: str) -> bool:
        return os.path.realpath(self.tree.location(one)) == os.path.realpath(self.tree.location(other))

    def site_of(self, path: str) -> str | None:
        return next((site.path for site in self.stack.sites if lies_in(path, site.path)), None)

    def trace(self, modules: Sequence[str]) -> Explanation:
        explanation = trace_imports(self.python, (), modules)
        entries = (
            replace(entry, distribution=None, added_by=self.roles.get(entry.place) or self._added_by[entry.added_by])
            for entry in explanation.sys_path
            if entry.added_by or (entry.place != SITE_PACKAGES and not self.standard_library.folders)
        )
        return replace(explanation, sys_path=tuple(entries))

    @cached_property
    def unread(self) -> list[Doubt]:
        """The start-up code and archives that were not understood, and that may add places to import from."""
        doubts = list(self.stack.doubts)
        for files in self.startup_files.values():
            for file in files:
                if any(isinstance(line, UnknownLine) and self._may_add_places(line.text) for line in file.lines):
                    doubts += file.doubts[:1]
        for entry in self.roles:
            if any(os.path.isfile(place) for place in (Path(entry), *Path(entry).parents)):  # or a folder in an archive
                doubts.append(Doubt(entry, 1, "this archive is on PYTHONPATH, and nslint has not read it"))
        customising = [self.python.import_module(name).origin for name in ("sitecustomize", "usercustomize")]
        for path in filter(None, (*customising, self.script)):
            if line := self._line_that_may_add_places(path):
                doubts.append(Doubt(path, line, "this code runs first, and may change where Python looks"))
        return doubts

    def _may_add_places(self, line: str) -> bool:
        """Whether a start-up line, or a module that it imports, may add places to import from."""
        names = [name for groups in _IMPORTED_NAME.findall(line) for name in groups if name]
        if not names or names_import_system(line):
            return True
        origins = (self.python.import_module(name).origin for name in names)
        return any(self._line_that_may_add_places(origin) for origin in origins if origin)

    def _line_that_may_add_places(self, path: str) -> int | None:
        if self.standard_library.holds(path):
            return None
        return line_that_names_search_places(self.sources.read(path) or b"")

    def _front_of_sys_path(self) -> dict[str, PathEntryRole]:
        variables, roles = self.invocation.variables, dict[str, PathEntryRole]()
        is_safe_path = variables.get("PYTHONSAFEPATH") and self.stack.release >= (3, 11)
        if not is_safe_path and not self.invocation.is_isolated:
            if self.script is None:
                roles[ROOT] = "the working directory"
            else:
                roles[self.tree.path(self.script, "..")] = "the script's folder"
        stated = variables["PYTHONPATH"].split(os.pathsep) if variables.get("PYTHONPATH") else []
        for folder in (*map(self.tree.path, stated), *self.stack.on_python_path):
            roles.setdefault(folder, "PYTHONPATH")
        for folder in self.standard_library.folders:
            roles.setdefault(folder, "the standard library")
        return roles

    def _installs(self) -> Iterator[tuple[str, Install]]:
        """Each folder of packages as a path line, followed by its start-up files, which own what they add."""
        self._added_by[""] = ""
        for site, files in self.startup_files.items():
            for file in (StartupFile(site, (PathLine(site),)), *files):
                name = f"{len(self._added_by):09}"  # the model runs start-up files in the order of their names
                self._added_by[name] = "" if file.path == site else file.path.rpartition("/")[2]
                lines = tuple(placed for line in file.lines for placed in self._placed(line, site))
                yield file.path, Install(pth_files=(PthFile(name, lines),))

    def _placed(self, line: PthLine, site: str) -> Iterator[PthLine]:
        if not isinstance(line, NamespaceLine) or line.folder is not None:
            yield line
        elif self.tree.is_dir(folder := join(site, *line.name.split("."))):
            yield NamespaceLine(line.name, folder)

    def _user_site(self, layout: EnvironmentLayout) -> str | None:
        variables = self.invocation.variables
        is_off = self.invocation.is_isolated or variables.get("PYTHONNOUSERSITE", "0") not in ("", "0")
        if is_off or layout.base is None or (layout.kind == "venv" and layout.system_sites is None):
            return None
        version = "{}.{}".format(*layout.release or self.invocation.assumed_python)
        home = os.path.expanduser("~")
        if layout.is_windows:
            base, below = os.path.join(variables.get("APPDATA") or home, "Python"), "Python" + version.replace(".", "")
        elif ".framework/" in layout.base.folder:
            base, below = f"{home}/Library/Python/{version}", "lib/python"
        else:
            base, below = f"{home}/.local", f"lib/{layout.base.library}"
        folder = self.tree.path(variables.get("PYTHONUSERBASE") or base, below, "site-packages")
        return folder if self.tree.is_dir(folder) else None


def lies_in(path: str, folder: str) -> bool:
    """`is_within` for the paths of a DiskTree, where an absolute one is outside the working directory."""
    return not leaves_tree(path) if folder == ROOT else is_within(path, folder)
