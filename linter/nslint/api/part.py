"""The part of a repository that a report is about, where the user checks less than the whole."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from nslint.model.findings import Finding, Report
from nslint.model.paths import ROOT, ancestors, is_within
from nslint.model.viewpoint import Viewpoint
from nslint.model.wording import counted
from nslint.repository import Repository

_WHOLE_REPOSITORY = (ROOT, "nslint.toml", "pyproject.toml")  # what any distribution's findings can depend on
_ABOUT_THE_CONFIGURATION = "unused-ignore"


class CheckedPart(NamedTuple):
    paths: tuple[str, ...]  # the folders and files that were given
    members: frozenset[str]  # the folders of the distributions that lie in them, hold them or ship them
    others: frozenset[str]  # the folders of all other projects
    viewpoint: Viewpoint

    def holds(self, path: str) -> bool:
        if any(is_within(path, given) for given in self.paths):
            return True
        projects = (folder for folder in (path, *ancestors(path)) if folder in self.members or folder in self.others)
        return next(projects, None) in self.members

    def concerning(self, findings: Sequence[Finding]) -> list[Finding]:
        """Those whose culprit or victim is here, and those that no distribution answers for."""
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
        note = f"The other distributions of the repository at {self.viewpoint.path(ROOT)} took part in the check."
        if elsewhere := len(report.findings) - len(findings):
            note += f" Not shown: {counted(elsewhere, 'finding')} that only they have."
        return replace(report, findings=tuple(findings), notes=(note, *report.notes))

    def _is_party_to(self, finding: Finding) -> bool:
        owners = {finding.distribution, *(instance.distribution for instance in finding.instances)}
        return self.holds(finding.path) or not self.members.isdisjoint(owners) or self._has_victim_of(finding)

    def _has_victim_of(self, finding: Finding) -> bool:
        return any(claim.distribution in self.members for claim in (*finding.hidden, *finding.skipped))


def checked_part(paths: tuple[str, ...], repository: Repository, viewpoint: Viewpoint) -> CheckedPart | None:
    """None where the paths concern every distribution."""
    if not paths or not set(paths).isdisjoint(_WHOLE_REPOSITORY):
        return None
    members = members_at(paths, repository) | set(viewpoint.archives)
    if members.issuperset(each.path for each in repository.kept):
        return None
    others = {each.path for each in repository.distributions} - members
    return CheckedPart(paths, frozenset(members), frozenset(others), viewpoint)


def members_at(paths: Iterable[str], repository: Repository) -> set[str]:
    """The folders of the checked distributions that these paths stand for."""
    kept = {each.path for each in repository.kept}
    members: set[str] = set()
    loose = []
    for path in paths:
        projects = _projects_at(path, repository)
        members |= kept.intersection(projects)
        if projects in ([], [ROOT]):
            loose.append(path)
    # A folder such as a Polylith brick belongs to the projects that ship it.
    for each in repository.kept if loose else ():
        if any(is_within(source, path) for source in each.files.values() for path in loose):
            members.add(each.path)
    return members


def folder_left_out(path: str, repository: Repository) -> str | None:
    """The folder to check alone, if the repository's own check has no part for what lies at `path`."""
    projects = _projects_at(path, repository)
    if not projects or any(each.path in projects for each in repository.kept):
        return None
    return path if is_within(projects[0], path) else projects[0]


def _projects_at(path: str, repository: Repository) -> list[str]:
    """The folders of the projects at or below a path; failing that, of the nearest one around it."""
    folders = [each.path for each in repository.distributions]
    below = [folder for folder in folders if is_within(folder, path)]
    return below or [folder for folder in ancestors(path) if folder in folders][:1]
