"""Each distribution's releases: those that have a tag, and where tags do not tell, the versions that it has had."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, filterfalse
from typing import NamedTuple

from packaging.version import Version

from nslint.model.distribution import Distribution
from nslint.model.failures import ReleaseSource
from nslint.model.names import normalise
from nslint.model.paths import join
from nslint.model.settings import Settings
from nslint.releases.bounds import lower_bound, requirements_on
from nslint.releases.commits import Commits
from nslint.releases.project_history import Place, ProjectHistory
from nslint.releases.tags import Tags
from nslint.releases.versions import current_version
from nslint.repository import Repository


class Release(NamedTuple):
    of: Distribution  # as it is today
    version: Version
    tag: str | None
    # Without a tag: the last and the first commit that had the version. Either may be the one that was published.
    places: tuple[Place, ...]

    def __str__(self) -> str:
        return f"{self.of.name} {self.version}"

    @property
    def place(self) -> Place:
        """The tag's commit, or the last that had the version."""
        return self.places[0]

    def located(self, commits: Commits) -> ReleaseSource:
        commit, folder = self.place
        return ReleaseSource(self.of.name, str(self.version), self.tag, commit, join(commits.from_top, folder))

    @property
    def source(self) -> str:
        return f"the tag {self.tag}" if self.tag else f"commit {self.place.commit[:10]}, the last with that version"


class Catalogue:
    """A tag is compared with the project's files only when its version is asked for."""

    def __init__(self, commits: Commits, repository: Repository, settings: Settings) -> None:
        self.history = ProjectHistory(commits, repository, settings)
        self._members = repository.kept
        self._commit_of = commits.tags()
        self._tags = cache(Tags(self._commit_of, repository.kept, settings.release_tags).of)
        self.current = cache(lambda distribution: current_version(repository, distribution))
        self._tagged = cache(self._find_tagged)
        self.versions = cache(self._versions)
        self.last = cache(self._last)
        self._tagged_range = cache(self._find_tagged_range)
        self._untagged: dict[tuple[Distribution, Version], Release] = {}

    def _versions(self, distribution: Distribution, bound: Version | None) -> list[Version]:
        """Return the versions that may have a release, ascending. The history is read only as far back as `bound`."""
        tagged_range = self._tagged_range(distribution)
        tagged = list(self._tags(distribution)) if tagged_range else []

        def is_among_tags(version: Version) -> bool:
            return tagged_range is not None and tagged_range[0] <= version <= tagged_range[1]

        if bound is None:
            return tagged or sorted(release.version for release in self._from_history(distribution))
        if bound == self.current(distribution) or is_among_tags(bound):
            return tagged
        untagged = []
        for release in self._from_history(distribution):
            untagged.append(release.version)
            if release.version <= bound:
                break
        if tagged and bound not in untagged:
            return (
                tagged  # where releases get tags, a version without one counts only if the bound shows that it came out
            )
        return sorted({*tagged, *filterfalse(is_among_tags, untagged)})

    def release(self, distribution: Distribution, version: Version) -> Release | None:
        return self._tagged(distribution, version) or self._untagged.get((distribution, version))

    def all(self, distribution: Distribution) -> list[Release]:
        """Return its releases, oldest first. Of those without a tag, only what today's requirements lead to."""
        texts = (text for member in self._members for text in requirements_on(normalise(distribution.name), member))
        bounds = {None, *map(lower_bound, texts)}
        versions = sorted({version for bound in bounds for version in self.versions(distribution, bound)})
        return [release for version in versions if (release := self.release(distribution, version))]

    def _last(self, distribution: Distribution) -> Release | None:
        """Return the newest release. It has no tag where the version has changed more than once since the last tag."""
        current = self.current(distribution)
        tagged = self._newest_tagged(distribution, lambda version: not current or version <= current)
        if current is None or (tagged and tagged.version == current):
            return tagged
        takes_prereleases = (tagged.version if tagged else current).is_prerelease
        for release in self._from_history(distribution):
            if takes_prereleases or not release.version.is_prerelease:
                return release if tagged is None or release.version > tagged.version else tagged
        return tagged

    def before(self, release: Release) -> Release | None:
        return self._newest_tagged(release.of, lambda version: version < release.version)

    def _newest_tagged(self, distribution: Distribution, counts: Callable[[Version], bool]) -> Release | None:
        """Return the newest tagged release that counts. It is a pre-release only where there is no other."""
        versions = list(filter(counts, reversed(self._tags(distribution))))
        finals = (version for version in versions if not version.is_prerelease)
        return next(filter(None, (self._tagged(distribution, version) for version in chain(finals, versions))), None)

    def _find_tagged_range(self, distribution: Distribution) -> tuple[Version, Version] | None:
        versions = list(self._tags(distribution))
        newest = next((version for version in reversed(versions) if self._tagged(distribution, version)), None)
        if newest is None:
            return None
        return (next(version for version in versions if self._tagged(distribution, version)), newest)

    def _find_tagged(self, distribution: Distribution, version: Version) -> Release | None:
        """A tag counts if the project's files agree with it, or leave the version to it."""
        tags = self._tags(distribution)
        for tag in tags.get(version, ()):
            place = self.history.place_in(self._commit_of[tag.name], distribution)
            if place is None:
                continue
            stated = self.history.version_at(place, distribution)
            if stated is None:
                has_own_tags = any(other[0].is_own for other in tags.values())
                agrees = tag.is_own or not (has_own_tags or self.current(distribution))
            elif stated.is_devrelease and stated != version:
                # A tag beyond today's version is that of a namesake, such as the package for another language.
                current = self.current(distribution)
                agrees = tag.is_own and (current is None or current.is_devrelease or version <= current)
            else:
                agrees = stated == version
            if agrees:
                return Release(distribution, version, tag.name, (place,))
        return None

    def _from_history(self, distribution: Distribution) -> Iterator[Release]:
        """Yield the versions that a project has had as releases, descending. One taken back did not come out."""
        later = self.current(distribution)
        for version, first, last in self.history.spans(distribution, later):
            if not version.is_devrelease and (later is None or version < later):
                later = version
                release = Release(distribution, version, None, tuple(dict.fromkeys((last, first))))
                yield self._untagged.setdefault((distribution, version), release)
