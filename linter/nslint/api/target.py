"""What the user points at, and its files."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple

from nslint.files.lazy import DiskTree
from nslint.files.tree import Tree
from nslint.files.working import working_tree
from nslint.model.errors import NslintError
from nslint.model.names import ARCHIVE_SUFFIXES


class Inventory(NamedTuple):
    source: str  # what messages call it
    text: str


class Target(NamedTuple):
    """What to look at, and how to configure the look."""

    root: Path | None = Path()  # None where only archives are given
    archives: Sequence[Path] = ()
    venv: Path | None = None
    inventory: Inventory | None = None
    env: str | None = None
    staged: bool = False
    use_git: bool = True
    config_file: Path | None = None
    flags: Mapping[str, Any] = {}  # by configuration key

    @classmethod
    def at(cls, paths: Sequence[Path]) -> Target:
        """At most one folder, and any number of wheels and sdists."""
        archives = [path for path in paths if not path.is_dir() and path.name.lower().endswith(ARCHIVE_SUFFIXES)]
        folders = [path for path in paths if path not in archives]
        for folder in folders:
            if folder.is_file():
                raise NslintError(f"{folder}: this is a file. Give a repository's folder, a wheel or an sdist.")
        if len(folders) > 1:
            raise NslintError("give one repository at a time: to narrow the report to some folders, use --only")
        return cls(folders[0] if folders else None if archives else Path(), archives)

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


def start_listing(target: Target) -> Callable[[], Tree]:
    """Git lists on other cores, so the caller can go on meanwhile. The result waits for the tree."""
    outcome: list[Tree | Exception] = []

    def list_files() -> None:
        try:
            outcome.append(tree_of(target))
        except Exception as error:
            outcome.append(error)

    def wait() -> Tree:
        thread.join()
        if isinstance(outcome[0], Exception):
            raise outcome[0]
        return outcome[0]

    thread = Thread(target=list_files, daemon=True)
    thread.start()
    return wait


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
