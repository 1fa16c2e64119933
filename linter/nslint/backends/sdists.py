"""The wheel that `uv build` and `python -m build` make: they build the sdist, and then the wheel from that."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from importlib import import_module
from typing import NamedTuple

from nslint.backends import read_distribution
from nslint.backends.described_files import outside_files
from nslint.backends.project import Project
from nslint.backends.refusals import BuildError
from nslint.backends.required_metadata import unmet_demand
from nslint.files.toml import Table, read_toml
from nslint.files.tree import ListedTree
from nslint.model.distribution import Distribution, ScriptInput
from nslint.model.errors import FileError
from nslint.model.names import required_name
from nslint.model.paths import ROOT, is_within, join, parent, prefix, relative
from nslint.model.wording import listed

# Each has a module `sdist` with a function `pack`. The other backends put into the sdist whatever their wheel takes
# from the project's folder, or leave the choice to git.
_NARROWING_BACKENDS = ("setuptools", "hatchling", "poetry", "flit")
THE_CODE = "the code"  # what an sdist lacks, where that is modules
_OR_ONLY_THE_WHEEL = "or build and publish only the wheel (`uv build --wheel`)"
_UNPACKED = "+"  # a folder's name that no setting or ignore file is likely to hold


class ExcludingSetting(NamedTuple):
    """The setting that keeps a file out of the sdist."""

    path: str
    line: int
    reason: str
    hint: str

    @classmethod
    def at(cls, table: Table, key: str, complaint: str, hint: str) -> ExcludingSetting:
        return cls(table.path, table.line(key), f"{table.dotted(key)} {complaint}", hint)


class Packed(NamedTuple):
    """What an sdist holds of the files that were asked about."""

    files: Mapping[str, str]  # where a file lies once the sdist is unpacked over the project's folder -> its source
    blame: Callable[[str], ExcludingSetting]  # why a source file of the project's folder is not among them
    is_configured: bool  # the project has settings for its sdist, which shows that one is built


class NoWheel(NamedTuple):
    """No wheel can be built from the sdist."""

    cause: ExcludingSetting
    lacking: str  # what the build needs, and the sdist does not hold


class IncompleteWheel(NamedTuple):
    """The wheel that is built from the sdist lacks files."""

    files: list[str]  # modules and data files, as paths in the wheel
    blame: Callable[[str], ExcludingSetting]  # the cause for one of the `files`
    is_configured: bool  # the project has settings for its sdist


SdistLoss = NoWheel | IncompleteWheel


def loss_through_sdist(project: Project, distribution: Distribution) -> SdistLoss | None:
    """What the way through the sdist costs this wheel. None for nothing, and where it is not known."""
    if distribution.refusal:
        return None
    try:
        if loss := _outside_metadata_file(project, distribution):
            return loss
        is_followed = distribution.backend in _NARROWING_BACKENDS and not distribution.doubts
        return _loss(project, distribution) if is_followed else None
    except FileError:
        return None  # a fault in the sdist's own settings: that build stops with its own message


def _outside_metadata_file(project: Project, distribution: Distribution) -> NoWheel | None:
    found = list(outside_files(project, distribution.backend))
    has_own_backend = "backend-path" in project.pyproject.table("build-system")
    if not found or has_own_backend or any(outside.fails == "wheel" for outside in found):
        return None
    table, key, name = found[0].setting
    return NoWheel(ExcludingSetting.at(table, key, found[0].complaint, found[0].hint), name)


def _loss(project: Project, distribution: Distribution) -> SdistLoss | None:
    pack: Callable[[Project, Distribution, Collection[str]], Packed | None]
    pack = import_module(f"{__package__}.{distribution.backend}.sdist").pack
    tree = project.tree
    sources = set(filter(tree.is_file, distribution.files.values())) | distribution.selection.idle
    if distribution.selection.skips_unasked:
        sources.update(inits_above(project, sources))
    inputs = {needed.file for needed in distribution.script_inputs if tree.is_file(needed.file)}
    # Nearly every sdist holds them all, which settles it without a look at the project's other files.
    packed = pack(project, distribution, sources | inputs)
    if packed is None or sources | inputs <= packed.files.keys():
        return None
    packed = pack(project, distribution, tree.walk(project.folder)) or packed
    absent = sorted(sources - packed.files.keys(), key=lambda path: (path.endswith(".py"), path))
    unpacked = _unpacked(project, packed.files)

    def absent_for(error: BuildError) -> list[str]:
        missing = _in_checkout(error.missing, unpacked, project) if error.missing else None
        return [path for path in absent if missing and is_within(path, missing)]

    def refused(culprits: list[str]) -> NoWheel | None:
        if not culprits:
            return None
        has_code = any(source.endswith(".py") for source in sources.difference(absent))
        lacking = THE_CODE if culprits[-1].endswith(".py") and not has_code else project.written(culprits[-1])
        return NoWheel(_blame(project, distribution, packed, culprits[-1]), lacking)

    try:
        rebuilt = read_distribution(unpacked)
    except BuildError as error:
        return refused(absent_for(error) or absent)
    if loss := _lacking_script_input(project, unpacked, rebuilt):
        return loss
    if (demand := unmet_demand(unpacked, rebuilt)) and absent_for(demand):
        return refused(absent_for(demand))
    if "wheel" not in rebuilt.installs:
        return refused(absent)
    lost = _lost_files(distribution, rebuilt)
    if not lost or not absent:
        return None
    culprit = next((source for path in lost if (source := distribution.files[path]) not in packed.files), absent[-1])

    def blame(path: str) -> ExcludingSetting:
        source = distribution.files[path]
        return _blame(project, distribution, packed, culprit if source in packed.files else source)

    return IncompleteWheel(lost, blame, packed.is_configured)


def _lost_files(distribution: Distribution, rebuilt: Distribution) -> list[str]:
    """Return the wheel's paths that the rebuilt wheel lacks, modules first."""
    if rebuilt.doubts or (distribution.selection.wants_nothing and not rebuilt.files):
        return []  # not known; or the empty wheel that the settings ask for
    return sorted(distribution.files.keys() - rebuilt.files.keys(), key=lambda path: (not path.endswith(".py"), path))


