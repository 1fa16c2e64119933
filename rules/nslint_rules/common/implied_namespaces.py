"""The namespaces that a plugin's name and requirements give away, though none of its siblings is in sight."""

from __future__ import annotations

import re

from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.names import lineage, normalise, required_name

_NAME_AS_WRITTEN = re.compile(r"[\w.-]+")


def implied_namespaces(evidence: Evidence) -> dict[str, dict[str, str]]:
    """By level and by a distribution's folder, an outside requirement of it that fills the level too.

    A `plone.acme` that ships the package of that name and requires `plone.base` shows that `plone` is shared.
    """
    implied: dict[str, dict[str, str]] = {}
    for distribution in evidence.authored:
        family = normalise(distribution.name).partition("-")[0] + "-"
        relatives = (name for name in map(required_name, distribution.metadata.requires) if name.startswith(family))
        if all(map(evidence.distributions_named, relatives)):
            continue  # which spares a look through its wheel
        for level in lineage(_own_package(evidence, distribution))[:-1]:
            if requirement := _outside_requirement_in(evidence, distribution, level):
                implied.setdefault(level, {})[distribution.path] = requirement
    return implied


def _own_package(evidence: Evidence, distribution: Distribution) -> str:
    """The dotted import name that the distribution is named after; empty if it ships none such."""
    name = normalise(distribution.name)
    for top in evidence.top_level_names.get(distribution.path, ()):
        if name.startswith(normalise(top) + "-"):
            spellings = (path.removesuffix(".py").removesuffix("/__init__") for path in distribution.files)
            packages = (spelling.replace("/", ".") for spelling in spellings if len(spelling) == len(name))
            return next((package for package in packages if normalise(package) == name), "")
    return ""


def _outside_requirement_in(evidence: Evidence, distribution: Distribution, level: str) -> str | None:
    """Return an outside requirement that is named after the level, as written. One with dots is preferred."""
    names = [
        written[0]
        for requirement in distribution.metadata.requires
        if required_name(requirement).startswith(normalise(level) + "-")
        and not evidence.distributions_named(required_name(requirement))
        and (written := _NAME_AS_WRITTEN.search(requirement))
    ]
    return max(names, key=lambda name: name.lower().startswith(level.lower() + "."), default=None)
