"""The part of a repository that a report is about, where the user checks less than the whole."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from nslint.gate.baseline_facts import sufferers_of
from nslint.model.findings import Finding, Report
from nslint.model.paths import ROOT, ancestors, is_within
from nslint.model.viewpoint import Viewpoint
from nslint.model.wording import counted, listed
from nslint.repository import Repository

_WHOLE_REPOSITORY = (ROOT, "nslint.toml", "pyproject.toml")  # what any distribution's findings can depend on
_ABOUT_THE_CONFIGURATION = "unused-ignore"


class ProjectFolders(NamedTuple):
    """The folders of the projects that some paths stand for."""

    members: frozenset[str]  # those that the repository's check covers
    left_out: frozenset[str]  # samples and excluded projects: each is, or holds, one of the paths


class CheckedPart(NamedTuple):
    paths: frozenset[str]  # the folders and files that were given
    members: frozenset[str]  # the folders of the distributions that lie in them, hold them or ship them
    others: frozenset[str]  # the folders of all other projects
    left_out: frozenset[str]
    viewpoint: Viewpoint

    def holds(self, path: str) -> bool:
        places = (path, *ancestors(path))
        owner = next((place for place in places if place in self.members or place in self.others), None)
        return owner in self.members or not self.paths.isdisjoint(places)

    def concerning(self, findings: Sequence[Finding]) -> list[Finding]:
        """Return the findings whose culprit or victim is here, and those that no distribution answers for."""
        # Where several files hide a package, it is listed under only one of them. Each still has to be mended.
        harmed_levels = {finding.level for finding in findings if self._has_victim_of(finding)}
        return [
            finding
            for finding in findings
            if self._is_party_to(finding)
            or (finding.level in harmed_levels and finding.hidden_count > len(finding.hidden))
            or (not finding.distribution and finding.rule != _ABOUT_THE_CONFIGURATION)
        ]

    def narrow(self, report: Report) -> Report:
        findings = self.concerning(report.findings)
        root = self.viewpoint.path(ROOT)
        scope = f"The other distributions of the repository{'' if root == ROOT else f' at {root}'} were read too."
        if elsewhere := len(report.findings) - len(findings):
            scope += f" Not shown: {counted(elsewhere, 'finding')} about them alone. To see all, check the root."
        # These notes are about the whole repository, and `list` takes the working directory for its root.
        notes = [scope, *(note.replace("`nslint list`", f"`nslint list {root}`") for note in report.notes)]
        if self.left_out:
            folders = listed(sorted(map(self.viewpoint.path, self.left_out)))
            notes.append(f"The repository's check leaves out {folders}. Give such a folder alone to check it.")
        unjudged = tuple(unknown for unknown in report.unjudged if unknown.distribution in self.members)
        return replace(report, findings=tuple(findings), notes=tuple(notes), unjudged=unjudged)

    def _is_party_to(self, finding: Finding) -> bool:
        owners = {finding.distribution, *(instance.distribution for instance in finding.instances)}
        # An environment is named by its requirements file, or as `TOOL:FOLDER`.
        declaring = (name.rpartition(":")[2] for name in finding.environments if ":" in name or "/" in name)
        return (
            any(map(self.holds, (finding.path, *declaring)))
            or not self.members.isdisjoint(owners)
            or self._has_victim_of(finding)
        )

    def _has_victim_of(self, finding: Finding) -> bool:
        return not self.members.isdisjoint(sufferers_of(finding))


def checked_part(
    paths: Collection[str], projects: ProjectFolders, repository: Repository, viewpoint: Viewpoint
) -> CheckedPart | None:
    """Return the part that the paths stand for, or None where they concern every distribution."""
    if not paths or not set(paths).isdisjoint(_WHOLE_REPOSITORY):
        return None
    members = projects.members.union(viewpoint.archives)
    if members.issuperset(member.path for member in repository.kept) and not projects.left_out:
        return None
    others = frozenset(member.path for member in repository.distributions) - members
    return CheckedPart(frozenset(paths), members, others, projects.left_out, viewpoint)


def projects_at(paths: Collection[str], repository: Repository) -> ProjectFolders:
    """Find the projects that paths stand for: those at or below each, or else the nearest one around it."""
    # An application has nothing to build, but the environment that it declares is checked.
    covered = repository.applications.union(member.path for member in repository.kept)
    everyone = {member.path for member in repository.distributions}
    at_or_below: dict[str, list[str]] = {}
    for folder in everyone:
        for place in (folder, *ancestors(folder)):
            at_or_below.setdefault(place, []).append(folder)
    members: set[str] = set()
    left_out, loose = set(), set()
    for path in paths:
        found = at_or_below.get(path) or [folder for folder in ancestors(path) if folder in everyone][:1]
        members |= covered.intersection(found)
        if found and covered.isdisjoint(found):
            left_out.add(path if is_within(found[0], path) else found[0])
        elif found in ([], [ROOT]):
            loose.add(path)
    return ProjectFolders(frozenset(members | _shipping(loose, repository)), frozenset(left_out))


def _shipping(paths: set[str], repository: Repository) -> set[str]:
    """Return the distributions that ship from paths outside any project, such as Polylith bricks."""
    if not paths:
        return set()
    starts = tuple(f"{path}/" for path in paths)
    return {
        member.path
        for member in repository.kept
        if any(source in paths or source.startswith(starts) for source in member.files.values())
    }
