"""The environments that the configuration describes."""

from __future__ import annotations

from nslint.environments.plans import InstallerModel
from nslint.model.environments import Environment
from nslint.model.errors import NslintError
from nslint.model.installs import Mode, Step
from nslint.model.paths import ROOT, join, matches_glob
from nslint.model.settings import NamedEnvironment
from nslint.repository import Repository


def configured_environment(
    name: str, described: NamedEnvironment, base: Environment, repository: Repository
) -> Environment:
    """Build a configured environment: `base`, then the installs in their order.

    What those require, and nobody lists, comes first and as wheels.
    """
    modes: dict[str, Mode] = {folder: mode for mode, folder in base.plan}
    for mode, pattern in described.install:
        for folder in _matching(pattern, name, repository):
            modes.pop(folder, None)
            modes[folder] = mode
    installer = InstallerModel(repository)
    closed = installer.plan(installer.need_of(folder, mode) for folder, mode in modes.items())
    plan = [step for step in closed if step.distribution not in modes]
    plan += [Step(mode, folder) for folder, mode in modes.items()]

    def existing(folder: str) -> str:
        if not repository.tree.is_dir(join(folder)):
            raise NslintError(f"the environment {name!r} names {folder!r}, which is not a folder of the repository")
        return join(folder)

    working = [] if described.working_directory is None else [described.working_directory]
    python_path = [*map(existing, (*working, *described.python_path)), *base.given_path]
    environment = Environment(name, tuple(plan), tuple(dict.fromkeys(python_path)))
    if described.pytest is not None:
        return _with_pytest(environment, existing(described.pytest), repository)
    return _with_pytest(environment, base.pytest.folder, repository) if base.pytest else environment


def _with_pytest(environment: Environment, folder: str, repository: Repository) -> Environment:
    from nslint.environments.pytest_paths import pytest_run  # few repositories declare a run

    run = pytest_run(repository, environment, folder)
    return environment._replace(python_path=tuple(dict.fromkeys((*run.prepended, *run.given_path))), pytest=run)


def _matching(pattern: str, name: str, repository: Repository) -> list[str]:
    """Return the folders that a pattern installs. A project that is set aside matches only its full path."""
    pattern = join(pattern)
    if any(member.path == pattern for member in repository.distributions):
        return [pattern]
    glob = pattern.split("/")
    folders = [member.path for member in repository.kept if matches_glob(glob, member.path.split("/"))]
    folders = [folder for folder in folders if folder != ROOT or pattern == "**"]
    if not folders:
        raise NslintError(
            f"the environment {name!r} installs {pattern!r}, which matches no distribution's folder",
            "`nslint list` shows the folders.",
        )
    return folders
