"""Which distributions bring their own `pkg_resources`, by requiring a setuptools that still has it."""

from __future__ import annotations

from collections.abc import Collection

from nslint.files.tree import Tree
from nslint.model.distribution import Distribution
from nslint.model.names import required_name
from nslint.repository import Repository
from nslint.requirements.clean_install import Requirements
from nslint.requirements.markers import KNOWN_PYTHONS

_FIRST_WITHOUT = "82"


def keepers_of_pkg_resources(tree: Tree, distributions: Collection[Distribution]) -> list[Distribution]:
    """Return the distributions that pin a setuptools with `pkg_resources`, or bring a sibling that does."""
    pinning = [member.path for member in distributions if any(map(_pins_old_setuptools, member.metadata.requires))]
    if not pinning:
        return []
    requirements = Requirements(Repository(tree, tuple(distributions), KNOWN_PYTHONS[-1]))
    return [member for member in distributions if any(requirements.brings(member.path, other) for other in pinning)]


def _pins_old_setuptools(requirement: str) -> bool:
    if required_name(requirement) != "setuptools":
        return False
    from packaging.requirements import InvalidRequirement, Requirement  # slow to import, and seldom needed
    from packaging.version import Version

    try:
        specifier = Requirement(requirement).specifier
    except InvalidRequirement:
        return False
    # A range that reaches the versions without it holds one of its own bounds, or else a far later version.
    bounds = [clause.version.removesuffix(".*") for clause in specifier if clause.operator != "==="]
    probes = [_FIRST_WITHOUT, "9999", *bounds, *(f"{bound}.1" for bound in bounds if bound.replace(".", "").isdigit())]
    return not any(Version(probe) >= Version(_FIRST_WITHOUT) and specifier.contains(probe) for probe in probes)
