"""What the user points at, and its files."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from nslint.api.find_root import Enclosing, enclosing_repository, has_configuration, nearest_project
from nslint.api.paths import sort_paths
from nslint.files.disk_tree import DiskTree
from nslint.files.tree import Tree
from nslint.files.working_tree import working_tree
from nslint.model.errors import NslintError
from nslint.model.paths import ROOT, is_within, relative


class Inventory(NamedTuple):
    source: str  # what messages call it
    text: str


class Target(NamedTuple):
    """What to look at, and how to configure the look."""

    root: Path | None = Path()  # None where only archives are given
    archives: Sequence[Path] = ()
    venv: Path | None = None
    later_venvs: Sequence[Path] = ()  # searched after `venv`, in this order
    inventory: Inventory | None = None
    env: str | None = None
    staged: bool = False
    use_git: bool = True
    config_file: Path | None = None
    flags: Mapping[str, Any] = {}  # by configuration key
    folder: str = ROOT  # the checked folder, from the root. Shown paths start there
    reported: tuple[str, ...] = ()  # the folders and files, from the root, that the report is about; empty for all
    is_path_given: bool = True  # false where the working directory stands in for one
    root_reason: str = "it is the given folder"

    @classmethod
    def at(cls, paths: Sequence[Path]) -> Target:
        """Make a target from at most one folder, which is the root, and any number of wheels and sdists."""
        archives, sources = sort_paths(paths)
        for path in sources:
            if path.is_file():
                raise NslintError(f"{path}: this is a file. Give a repository's folder, a wheel or an sdist.")
        if len(sources) > 1:
            raise NslintError("give one folder at a time")
        return cls(sources[0] if sources else None, archives, is_path_given=bool(paths))

    @classmethod
    def around(cls, paths: Sequence[Path], *, isolated: bool = False, config_file: Path | None = None) -> Target:
        """Make a target from archives, and from folders and files of one repository, whose root lies above them."""
        archives, sources = sort_paths(paths)
        target = cls(None, archives, config_file=config_file, is_path_given=bool(paths))
        if not sources:
            return target
        root, reason, _ = _root_of(sources, isolated, config_file)
        return target._replace(root_reason=reason)._placed(root, sources)

    def _placed(self, root: Path, sources: Sequence[Path]) -> Target:
        reported = tuple(_real_location(path).relative_to(root).as_posix() for path in sources)
        here = _real_location(Path())
        is_one_folder = len(sources) == 1 and sources[0].is_dir()
        if is_one_folder and reported == (ROOT,):
            return self._replace(root=sources[0])
        if not here.is_relative_to(root):
            return self._replace(root=root, folder=reported[0] if is_one_folder else ROOT, reported=reported)
        folder = reported[0] if is_one_folder else here.relative_to(root).as_posix()
        return self._replace(root=Path(os.path.relpath(root)), folder=folder, reported=reported)

    def in_environments(self, venvs: Sequence[Path]) -> Target:
        """Add the environments of `--venv`. Wheels that merely lie in the working directory are then dropped."""
        if not venvs:
            return self
        target = self._replace(venv=venvs[0], later_venvs=venvs[1:])
        return target if self.is_path_given or self.root else target._replace(root=Path(), archives=())

    def confined_to(self, folder: str, reason: str) -> Target:
        """Return this request with a folder of the repository as its root."""
        assert self.root is not None
        return self._replace(
            root=Path(os.path.normpath(self.root / folder)),
            folder=relative(self.folder, folder) if is_within(self.folder, folder) else ROOT,
            reported=(),
            root_reason=reason,
        )

    @property
    def is_checkout(self) -> bool:
        return self.root is not None and self.venv is None

    @property
    def is_whole_checkout(self) -> bool:
        """Whether all of a repository's own findings, and no others, are to be expected."""
        return self.is_checkout and self.env is None and not self.archives

    @property
    def is_fixable(self) -> bool:
        """Whether a fix can be simulated. What an edit does to another build system's inventory cannot be known."""
        return self.is_whole_checkout and self.inventory is None


def tree_of(target: Target) -> Tree:
    _refuse_contradictions(target)
    if target.root is None or not target.is_checkout:
        return folder_tree(target.root or Path())
    if target.staged:
        from nslint.files.snapshots import index_tree

        return index_tree(target.root)
    return working_tree(target.root, use_git=target.use_git)


def folder_tree(root: Path) -> Tree:
    """A folder that is not listed ahead: only its configuration is wanted."""
    if not root.is_dir():
        raise NslintError(f"{root}: there is no such folder")
    return DiskTree(os.path.abspath(root))


def _refuse_contradictions(target: Target) -> None:
    needs_checkout = {"--inventory": target.inventory, "--env": target.env, "--staged": target.staged}
    for flag, value in needs_checkout.items():
        if value and not target.is_checkout:
            raise NslintError(f"{flag} is about a repository, so it cannot be used with --venv or with archives alone")
    if target.staged and not target.use_git:
        raise NslintError("--staged reads git's index, so it cannot be used with --no-git")


def _root_of(sources: Sequence[Path], isolated: bool, config_file: Path | None) -> Enclosing:
    for path in sources:
        if not path.exists():
            raise NslintError(f"{path}: there is no such {'file' if path.suffix else 'folder'}")
    locations = map(_real_location, sources)
    folders = dict.fromkeys(place if place.is_dir() else nearest_project(place.parent) for place in locations)
    roots = {found.root: found for found in (_root_above(folder, isolated, config_file) for folder in folders)}
    if len(roots) > 1:
        first, second, *_ = roots
        raise NslintError(f"these paths belong to different roots, {first} and {second}", "Check one at a time.")
    return roots.popitem()[1]


def _root_above(folder: Path, isolated: bool, config_file: Path | None) -> Enclosing:
    if isolated:
        return Enclosing(folder, "the check is isolated")
    enclosing = enclosing_repository(folder)
    if not enclosing.is_marked and folder != _real_location(Path()):
        return Enclosing(folder, "no configuration, checkout or workspace lies above it")
    # The paths in a configuration start at the root, so a file from elsewhere must not be given another one.
    if config_file is not None and not _is_configuration_of(config_file, enclosing.root):
        return Enclosing(folder, "--config gives it a configuration of its own")
    return enclosing


def _is_configuration_of(file: Path, root: Path) -> bool:
    name = "nslint.toml" if os.path.lexists(root / "nslint.toml") else "pyproject.toml"
    return _real_location(file) == root / name and has_configuration(root)


def _real_location(path: Path) -> Path:
    """Make a path absolute, and resolve links to folders. A link to a file stays a file of its own folder."""
    if path.is_dir():
        return Path(os.path.realpath(path))
    return Path(os.path.realpath(path.parent), path.name)
