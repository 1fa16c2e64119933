"""A distribution's requirements: invalid ones become doubts, and a lock file settles dynamic ones."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache

from nslint.backends.project import PROJECT_FILES, Project
from nslint.model.distribution import Distribution, Doubt
from nslint.requirements.uv_lock import UvLocks

# A name with bounds that are mere numbers, as most requirements are. `packaging` is slow to import, and to ask.
_BOUND = r" *(?:[<>]=?|[=!]=) *\d+(?:\.\d+)*"
_PLAIN_REQUIREMENT = re.compile(rf"[^\W_]+(?:[._-][^\W_]+)*(?:{_BOUND}(?:,{_BOUND})*)?", re.ASCII)


def with_valid_requirements(distribution: Distribution, project: Project) -> Distribution:
    metadata = distribution.metadata
    invalid = {text: complaint for text in metadata.requires if (complaint := _complaint_about(text))}
    if not invalid:
        return distribution
    doubts = [
        Doubt(*_place_of(text, project), f"{text!r} is not a valid requirement: {complaint}", "correct the requirement")
        for text, complaint in invalid.items()
    ]
    valid = tuple(text for text in metadata.requires if text not in invalid)
    return replace(
        distribution,
        metadata=metadata._replace(requires=valid, requires_known=False),
        doubts=(*distribution.doubts, *doubts),
    )


def with_locked_requirements(distribution: Distribution, locks: UvLocks) -> Distribution:
    """Fill in the requirements that only a build reveals from uv's lock, for which uv has run the backend."""
    metadata = distribution.metadata
    locked = None if metadata.requires_known and metadata.extras_known else locks.project(distribution.path)
    if locked is None:
        return distribution
    if not metadata.requires_known:
        requires = tuple(dict.fromkeys((*metadata.requires, *locked.declared)))
        metadata = metadata._replace(requires=requires, requires_known=True)
    if not metadata.extras_known:
        metadata = metadata._replace(extras={**metadata.extras, **locked.extras}, extras_known=True)
    return replace(distribution, metadata=metadata)


@lru_cache(maxsize=4096)  # siblings repeat one another's requirements
def _complaint_about(requirement: str) -> str | None:
    """Why installers refuse a requirement; None if they accept it."""
    if _PLAIN_REQUIREMENT.fullmatch(requirement):
        return None
    from packaging.requirements import Requirement

    try:
        Requirement(requirement.strip())
    except (ValueError, SyntaxError) as error:
        return str(error).partition("\n")[0]
    except RecursionError:
        return "its marker is nested too deeply"
    return None


def _place_of(text: str, project: Project) -> tuple[str, int]:
    paths = filter(project.tree.is_file, map(project.path, PROJECT_FILES))
    return max(((path, project.tree.line_of(path, text)) for path in paths), key=lambda place: place[1] > 1)
