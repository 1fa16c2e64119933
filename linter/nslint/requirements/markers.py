"""The Pythons that a project is installed on, and whether a requirement holds for all of them."""

from __future__ import annotations

from functools import lru_cache

from nslint.model.requirements import holds
from nslint.model.settings import PythonVersion

KNOWN_PYTHONS: tuple[PythonVersion, ...] = tuple((3, minor) for minor in range(10, 16))
# A requirement that is for one system is taken to be met: code that needs it is meant for that system.
PLATFORMS = (
    {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix", "platform_machine": "x86_64"},
    {"sys_platform": "darwin", "platform_system": "Darwin", "os_name": "posix", "platform_machine": "arm64"},
    {"sys_platform": "win32", "platform_system": "Windows", "os_name": "nt", "platform_machine": "AMD64"},
)


@lru_cache(maxsize=256)
def pythons_allowed_by(requires_python: str | None) -> tuple[PythonVersion, ...]:
    """Of the versions that nslint knows. All of them, where the specifier allows none."""
    if not requires_python:
        return KNOWN_PYTHONS
    from packaging.specifiers import SpecifierSet  # slow to import

    specifiers = SpecifierSet(requires_python)
    patches = {specifier.version.split(".")[2] for specifier in specifiers if specifier.version.count(".") == 2}
    tried = {"0", "99", *filter(str.isdigit, patches)}
    allowed = [(3, minor) for _, minor in KNOWN_PYTHONS if any(f"3.{minor}.{patch}" in specifiers for patch in tried)]
    return tuple(allowed) or KNOWN_PYTHONS


def holds_on(marker: str, python: PythonVersion, platform: dict[str, str]) -> bool:
    """Whether a marker holds for the latest release of a Python, on one of the platforms."""
    return holds(marker, python, python_full_version="{}.{}.99".format(*python), **platform)


def holds_for_each(marker: str, pythons: tuple[PythonVersion, ...]) -> bool:
    """Whether a marker holds for each of these Pythons, on some platform."""
    return all(any(holds_on(marker, python, platform) for platform in PLATFORMS) for python in pythons)
