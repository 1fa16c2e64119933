"""What a PEP 508 requirement says besides its name."""

from __future__ import annotations

import re
from functools import lru_cache

from nslint.model.names import normalise
from nslint.model.settings import PythonVersion

_EXTRAS = re.compile(r"[^;@\[]*\[([^\]]*)\]")


def extras_of(requirement: str) -> frozenset[str]:
    match = _EXTRAS.match(requirement) if "[" in requirement else None
    return frozenset(normalise(extra.strip()) for extra in match[1].split(",")) if match else frozenset()


def applies(requirement: str, python: PythonVersion) -> bool:
    """Whether a requirement's marker holds on this platform, for the target Python and no extra."""
    return ";" not in requirement or holds(requirement.rpartition(";")[2], python)


@lru_cache(maxsize=1024)
def holds(marker: str, python: PythonVersion, **platform: str) -> bool:
    """Whether a marker holds for a Python and no extra, by default on this platform. An empty one does."""
    if not marker:
        return True
    from packaging.markers import Marker  # slow to import, and most repositories have no marker on a sibling

    version = "{}.{}".format(*python)
    variables = {"python_version": version, "python_full_version": f"{version}.0", "extra": ""}
    try:
        return Marker(marker).evaluate(variables | platform)
    except (ValueError, KeyError, RecursionError):
        return True
