"""Packages that plugins count on their users to have, as a habit of the repository shows."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from nslint.model.findings import Finding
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


def meant_for_users_of(host: str, finding: Finding) -> Finding:
    note = f"It may be meant only for those who have {host} already: several siblings count on that too."
    return replace(finding, severity="warning", notes=(*finding.notes, note), common_cause=host)
