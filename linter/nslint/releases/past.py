"""The parts with which the checks look at a repository's releases."""

from __future__ import annotations

from collections import ChainMap, Counter
from collections.abc import Collection
from functools import cached_property

from packaging.version import Version

from nslint.analysis.wheels import Wheels
from nslint.model.distribution import Distribution
from nslint.model.failures import Mix
from nslint.model.names import ARCHIVE_SUFFIXES, normalise, required_name
from nslint.model.settings import HistoryRequest
from nslint.releases.bounds import is_met_by, place_of, requirements_on, specifier_of
from nslint.releases.catalogue import Catalogue, Release
from nslint.releases.commits import Commits
from nslint.releases.mixed_install import Lacks, MixedInstalls
from nslint.releases.resolver import Choice, Resolver
from nslint.releases.sources import ReleasedSources


def source_members(today: Wheels) -> dict[str, Distribution]:
    """By normalised name, the projects of the repository. Of two with one name, neither has a history of its own."""
    members = [member for member in today.distributions.values() if not member.path.lower().endswith(ARCHIVE_SUFFIXES)]
    counts = Counter(normalise(member.name) for member in members)
    return {normalise(member.name): member for member in members if counts[normalise(member.name)] == 1}


class Past:
    def __init__(self, today: Wheels, request: HistoryRequest) -> None:
        self.today = today
        self.request = request
        self.members = source_members(today)
        self.commits = Commits(request.root)
        self.catalogue = Catalogue(self.commits, today.repository, today.settings)
        self.sources = ReleasedSources(self.commits, today.tree, today.reader, today.settings)
        self.resolver = Resolver(today.repository, self.members, self.catalogue, self.sources)
        self.installs = MixedInstalls(today, self.sources)

    def is_in_question(self, member: Distribution) -> bool:
        """Under `--since` alone, only what the branch has changed is."""
        return self.request.changed is None or normalise(member.name) in self.request.changed

    @cached_property
    def shippers(self) -> dict[str, Distribution]:
        """By source file, a member whose wheel has it today."""
        return {source: member for member in self.members.values() for source in member.files.values()}

    def lacks_today(self, importer: Distribution) -> Lacks:
        named = (
            self.members[name].path for name in map(required_name, importer.metadata.requires) if name in self.members
        )
        siblings = self.today.requirements.clean_install(named).members.values()
        return self.installs.survey(importer, (sibling for sibling in siblings if sibling.path != importer.path))

    def excused(self, importer: Distribution, sibling: Distribution) -> set[tuple[str, str]]:
        """What today's sibling lacks too is no matter of its version, if that version is allowed."""
        current = self.catalogue.current(sibling)
        if current and not all(is_met_by(text, current) for text in requirements_on(normalise(sibling.name), importer)):
            return set()
        return {lack.key for lack in self.lacks_today(importer).failing}

    def is_certain(self, chosen: Choice, name: str) -> bool:
        """False where a member may hold the sibling to a version that only its build would reveal."""
        brings, sibling = self.today.requirements.brings, self.members[name]
        for other, member in chosen.items():
            if other != name and brings(self.members[other].path, sibling.path):
                on_the_way = (text for text in member.metadata.requires if required_name(text) in chosen)
                leading = [text for text in on_the_way if brings(self.members[required_name(text)].path, sibling.path)]
                is_known = member.metadata.requires_known or requirements_on(name, member)
                if not is_known or not all(self._is_stated(member, text) for text in leading):
                    return False
        return True

    def _is_stated(self, member: Distribution, requirement: str) -> bool:
        """A path, or a version that the build fills in, looks like a requirement for any version."""
        if specifier_of(requirement):
            return True
        pyprojects = ChainMap(self.sources.pyprojects, dict(self.today.repository.pyprojects))
        return bool(
            place_of(self.today.repository._replace(tree=self.sources.tree, pyprojects=pyprojects), member, requirement)
        )

    def release_of(self, member: Distribution) -> Release | None:
        """None for today's source."""
        return self.sources.origins[member][0] if member in self.sources.origins else None

    def readings(self, release: Release) -> list[Distribution] | None:
        """All that may have been published under its version. None if one of them cannot be read."""
        found = [self.sources.read(release, place) for place in release.places]
        return list(filter(None, found)) if all(found) else None

    def at_fork(self, release: Release, sibling: Distribution) -> Distribution | None:
        """A distribution as it was where a release left HEAD's line. What came later, HEAD has not taken away."""
        commit = self.commits.common_ancestor(release.places[0].commit)
        return self.read_at(commit, sibling, release.version) if commit else None

    def read_at(self, commit: str, member: Distribution, version: Version) -> Distribution | None:
        """A distribution at a commit that need not be a release of it. `version` only names its folder."""
        place = self.catalogue.history.place_in(commit, member)
        return self.sources.read(Release(member, version, None, (place,)), place) if place else None

    def mix_of(self, members: Collection[Distribution]) -> Mix:
        """How to install these together, from the repository's own history."""
        releases = tuple(release.located(self.commits) for release in filter(None, map(self.release_of, members)))
        names = {normalise(member.name) for member in members}
        needs = {member: set(map(required_name, member.metadata.requires)) & names for member in members}
        required = [member for member in members if any(normalise(member.name) in needed for needed in needs.values())]
        if all(map(self._builds_with_its_version, required)):
            return Mix(releases)
        forced = [member for member in members if needs[member]]
        outside = (text for member in forced for text in member.metadata.requires if required_name(text) not in names)
        return Mix(releases, tuple(member.name for member in forced), tuple(dict.fromkeys(outside)))

    def _builds_with_its_version(self, member: Distribution) -> bool:
        if member in self.sources.origins:
            release, place = self.sources.origins[member]
            return self.catalogue.history.version_at(place, release.of) == release.version
        current = self.resolver.version_of(member)
        return current is not None and not current.is_prerelease
