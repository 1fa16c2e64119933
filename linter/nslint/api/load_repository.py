"""From what the user points at to a configuration and a repository."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import nslint_rules
from nslint.api.decisions import log_configuration, log_repository, log_root
from nslint.api.find_root import enclosing_repository, holds_a_project
from nslint.api.relative_flags import environment_name, with_patterns_from_root
from nslint.api.target import Target, folder_tree, tree_of
from nslint.config import Configuration, load_configuration
from nslint.discovery import NoDistributionError, discover
from nslint.environments import declared_environments
from nslint.files.tree import Tree
from nslint.model.errors import FileError, NslintError
from nslint.model.paths import ROOT
from nslint.model.settings import Settings
from nslint.model.viewpoint import Viewpoint
from nslint.repository import Repository

if TYPE_CHECKING:
    from nslint.api.report_scope import CheckedPart, ProjectFolders

_CHECKED_ALONE = "the check of the repository around it leaves it out"


class Loaded(NamedTuple):
    """A target with its configuration and its repository, both read."""

    target: Target
    root: Path  # what the paths of the repository are relative to
    configuration: Configuration
    repository: Repository
    part: CheckedPart | None = None  # None where the report is about the whole repository

    @property
    def settings(self) -> Settings:
        return self.configuration.settings

    @property
    def viewpoint(self) -> Viewpoint:
        return self.settings.viewpoint

    def guard(self, path: str) -> None:
        """Raise FileError for a file that a fix must leave alone, since the user did not ask about it."""
        if self.part and not self.part.holds(path):
            raise FileError(path, "it lies outside what is checked, so run --fix at the repository's root")


def load(target: Target, tree: Tree | None = None) -> Loaded:
    """Read a target. `tree` holds its files, if the caller has listed them already."""
    log_root(target)
    tree = tree or tree_of(target)
    configuration = configuration_of(target, tree if target.staged else None)  # on disk, also if git ignores it
    if target.reported and target.is_checkout:
        return _load_from_below(target, tree, configuration)
    repository = repository_of(target, tree, configuration.settings)
    log_repository(repository)
    return Loaded(target, target.root if target.root and target.is_checkout else Path(), configuration, repository)


def configuration_of(target: Target, tree: Tree | None = None) -> Configuration:
    rules = nslint_rules.RULES
    opt_in = [rule.name for rule in rules.values() if rule.opt_in]
    tree = tree or folder_tree(target.root or enclosing_repository(Path()).root)
    try:
        configuration = load_configuration(tree, rules, opt_in, target.flags, os.environ, target.config_file)
    except FileError as error:
        shown = error.path if target.config_file else Viewpoint(target.folder).path(error.path)
        raise FileError(shown, error.reason, error.line, error.hint) from None
    log_configuration(configuration)
    return with_patterns_from_root(configuration, target.folder, tree)


def repository_of(target: Target, tree: Tree, settings: Settings) -> Repository:
    return _with_other_inputs(_read_distributions(target, tree, settings), target, settings)


def _load_from_below(target: Target, tree: Tree, configuration: Configuration) -> Loaded:
    """The whole repository, for a report on some of its folders and files."""
    from nslint.api.report_scope import checked_part, projects_at

    assert target.root is not None
    try:
        whole = _read_distributions(target, tree, configuration.settings)
    except NoDistributionError:
        if target.folder == ROOT:
            raise
        return load(target.confined_to(target.folder, _CHECKED_ALONE))
    log_repository(whole)
    projects = projects_at(target.reported, whole)
    if folder := _folder_to_check_alone(target, projects, tree):
        return load(target.confined_to(folder, _CHECKED_ALONE))
    if not target.is_path_given and not projects.members:
        target = target._replace(reported=())  # run in a folder such as docs/, the user means the repository
    if target.env is not None:
        declared = declared_environments(whole, configuration.settings)
        target = target._replace(env=environment_name(target.env, target.folder, declared))
    repository = _with_other_inputs(whole, target, configuration.settings)
    archives = {member.path for member in repository.distributions} - {member.path for member in whole.distributions}
    viewpoint = Viewpoint(target.folder, tuple(sorted(archives)))
    part = checked_part(target.reported, projects, repository, viewpoint)
    configuration = configuration._replace(settings=configuration.settings._replace(viewpoint=viewpoint))
    return Loaded(target, target.root or Path(), configuration, repository, part)


def _folder_to_check_alone(target: Target, projects: ProjectFolders, tree: Tree) -> str | None:
    """Return the given folder if the repository's check leaves it out: a sample, or excluded, or ignored."""
    assert target.root is not None
    if projects.left_out and not projects.members:
        folder, *others = sorted(projects.left_out)
        if others:
            raise NslintError(f"the repository's check leaves out {folder} and {others[0]}", "Check one at a time.")
        return folder
    if target.reported != (target.folder,):
        return None
    is_unlisted = not tree.is_dir(target.folder) and holds_a_project(target.root / target.folder)
    # A folder that is named and has no distribution is most likely a slip, and checked alone it is refused.
    is_empty = target.is_path_given and not projects.members
    return target.folder if is_unlisted or is_empty else None


def _read_distributions(target: Target, tree: Tree, settings: Settings) -> Repository:
    # The audit readers are imported only where they are needed: a plain check must start quickly.
    if target.venv is not None:
        from nslint.installed.venv import read_environment

        return read_environment([target.venv, *target.later_venvs], settings.target_python)
    if target.root is None:
        from nslint.installed.archives import read_archives

        return read_archives(target.archives, settings)
    if target.inventory is not None:
        from nslint.installed.inventory import read_inventory

        return read_inventory(target.inventory.text, target.inventory.source, tree, settings)
    return discover(tree, settings)


def _with_other_inputs(repository: Repository, target: Target, settings: Settings) -> Repository:
    if target.env is not None:
        name = target.env.replace(os.sep, "/")
        repository = repository.confined_to(declared_environments(repository, settings).named(name))
    if target.archives and (target.root is not None or target.venv is not None):
        from nslint.installed.archives import with_archives

        repository = with_archives(repository, target.archives)
    return repository
