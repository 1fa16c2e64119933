"""What installing one distribution leaves in site-packages: files, and `.pth` lines that act when Python starts.

Every folder and source file named here is a path in the tree.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple

# `compat` and `strict` are setuptools' other editable modes; `path` puts the source roots on PYTHONPATH.
Mode = Literal["wheel", "editable", "path", "compat", "strict"]

NO_FILES: Mapping[str, str] = MappingProxyType({})


class PathLine(NamedTuple):
    """A folder appended to `sys.path`. It exposes all that is in it, shipped or not."""

    folder: str


class LinkTree(NamedTuple):
    """A folder of links appended to `sys.path` (setuptools' strict mode): path in it -> source file."""

    files: Mapping[str, str]


class MappingFinder(NamedTuple):
    """setuptools' editable finder, appended to `sys.meta_path`, with its two tables."""

    mapping: Mapping[str, str]  # import name -> a package's folder, or a module's path without its suffix
    namespaces: Mapping[str, tuple[str, ...]]
    placeholder: str  # the entry that it appends to `sys.path` when `namespaces` is not empty


class RedirectFinder(NamedTuple):
    """The finder of the `editables` library, shared by all who use it: top-level name -> source file."""

    mapping: Mapping[str, str]


class FrontFinder(NamedTuple):
    """A finder put ahead of all others on `sys.meta_path`, serving the wheel's own files from the source tree."""

    backend: str
    files: Mapping[str, str]  # path in the wheel -> source file
    # For a folder without `__init__.py`, scikit-build-core adds the other portions; meson-python gives only its own.
    merges_namespaces: bool


class NamespaceLine(NamedTuple):
    """A line of `-nspkg.pth`, which fixes a package in `sys.modules` without running its `__init__.py`."""

    name: str
    folder: str | None  # the package's own folder; None for its place in site-packages


class UnknownLine(NamedTuple):
    """Start-up code that nslint does not understand, and so leaves out of the simulation."""

    text: str


PthLine = PathLine | LinkTree | MappingFinder | RedirectFinder | FrontFinder | NamespaceLine | UnknownLine


class PthFile(NamedTuple):
    name: str  # `site` reads these files sorted by name, which decides the order of `sys.path`
    lines: tuple[PthLine, ...]


class SitePlace(NamedTuple):
    """One of the folders of packages that an installed environment stacks. A plan has only the first."""

    rank: int = 0  # lower ones are searched first
    place: str = "site-packages"  # what a trace calls it


class Install(NamedTuple):
    files: Mapping[str, str] = NO_FILES  # path in site-packages -> source file
    pth_files: tuple[PthFile, ...] = ()
    python_path: tuple[str, ...] = ()  # folders ahead of site-packages
    site: SitePlace = SitePlace()  # where `files` and `pth_files` lie

    @property
    def lines(self) -> list[PthLine]:
        return [line for pth in self.pth_files for line in pth.lines]


class Step(NamedTuple):
    """One entry of a plan: a distribution, named by its folder, and how it is installed."""

    mode: Mode
    distribution: str


Plan = tuple[Step, ...]
