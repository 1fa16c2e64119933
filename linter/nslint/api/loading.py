"""From what the user points at to a configuration and a repository."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

import nslint_rules
from nslint.api.target import Target, folder_tree, tree_of
from nslint.config import Configuration, load_configuration
from nslint.discovery import discover
from nslint.environments import declared_environments
from nslint.files.tree import Tree
from nslint.model.settings import Settings
from nslint.repository import Repository


class Loaded(NamedTuple):
    target: Target
    root: Path  # what the paths of the repository are relative to
    configuration: Configuration
    repository: Repository

    @property
    def settings(self) -> Settings:
        return self.configuration.settings


def load(target: Target, tree: Tree | None = None) -> Loaded:
    tree = tree or tree_of(target)
    configuration = configuration_of(target, tree if target.staged else None)  # on disk, also if git ignores it
    root = target.root if target.root and target.is_checkout else Path()
    return Loaded(target, root, configuration, repository_of(target, tree, configuration.settings))


def configuration_of(target: Target, tree: Tree | None = None) -> Configuration:
    rules = nslint_rules.RULES
    opt_in = [rule.name for rule in rules.values() if rule.opt_in]
    tree = tree or folder_tree(target.root or Path())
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
