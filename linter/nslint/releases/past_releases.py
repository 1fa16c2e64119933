"""A repository's past releases, with what both the check of lower bounds and that of upgrades ask about them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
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
from nslint.releases.mixed_install import Lack, Lacks, MixedInstalls
from nslint.releases.resolver import ChosenVersions, Resolver
from nslint.releases.sources import ReleasedSources


def source_members(today: Wheels) -> dict[str, Distribution]:
    """By normalised name, the projects of the repository. Of two with one name, neither has a history of its own."""
    members = [member for member in today.distributions.values() if not member.path.lower().endswith(ARCHIVE_SUFFIXES)]
    counts = Counter(normalise(member.name) for member in members)
    return {normalise(member.name): member for member in members if counts[normalise(member.name)] == 1}


class PastReleases:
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
        """Return what an importer lacks beside today's source of the siblings that it requires."""
        required = map(required_name, importer.metadata.requires)
        folders = [self.members[name].path for name in required if name in self.members]
        siblings = self.today.requirements.clean_install(folders).members.values()
        return self.installs.survey(importer, (sibling for sibling in siblings if sibling.path != importer.path))

    def keys_lacking(self, importer: Distribution, chosen: ChosenVersions) -> set[tuple[str, str]]:
        return {lack.key for lack in self.installs.survey(importer, chosen.values()).failing}

    def owed_to_version(self, lacks: Iterable[Lack], importer: Distribution, sibling: Distribution) -> list[Lack]:
        """Keep the lacks of one sibling, less those that its source has too, where the importer allows that source."""
        name, current = normalise(sibling.name), self.catalogue.current(sibling)
        lacks = [lack for lack in lacks if lack.sibling == name]
        if not lacks or (current and not all(is_met_by(text, current) for text in requirements_on(name, importer))):
            return lacks
        lacking_today = {lack.key for lack in self.lacks_today(importer).failing}
        return [lack for lack in lacks if lack.key not in lacking_today]

    def is_certain(self, chosen: ChosenVersions, name: str) -> bool:
        """Whether a sibling's version is surely allowed. A member may have a bound that only its build reveals."""

        def leads_to_sibling(other: str) -> bool:
            return other in chosen and self.today.requirements.brings(self.members[other].path, self.members[name].path)

        for other, member in chosen.items():
            if other == name or not leads_to_sibling(other):
                continue
            if not member.metadata.requires_known and not requirements_on(name, member):
                return False
            for text in member.metadata.requires:
                if leads_to_sibling(required_name(text)) and not self._is_stated(member, text):
                    return False
        return True

    def _is_stated(self, member: Distribution, requirement: str) -> bool:
        """Whether a requirement is as it reads. A path, or a version that a build fills in, looks like none."""
        if specifier_of(requirement):
            return True
        pyprojects = {**self.today.repository.pyprojects, **self.sources.pyprojects}
        with_releases = self.today.repository._replace(tree=self.sources.tree, pyprojects=pyprojects)
        return place_of(with_releases, member, requirement) is not None

    def release_of(self, member: Distribution) -> Release | None:
        """Return the release that a distribution was read from, or None for today's source."""
        return self.sources.origins[member][0] if member in self.sources.origins else None

    def unreleased_among(self, chosen: ChosenVersions) -> list[Distribution]:
        return [member for member in chosen.values() if not self.release_of(member)]

    def readings(self, release: Release) -> list[Distribution] | None:
        """Return all that may have been published as a release, or None if one of those cannot be read."""
        found = [self.sources.read(release, place) for place in release.places]
        return list(filter(None, found)) if all(found) else None

    def at_fork(self, release: Release, sibling: Distribution) -> Distribution | None:
        """A distribution as it was where a release left HEAD's line. What came later, HEAD has not taken away."""
        commit = self.commits.common_ancestor(release.place.commit)
        return self.read_at(commit, sibling, release.version) if commit else None

    def read_at(self, commit: str, member: Distribution, version: Version) -> Distribution | None:
        """A distribution at a commit that need not be a release of it. `version` only names its folder."""
        place = self.catalogue.history.place_in(commit, member)
        return self.sources.read(Release(member, version, None, (place,)), place) if place else None

    def mix_of(self, members: Collection[Distribution]) -> Mix:
        """How to install these together, from the repository's own history."""
        releases = tuple(release.located(self.commits) for release in map(self.release_of, members) if release)
        names = {normalise(member.name) for member in members}
        required = {required_name(text) for member in members for text in member.metadata.requires}
        if all(self._builds_with_its_version(member) for member in members if normalise(member.name) in required):
            return Mix(releases)
        forced = [member for member in members if not names.isdisjoint(map(required_name, member.metadata.requires))]
        outside = (text for member in forced for text in member.metadata.requires if required_name(text) not in names)
        return Mix(releases, tuple(member.name for member in forced), tuple(dict.fromkeys(outside)))

    def _builds_with_its_version(self, member: Distribution) -> bool:
        if member in self.sources.origins:
            release, place = self.sources.origins[member]
            return self.catalogue.history.version_at(place, release.of) == release.version
        current = self.resolver.version_of(member)
        return current is not None and not current.is_prerelease