def _blame(project: Project, distribution: Distribution, packed: Packed, source: str) -> ExcludingSetting:
    if is_within(source, project.folder):
        return packed.blame(source)
    reason = f"{project.written(source)} lies outside the project's folder, and so is not in the sdist"
    hint = f"have the settings name a copy of it inside the project, {_OR_ONLY_THE_WHEEL}"
    line = project.tree.line_of(distribution.project_file, project.written(source))
    return ExcludingSetting(distribution.project_file, line, reason, hint)


def _lacking_script_input(project: Project, unpacked: Project, rebuilt: Distribution) -> NoWheel | None:
    """Return the loss if setup.py needs a file that the sdist lacks.

    It has been followed in the unpacked sdist, so a file that it reads only if it is there does not count.
    """
    lacking: dict[str, ScriptInput] = {}
    for needed in rebuilt.script_inputs:
        source = _in_checkout(needed.file, unpacked, project)
        name = project.written(source)
        is_installed = needed.is_imported and project.build_requirement(required_name(name.removesuffix(".py")))
        if project.tree.is_file(source) and not unpacked.tree.is_file(needed.file) and not is_installed:
            lacking.setdefault(name, needed)
    if not lacking:
        return None
    names = list(lacking)
    first = lacking[names[0]]
    reason = f"setup.py {'imports' if first.is_imported else 'reads'} {names[0]} whenever it runs"
    hint = f"end MANIFEST.in with the line `include {' '.join(names)}`"
    if outside := next((name for name in names if name.startswith("../")), None):
        hint = f"have setup.py read a copy of {outside} that MANIFEST.in includes, {_OR_ONLY_THE_WHEEL}"
    return NoWheel(ExcludingSetting(project.path("setup.py"), first.line, reason, hint), listed(names))


def _unpacked(project: Project, files: Mapping[str, str]) -> Project:
    """The project where nothing but its unpacked sdist is there. It lies as deep, so that `..` leads somewhere."""
    folder = ROOT if project.folder == ROOT else "/".join(_UNPACKED for _ in project.folder.split("/"))
    inside = {path: source for path, source in files.items() if is_within(path, project.folder)}
    sources = {prefix(folder) + relative(path, project.folder): source for path, source in inside.items()}
    sources[join(folder, "PKG-INFO")] = project.pyproject.path  # only its presence counts
    tree = ListedTree(sources, lambda path: project.tree.read(sources[path]), from_git=project.tree.from_git)
    return Project(tree, folder, read_toml(tree, join(folder, "pyproject.toml")), project.python)


def _in_checkout(path: str, unpacked: Project, project: Project) -> str:
    """The place in the repository that stands to the project as this path does to its unpacked sdist."""
    return project.path(unpacked.written(path))


def inits_above(project: Project, sources: Collection[str]) -> list[str]:
    """Return the `__init__.py` files above the sources. `find_packages()` needs them, even if they do not ship."""
    folders: set[str] = set()
    for folder in set(map(parent, sources)):
        while folder not in folders and folder != project.folder and is_within(folder, project.folder):
            folders.add(folder)
            folder = parent(folder)
    return [init for folder in folders if project.tree.is_file(init := f"{prefix(folder)}__init__.py")]
