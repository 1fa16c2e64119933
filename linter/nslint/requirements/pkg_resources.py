"""Which distributions bring their own `pkg_resources`, by requiring a setuptools that still has it."""

from __future__ import annotations

from collections.abc import Collection

from nslint.model.distribution import Distribution
from nslint.model.names import normalise, required_name

_FIRST_WITHOUT = "82"


def keepers_of_pkg_resources(distributions: Collection[Distribution]) -> list[Distribution]:
    """Those that pin such a setuptools, or require a sibling that does."""
    requirers: dict[str, list[Distribution]] = {}
    for distribution in distributions:
        for requirement in distribution.metadata.requires:
            if ";" not in requirement:
                requirers.setdefault(required_name(requirement), []).append(distribution)
    keepers = [each for each in distributions if any(map(_pins_old_setuptools, each.metadata.requires))]
    seen = set(keepers)
    for keeper in keepers:  # the list grows on the way
        further = [each for each in requirers.pop(normalise(keeper.name), ()) if each not in seen]
        seen.update(further)
        keepers += further
    return keepers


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
    bounds = [each.version.removesuffix(".*") for each in specifier if each.operator != "==="]
    probes = [_FIRST_WITHOUT, "9999", *bounds, *(f"{bound}.1" for bound in bounds if bound.replace(".", "").isdigit())]
    return not any(Version(each) >= Version(_FIRST_WITHOUT) and specifier.contains(each) for each in probes)
