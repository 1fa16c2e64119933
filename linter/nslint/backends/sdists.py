"""The wheel that `uv build` and `python -m build` make: they build the sdist, and then the wheel from that."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from importlib import import_module
from typing import NamedTuple

from nslint.backends import read_distribution
from nslint.backends.project import Project
from nslint.backends.refusals import BuildError
from nslint.files.toml import Table, read_toml
from nslint.files.tree import ListedTree
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.paths import ROOT, is_within, parent, prefix, relative

# Each has a module `sdist` with a function `pack`. The other backends put into the sdist whatever their wheel takes
# from the project's folder, or leave the choice to git.
_NARROWING_BACKENDS = ("setuptools", "hatchling", "poetry", "flit")


class Cause(NamedTuple):
    """The setting that keeps a file out of the sdist."""

    path: str
    line: int
    reason: str
    hint: str

    @classmethod
    def at(cls, table: Table, key: str, complaint: str, hint: str) -> Cause:
        return cls(table.path, table.line(key), f"{table.dotted(key)} {complaint}", hint)


class Packed(NamedTuple):
    """What an sdist holds of the files that were asked about."""

    files: Mapping[str, str]  # where a file lies once the sdist is unpacked over the project's folder -> its source
    blame: Callable[[str], Cause]  # why a source file of the project's folder is not among them
    is_configured: bool  # the project has settings for its sdist, which shows that one is built


class Loss(NamedTuple):
    cause: Cause
    files: list[str]  # the modules that the wheel then lacks, as paths in the wheel
    refusal: str = ""  # instead, why the wheel cannot be built from the sdist at all
    is_configured: bool = False  # as in `Packed`


def loss_through_sdist(project: Project, distribution: Distribution) -> Loss | None:
    """What the way through the sdist costs this wheel. None for nothing, and where it is not known."""
    try:
        return _loss(project, distribution) if distribution.backend in _NARROWING_BACKENDS else None
    except FileError:
        return None  # a fault in the sdist's own settings: that build stops with its own message


def _loss(project: Project, distribution: Distribution) -> Loss | None:
    pack: Callable[[Project, Distribution, Collection[str]], Packed | None]
    pack = import_module(f"{__package__}.{distribution.backend}.sdist").pack
    tree = project.tree
    modules = {path: file for path, file in distribution.files.items() if path.endswith(".py") and tree.is_file(file)}
    needed = set(modules.values())
    if distribution.selection.skips_unasked:
        needed.update(inits_above(project, needed))
    # Nearly every sdist holds them all, which settles it without a look at the project's other files.
    packed = pack(project, distribution, needed)
    if packed is None or needed <= packed.files.keys():
        return None
    packed = pack(project, distribution, tree.walk(project.folder)) or packed
    files = packed.files
    absent = sorted(needed - files.keys())
    if not absent:
        return None
    if outside := next((file for file in absent if not is_within(file, project.folder)), None):
        return Loss(_outside(distribution, outside), [], f"{outside} is not there")
    try:
        rebuilt = _rebuilt(project, files)
    except BuildError as error:
        return Loss(packed.blame(absent[-1]), [], error.reason)
    if "wheel" not in rebuilt.installs:
        return Loss(packed.blame(absent[-1]), [], "the backend finds no package in it")
    lost = sorted(modules.keys() - rebuilt.files.keys())
    if not lost or rebuilt.doubts:
        return None
    culprit = next((modules[path] for path in lost if modules[path] not in files), absent[0])
    return Loss(packed.blame(culprit), lost, is_configured=packed.is_configured)


def _rebuilt(project: Project, files: Mapping[str, str]) -> Distribution:
    """The project as it is read where nothing but its unpacked sdist is there."""
    sources = {relative(path, project.folder): file for path, file in files.items() if is_within(path, project.folder)}
    tree = ListedTree(sources, lambda path: project.tree.read(sources[path]), from_git=project.tree.from_git)
    unpacked = Project(tree, ROOT, read_toml(tree, "pyproject.toml"), project.python)
    return read_distribution(unpacked)


def inits_above(project: Project, sources: Collection[str]) -> list[str]:
    """`find_packages()` enters only folders with an `__init__.py`, also where it is told not to ship that file."""
    folders: set[str] = set()
    for folder in set(map(parent, sources)):
        while folder not in folders and folder != project.folder and is_within(folder, project.folder):
            folders.add(folder)
            folder = parent(folder)
    return [init for folder in folders if project.tree.is_file(init := f"{prefix(folder)}__init__.py")]


def _outside(distribution: Distribution, source: str) -> Cause:
    reason = f"{source} lies outside the project's folder, and so is not in the sdist"
    hint = "move it into the project, or build and publish only the wheel (`uv build --wheel`)"
    return Cause(distribution.project_file, 1, reason, hint)
