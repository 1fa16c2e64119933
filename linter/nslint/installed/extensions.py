"""Which extension modules a Python loads: those built for its version, its ABI and its system."""

from __future__ import annotations

import re
from functools import cached_property

from nslint.files.disk_tree import DiskTree
from nslint.installed.layout import EnvironmentLayout
from nslint.model.names import module_stem
from nslint.model.paths import basename

# `.cpython-313t-x86_64-linux-gnu.so`, `.cp312-win_amd64.pyd`, `.pypy310-pp73-darwin.so`
_TAG = re.compile(
    r"\.(?P<implementation>cpython-|cp|pypy)(?P<version>\d+)(?P<flags>[a-z]*)(?:-pp\d+)?(?:-(?P<platform>[^./]+))?"
    r"\.(?:so|pyd)$"
)
_BUILD_SETTINGS = re.compile(r"_sysconfigdata_[a-z]*_(?:linux|darwin)_(.+)\.py")
_ELF = b"\x7fELF"
_MACH_O = (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")  # for one processor, and universal
_ELF_PROCESSORS = {b"\x3e\x00": "x86_64", b"\xb7\x00": "aarch64"}  # by `e_machine`, at offset 18


class Extensions:
    """Judges the extension modules of one environment. Whatever its files do not tell is taken to fit."""

    def __init__(self, tree: DiskTree, python: EnvironmentLayout) -> None:
        self._tree = tree
        self._python = python

    def built_for_another(self, path: str) -> str | None:
        """For an extension module that this Python cannot load, words that complete "it was built for"."""
        if not path.endswith((".so", ".pyd")) or module_stem(basename(path)) is None:
            return None
        tag = _TAG.search(path)
        if tag and (python := self._other_python(tag)):
            return python
        if self._python.kind != "packages" and path.endswith(".pyd") != self._python.is_windows:
            return "another system than Windows" if self._python.is_windows else "Windows"
        if self._platform is None:
            return None
        platform = tag["platform"] if tag else self._platform_in_header(path)
        fits = platform is None or self._platform.startswith(platform)
        return None if fits else f"another system, {platform}, and this Python for {self._platform}"

    def _other_python(self, tag: re.Match[str]) -> str | None:
        release, base = self._python.release, self._python.base
        if release and tag["version"] != "{}{}".format(*release):
            return "another Python than {}.{}".format(*release)
        if base is None or not base.library:
            return None
        if (tag["implementation"] == "pypy") != base.library.startswith("pypy"):
            return "another implementation of Python"
        if ("t" in tag["flags"]) != base.is_free_threaded:
            return "a Python that is not free-threaded" if base.is_free_threaded else "a free-threaded Python"
        return None

    @cached_property
    def _platform(self) -> str | None:
        """This Python's platform, as the names of its own extensions or of its build settings spell it."""
        library = self._python.base.standard_library(self._tree) if self._python.base else None
        if library is None:
            return None
        tags = map(_TAG.search, self._tree.listdir(f"{library}/lib-dynload").files)
        settings = map(_BUILD_SETTINGS.fullmatch, self._tree.listdir(library).files)
        platforms = {tag["platform"] for tag in tags if tag} or {match[1] for match in settings if match}
        return platforms.pop() if len(platforms) == 1 else None

    def _platform_in_header(self, path: str) -> str | None:
        """Read the start of a platform's name from the header of a file such as `x.abi3.so`, whose name has none."""
        try:
            with open(self._tree.location(path), "rb") as file:
                header = file.read(20)
        except OSError:
            return None
        if header.startswith(_MACH_O):
            return "darwin"
        return _ELF_PROCESSORS.get(header[18:]) if header.startswith(_ELF) else None
