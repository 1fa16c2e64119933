"""From what the user points at to a configuration and a repository."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import nslint_rules
from nslint.config import Configuration, load_configuration
from nslint.discovery import discover
from nslint.environments import declared_environments
from nslint.files.lazy import DiskTree
from nslint.files.tree import Tree
from nslint.files.working import working_tree
from nslint.model.errors import NslintError
from nslint.model.names import ARCHIVE_SUFFIXES
from nslint.model.settings import Settings
from nslint.repository import Repository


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


class Loaded(NamedTuple):
    target: Target
    root: Path  # what the paths of the repository are relative to
    configuration: Configuration
    repository: Repository

    @property
    def settings(self) -> Settings:
        return self.configuration.settings


def load(target: Target) -> Loaded:
    _refuse_contradictions(target)
    tree = _tree(target)
    configuration = configuration_of(target, tree if target.staged else None)  # on disk, also if git ignores it
    root = target.root if target.root and target.is_checkout else Path()
    return Loaded(target, root, configuration, repository_of(target, tree, configuration.settings))


def configuration_of(target: Target, tree: Tree | None = None) -> Configuration:
    rules = nslint_rules.RULES
    opt_in = [rule.name for rule in rules.values() if rule.opt_in]
    tree = tree or _folder(target.root or Path())
    return load_configuration(tree, rules, opt_in, target.flags, os.environ, target.config_file)


def repository_of(target: Target, tree: Tree, settings: Settings) -> Repository:
    # The audit readers are imported only where they are needed: a plain check must start quickly.
    if target.venv is not None:
        from nslint.audit.venv import read_environment

        repository = read_environment(target.venv)
    elif target.root is None:
        from nslint.audit.archives import read_archives

        return read_archives(target.archives, settings)
    elif target.inventory is not None:
        from nslint.audit.inventory import read_inventory

        repository = read_inventory(target.inventory.text, target.inventory.source, tree, settings)
    else:
        repository = discover(tree, settings)
    if target.env is not None:
        repository = repository.confined_to(declared_environments(repository, settings).named(target.env))
    if target.archives:
        from nslint.audit.archives import with_archives

        repository = with_archives(repository, target.archives)
    return repository


def _tree(target: Target) -> Tree:
    if target.root is None or not target.is_checkout:
        return _folder(target.root or Path())
    if target.staged:
        from nslint.files.snapshots import index_tree

        return index_tree(target.root)
    return working_tree(target.root, use_git=target.use_git)


def _folder(root: Path) -> Tree:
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
