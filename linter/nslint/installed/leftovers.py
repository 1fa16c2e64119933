"""The damage that installing and uninstalling left behind."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from nslint.files.tree import Tree
from nslint.importsystem.sources import Sources
from nslint.installed.contents import SiteContents
from nslint.installed.distributions import InstalledDistribution
from nslint.model.distribution import Distribution
from nslint.model.names import module_name
from nslint.model.paths import join
from nslint.repository import Leftover

_LARGEST_STUB = 2048  # bytes: an `extend_path` line under a licence header


def damaged_files(
    tree: Tree, site: str, installed: InstalledDistribution, contents: SiteContents, paths: Mapping[str, str]
) -> Iterator[Leftover]:
    """Yield the files of a distribution that another has overwritten, and those that were deleted.

    `paths` maps each `InstalledDistribution.info` to its `Distribution.path`.
    """
    own = paths[installed.info]
    by_winners: dict[tuple[str, ...], list[str]] = {}
    for file, winners in contents.overwritten.get(installed.info, {}).items():
        if module_name(file) and not _nothing_lost(tree, join(site, file), installed.claims[file].size):
            by_winners.setdefault(tuple(paths[winner] for winner in winners), []).append(file)
    for others, files in by_winners.items():
        yield Leftover("overwritten", join(site, files[0]), own, others, tuple(files))

    absent = installed.claims.keys() - contents.files
    deleted = sorted(file for file in absent if module_name(file) and file + "c" not in contents.files)
    if deleted:
        record = f"{installed.info}/RECORD"
        yield Leftover("deleted", record if tree.is_file(record) else installed.info, own, files=tuple(deleted))


def cache_only_folders(site: str, contents: SiteContents, editables: Sequence[Distribution]) -> Iterator[Leftover]:
    """Yield the folders that hold only `__pycache__`.

    Each is a namespace package, which Python prefers to what an editable install's finder would serve.
    """
    for folder in contents.cache_only:
        if module_name(f"{folder}/__init__.py"):
            rivals = (
                editable.path
                for editable in editables
                if {f"{folder}/__init__.py", f"{folder}.py"} & editable.files.keys()
            )
            yield Leftover("cache-only", join(site, folder), next(rivals, site), files=(folder,))


def _nothing_lost(tree: Tree, path: str, lost_size: str) -> bool:
    """Whether an overwritten `__init__.py` was empty or a namespace stub, as far as its size in RECORD tells."""
    if not (path.endswith("/__init__.py") and lost_size.isdecimal()):
        return False
    size = int(lost_size[:12])
    return size <= 2 or (size <= _LARGEST_STUB and Sources(tree, ()).effect(path) != "plain")
