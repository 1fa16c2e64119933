"""The standard library of a real Python: what lies in its folders, what is built in, and what was left out of it."""

from __future__ import annotations

import sys
from functools import cached_property

from nslint.files.disk_tree import DiskTree
from nslint.importsystem.stdlib import BEFORE_SYS_PATH, standard_library
from nslint.installed.layout import Stack
from nslint.model.names import module_stem
from nslint.model.paths import join

_LOADED_AT_START_UP = BEFORE_SYS_PATH | {"encodings", "site", "stat", "genericpath", "_collections_abc", "__main__"}
_WINDOWS_ONLY = frozenset({"msilib", "msvcrt", "nt", "winreg", "winsound", "_msi", "_overlapped", "_winapi", "_wmi"})
_POSIX_ONLY = frozenset({"fcntl", "grp", "posix", "pwd", "readline", "resource", "syslog", "termios", "_curses"})
# These are built only where their C library is at hand.
_OPTIONAL_EXTENSIONS = frozenset(
    {"_bz2", "_ctypes", "_curses", "_dbm", "_gdbm", "_lzma", "_sqlite3", "_ssl", "_tkinter", "readline"}
)
# Written in C, and so perhaps part of the interpreter. The other public modules are there as files, or not at all.
_COMPILED = frozenset(
    {"_thread", "array", "atexit", "audioop", "binascii", "cmath", "errno", "faulthandler", "math", "mmap", "pyexpat"}
    | {"select", "unicodedata", "zipimport", "zlib"}
)
_ADDED_BEFORE_3_10 = {"contextvars": (3, 7), "dataclasses": (3, 7), "graphlib": (3, 9), "zoneinfo": (3, 9)}
_OLDEST_AND_NEWEST = ((3, 10), (3, 99))


class RealStandardLibrary:
    def __init__(self, tree: DiskTree, stack: Stack) -> None:
        self._tree = tree
        self._names = standard_library(stack.release[:2])
        self._release = stack.release
        self._is_windows = stack.python.is_windows
        base = stack.python.base
        library = base.standard_library(tree) if base else None
        self.folders: list[str] = []  # none where the environment's base Python was not found
        if base and library:
            self.folders = [library, join(base.folder, "DLLs") if self._is_windows else f"{library}/lib-dynload"]
        self._starts = tuple(f"{folder}/" for folder in self.folders)
        self._packages_inside = (f"{library}/site-packages/", f"{library}/dist-packages/")

    def holds(self, path: str) -> bool:
        return path.startswith(self._starts) and not path.startswith(self._packages_inside)

    def is_built_in(self, name: str) -> bool:
        """Whether Python has a top-level module without a look at `sys.path`."""
        if name in _LOADED_AT_START_UP:
            return True
        if name in self._on_disk or self.why_absent(name):
            return False
        if name == "_scproxy":
            return sys.platform == "darwin"
        if name == "spwd":
            return sys.platform == "linux" and not self._is_windows and self._release < (3, 13)
        is_private = name.startswith("_") and name in sys.stdlib_module_names
        return (
            is_private
            or name in _WINDOWS_ONLY | _POSIX_ONLY
            or (bool(self.folders) and name in _COMPILED & self._names)
        )

    def why_absent(self, name: str) -> str | None:
        """For a top-level module that other Pythons of this version have, a clause that says why this one has not."""
        if name in self._on_disk:
            return None
        if self.is_for_another_system(name):
            return "Windows does not have it" if self._is_windows else "only Windows has it"
        if self.folders and name in self._names and name not in _COMPILED | _LOADED_AT_START_UP:
            return "this Python came before it" if self._predates(name) else "this Python was installed without it"
        # Some builds link every extension into the interpreter. One that keeps `_json` as a file does not.
        if name in _OPTIONAL_EXTENSIONS and "_json" in self._on_disk:
            return "this Python was built or installed without it"
        return None

    def is_for_another_system(self, name: str) -> bool:
        return name in (_POSIX_ONLY if self._is_windows else _WINDOWS_ONLY)

    def is_in_another_version(self, name: str) -> bool:
        return name not in self._names and any(name in standard_library(version) for version in _OLDEST_AND_NEWEST)

    def _predates(self, name: str) -> bool:
        return self._release < _ADDED_BEFORE_3_10.get(name, (0, 0))

    @cached_property
    def _on_disk(self) -> set[str | None]:
        listings = [self._tree.listdir(folder) for folder in self.folders]
        return {name for files, folders in listings for name in (*map(module_stem, files), *folders)}
