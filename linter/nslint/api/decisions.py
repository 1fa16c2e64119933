"""What `--debug` says of the root, the configuration and each project."""

from __future__ import annotations

import os

from nslint.api.target import Target
from nslint.config import Configuration
from nslint.config.layers import Layer
from nslint.model.distribution import Distribution
from nslint.model.log import is_logging, log_decision
from nslint.model.wording import counted, listed
from nslint.repository import Repository


def log_root(target: Target) -> None:
    if not is_logging():
        return
    if target.root is not None:
        log_decision("root", f"{os.path.abspath(target.root)}, because {target.root_reason}")
    if target.reported:
        log_decision("root", f"the report is about {listed(target.reported, None)}, seen from {target.folder}")
    for archive in target.archives:
        log_decision("archive", str(archive))


def log_configuration(configuration: Configuration) -> None:
    if not is_logging():
        return
    source = configuration.source
    absent = "none, because the root has no nslint.toml, and no [tool.nslint] in a pyproject.toml"
    log_decision("configuration", f"read from {source.table.path}" if source else absent)
    for key, setting in configuration.values.items():
        if setting.layer is not Layer.DEFAULT:
            log_decision("configuration", f"{key} = {setting.value!r}, from {setting.origin}")
    log_decision("rules", ", ".join(sorted(configuration.settings.rules)) or "none")


def log_repository(repository: Repository) -> None:
    if not is_logging():
        return
    log_decision("files", "listed by git, less what it ignores" if repository.tree.from_git else "read from the disk")
    log_decision("python", "simulating {}.{}".format(*repository.python))
    for folder in sorted(repository.pyprojects.keys() - {member.path for member in repository.distributions}):
        log_decision("project", f"{folder} is no distribution: its pyproject.toml describes no package of its own")
    for distribution in repository.distributions:
        _log_distribution(distribution, repository)


def _log_distribution(distribution: Distribution, repository: Repository) -> None:
    folder = distribution.path
    log_decision("backend", f"{folder}: {distribution.backend}, because {_backend_reason(distribution, repository)}")
    roots = f" from {listed(distribution.source_roots, None)}" if distribution.source_roots else ""
    log_decision("project", f"{folder}: {distribution.name} ships {counted(len(distribution.files), 'file')}{roots}")
    for doubt in distribution.doubts:
        log_decision("undetermined", f"{doubt.path}:{doubt.line}: {doubt.reason}")
    if distribution.set_aside:
        log_decision("not checked", f"{folder}, because {distribution.set_aside}")


def _backend_reason(distribution: Distribution, repository: Repository) -> str:
    pyproject = repository.pyprojects.get(distribution.path)
    named = pyproject.peek(str, "build-system", "build-backend") if pyproject else None
    if pyproject and named:
        return f"{pyproject.path} names {named}"
    if distribution.backend.startswith("setuptools"):
        return "no build-backend is named, and installers then use setuptools"
    return f"that is what {distribution.project_file} describes"
