"""A distribution's requirements: an invalid one is a refusal or a doubt, and a lock file settles dynamic ones."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

from nslint.backends.project import PROJECT_FILES, Project
from nslint.discovery.projects import asks_to_be_built
from nslint.model.distribution import Distribution, Doubt
from nslint.model.errors import FileError
from nslint.requirements.uv_lock import UvLocks

# A name with bounds that are mere numbers, as most requirements are. `packaging` is slow to import, and to ask.
_BOUND = r" *(?:[<>]=?|[=!]=) *\d+(?:\.\d+)*"
_PLAIN_REQUIREMENT = re.compile(rf"[^\W_]+(?:[._-][^\W_]+)*(?:{_BOUND}(?:,{_BOUND})*)?", re.ASCII)
_NAME_WITH_BOUNDS = r"\s*([\w.-]+(?:\[[^]]*\])?)\s*(?:\(\s*)?[<>=!~^][^;@\n]*"
_HINT = "correct the requirement"
_TOO_DEEP = "its marker is nested too deeply"


def with_valid_requirements(distribution: Distribution, project: Project) -> Distribution:
    metadata = distribution.metadata
    invalid = {text: complaint for text in metadata.requires if (complaint := _complaint_about(text))}
    if not invalid:
        return distribution
    requires = [_bare_name(text) if text in invalid else text for text in metadata.requires]
    known = metadata.requires_known and all(requires)
    mended = replace(
        distribution, metadata=metadata._replace(requires=tuple(filter(None, requires)), requires_known=known)
    )
    if (refused := _first_refused(invalid, distribution, project)) is not None:
        files = [*(needed.file for needed in distribution.script_inputs), project.path("requirements.txt")]
        reason = f"{refused!r} is not a valid requirement, so the project does not build: {invalid[refused]}"
        path, line = _place_of(refused, project, files)
        # Installers read pyproject.toml themselves, also for a project whose wheel is never built.
        refusal = Doubt(path, line, reason, _HINT, stops_build=True, is_malformed=path == project.pyproject.path)
        return replace(mended, refusal=distribution.refusal or refusal)
    doubts = (
        Doubt(*_place_of(text, project), f"{text!r} is not a valid requirement: {complaint}", _HINT)
        for text, complaint in invalid.items()
    )
    return replace(mended, doubts=(*distribution.doubts, *doubts))


def _bare_name(requirement: str) -> str:
    """What is required, where only its bounds are at fault. Empty for any other fault."""
    match = re.fullmatch(_NAME_WITH_BOUNDS, requirement)
    return match[1] if match and not _complaint_about(match[1]) else ""


def _first_refused(invalid: Mapping[str, str], distribution: Distribution, project: Project) -> str | None:
    from nslint.backends.invalid_requirements import certainly_refused  # few projects get here

    # Code of the project's own may replace the requirements, and an application's may never reach a backend.
    is_built = "wheel" in distribution.installs and asks_to_be_built(project.tree, project.folder, project.pyproject)
    if distribution.doubts or not is_built:
        return None
    judged = [text for text, complaint in invalid.items() if complaint != _TOO_DEEP]
    try:
        return next(iter(certainly_refused(judged, project)), None)
    except FileError:  # a fault in `[build-system]`
        return None


def with_locked_requirements(distribution: Distribution, project: Project, locks: UvLocks) -> Distribution:
    """Fill in the requirements that only a build reveals from uv's lock, for which uv has run the backend."""
    metadata = distribution.metadata
    locked = None if metadata.requires_known and metadata.extras_known else locks.project(distribution.path)
    if locked is None or any(map(_complaint_about, locked.declared)):  # a damaged lock settles nothing
        return distribution
    # uv takes static requirements from the file, and so does not see those that a hook adds.
    dynamic = project.pyproject.peek(list, "project", "dynamic") or ()
    is_static = "project" in project.pyproject and "dependencies" not in dynamic
    if not metadata.requires_known and not is_static:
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
        return _TOO_DEEP
    return None


def _place_of(text: str, project: Project, others: Iterable[str] = ()) -> tuple[str, int]:
    paths = list(filter(project.tree.is_file, [*map(project.path, PROJECT_FILES), *others]))
    places = ((path, line) for path in paths if (line := project.tree.find_line(path, text)))
    return next(places, (paths[0] if paths else project.pyproject.path, 1))
