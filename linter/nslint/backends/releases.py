"""The readers follow each backend's newest release. Where an older one differs, they ask whether it is pinned."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from nslint.backends.project import Project
from nslint.model.names import required_name
from nslint.model.requirements import applies

_UPPER_BOUNDS = ("<", "<=", "==", "===", "~=")


class BackendRelease(NamedTuple):
    backend: str  # its normalised name on the package index
    version: str

    def is_of(self, backend: str) -> bool:
        """`backend` is a reader's short name, such as `flit` for flit-core."""
        return self.backend.partition("-")[0] == backend


def holds_for(project: Project, backend: str, since: Iterable[BackendRelease]) -> bool:
    """Whether the project is built by one of these backends, in that release or a later one."""
    return any(release.is_of(backend) and not pin_before(project, release) for release in since)


def pin_before(project: Project, release: BackendRelease) -> str | None:
    """The entry of `build-system.requires` that keeps the build on something older than this release."""
    for requirement in project.pyproject.table("build-system").strings("requires") or ():
        if (
            required_name(requirement) == release.backend
            and any(operator in requirement for operator in _UPPER_BOUNDS)
            and _ends_before(requirement, release.version)
            and applies(requirement, project.python)
        ):
            return requirement
    return None


@lru_cache(maxsize=256)  # siblings repeat one another's pins
def _ends_before(requirement: str, version: str) -> bool:
    from packaging.requirements import Requirement  # slow to import, and most projects set no upper bound
    from packaging.version import Version

    try:
        return any(
            clause.operator in _UPPER_BOUNDS
            and not clause.contains(version)
            and Version(clause.version.removesuffix(".*")) <= Version(version)
            for clause in Requirement(requirement).specifier
        )
    except (ValueError, RecursionError):
        return False
