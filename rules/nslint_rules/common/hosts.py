"""Packages that plugins count on their users to have, as a habit of the repository shows."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.findings import Finding
from nslint.model.names import lineage, normalise, required_name
from nslint.model.roles import FEWEST_FOR_HABIT


def hosts_by_habit(needs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """By folder, a package that it and several siblings cannot do without, and yet none of them requires.

    Each pair is an importer's folder and the name of such a package.
    """
    importers: dict[str, set[str]] = {}
    for folder, host in needs:
        importers.setdefault(host, set()).add(folder)
    habits = [host for host, folders in importers.items() if len(folders) >= FEWEST_FOR_HABIT]
    habits.sort(key=lambda host: len(importers[host]))  # of several, the most common is named
    return {folder: host for host in habits for folder in importers[host]}


def add_ons_that_count_on(evidence: Evidence, host: Distribution, importers: set[str]) -> set[str]:
    """Return the add-ons of a sibling, if it is their habit not to require it. One that does shows a slip.

    The surer it is that they are add-ons, the fewer of them have to be among its `importers`.
    """
    own_packages = (name for name in evidence.top_level_names.get(host.path, ()) if len(evidence.shippers(name)) == 1)
    names = set(map(normalise, (host.name, *own_packages)))
    if len(importers) < 2 and not any(_is_loaded_by(names, evidence.distributions[folder]) for folder in importers):
        return set()  # as for most, which spares a pass over all distributions
    others = {folder: member for folder, member in evidence.distributions.items() if folder != host.path}
    prefixes = tuple(f"{name}-" for name in names)
    named_after = {folder for folder, member in others.items() if normalise(member.name).startswith(prefixes)}
    offered = {required_name(text) for texts in host.metadata.extras.values() for text in texts}
    through_extras = {folder for folder in named_after if normalise(others[folder].name) in offered}
    loaded = {folder for folder, member in others.items() if _is_loaded_by(names, member)}
    for group, fewest in (named_after, FEWEST_FOR_HABIT), (through_extras, 2), (loaded, 1):
        if len(group & importers) >= fewest and not any(evidence.requires(add_on, host.path) for add_on in group):
            return group
    return set()


def _is_loaded_by(names_of_host: set[str], plugin: Distribution) -> bool:
    """Whether it has an entry point in a group that is named after the host."""
    groups = {entry_point.group for entry_point in plugin.metadata.entry_points}
    return any(normalise(name) in names_of_host for group in groups for name in lineage(group))


def meant_for_users_of(host: str, finding: Finding) -> Finding:
    note = f"It may be meant only for those who have {host} already: several siblings count on that too."
    return replace(finding, severity="warning", notes=(*finding.notes, note), common_cause=host)
