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


class AddOns:
    """The distributions whose names or entry point groups show that they extend a sibling."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._by_start_of_name: dict[str, set[str]] = {}
        self._by_start_of_group: dict[str, set[str]] = {}
        for folder, member in evidence.distributions.items():
            for start in lineage(normalise(member.name).replace("-", "."))[:-1]:
                self._by_start_of_name.setdefault(normalise(start), set()).add(folder)
            for group in {entry_point.group for entry_point in member.metadata.entry_points}:
                for start in lineage(group):
                    self._by_start_of_group.setdefault(normalise(start), set()).add(folder)

    def that_count_on(self, host: Distribution, importers: set[str]) -> set[str]:
        """Return the add-ons of a sibling, if it is their habit not to require it. One that does shows a slip.

        The surer it is that they are add-ons, the fewer of them have to be among its `importers`.
        """
        evidence = self._evidence
        packages = (name for name in evidence.top_level_names.get(host.path, ()) if len(evidence.shippers(name)) == 1)
        names = set(map(normalise, (host.name, *packages)))
        named_after = {folder for name in names for folder in self._by_start_of_name.get(name, ())} - {host.path}
        loaded = {folder for name in names for folder in self._by_start_of_group.get(name, ())} - {host.path}
        offered = {required_name(text) for texts in host.metadata.extras.values() for text in texts}
        through_extras = {folder for folder in named_after if normalise(evidence.distributions[folder].name) in offered}
        for group, fewest in (named_after, FEWEST_FOR_HABIT), (through_extras, 2), (loaded, 1):
            if len(group & importers) >= fewest and not any(evidence.requires(add_on, host.path) for add_on in group):
                return group
        return set()


def meant_for_users_of(host: str, finding: Finding) -> Finding:
    note = f"It may be meant only for those who have {host} already: several siblings count on that too."
    return replace(finding, severity="warning", notes=(*finding.notes, note), common_cause=host)
