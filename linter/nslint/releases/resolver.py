"""Choose siblings as a resolver could: so that every requirement among them is met, and as old as that allows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from nslint.model.distribution import Distribution
from nslint.model.names import normalise, required_name
from nslint.model.settings import PythonVersion
from nslint.releases.bounds import admits, contradict, has_upper_bound, is_met_by, lower_bound, names_prerelease
from nslint.releases.catalogue import Catalogue, Release
from nslint.releases.sources import ReleasedSources
from nslint.repository import Repository
from nslint.requirements.clean_install import CleanInstall, Requirements
from nslint.requirements.markers import holds_for_each, pythons_allowed_by

ChosenVersions = Mapping[str, Distribution]  # by normalised name: a release, or today's source for the release to come

_MAX_STEPS = 2000


class _Goal(NamedTuple):
    importer: Distribution
    candidates: Callable[[Distribution, tuple[str, ...]], Iterator[Distribution]]  # a sibling's versions, best first
    first: str  # the sibling that gets its turn before the others
    steps: Iterator[int]  # counts the candidates that have been tried


class Resolver:
    def __init__(
        self, repository: Repository, siblings: ChosenVersions, catalogue: Catalogue, sources: ReleasedSources
    ) -> None:
        self._repository = repository
        self._siblings = siblings
        self._catalogue = catalogue
        self._sources = sources
        self._allowed = cache(self._allowed_versions)

    def oldest(self, importer: Distribution, first: str = "") -> ChosenVersions | None:
        """Return the importer and all that it brings, each as old as may be. `first` names the one to choose first."""
        return self._complete({normalise(importer.name): importer}, _Goal(importer, self.oldest_first, first, count()))

    def newest(self, importer: Distribution) -> ChosenVersions | None:
        """Return the importer and all that it brings, with each sibling's release to come where that is allowed."""
        return self._complete({normalise(importer.name): importer}, _Goal(importer, self._newest_first, "", count()))

    def coming_version(self, sibling: Distribution) -> Version | None:
        """Return the lowest version that a sibling's next release is likely to have."""
        current, last = self._catalogue.current(sibling), self._catalogue.last(sibling)
        if current and (not last or current > last.version):
            return Version(current.base_version)
        if last is None or last.version.is_prerelease:
            return last and Version(last.version.base_version)
        return Version(f"{last.version.major}.{last.version.minor}.{last.version.micro + 1}")

    def version_of(self, member: Distribution) -> Version | None:
        origin = self._sources.origins.get(member)
        return origin[0].version if origin else self._catalogue.current(self._siblings[normalise(member.name)])

    def oldest_first(self, sibling: Distribution, requirements: tuple[str, ...]) -> Iterator[Distribution]:
        yield from self._read(self.releases(sibling, requirements))
        if self._meets(sibling, requirements):
            yield sibling

    def _newest_first(self, sibling: Distribution, requirements: tuple[str, ...]) -> Iterator[Distribution]:
        coming = self.coming_version(sibling)
        if all(admits(text, coming) if coming else not has_upper_bound(text) for text in requirements):
            yield sibling
        yield from self._read(self.releases(sibling, requirements, step=-1))

    def releases(self, sibling: Distribution, requirements: tuple[str, ...], *, step: int = 1) -> Iterator[Release]:
        """Return a sibling's releases that the requirements allow: oldest first, or newest with a step of -1."""
        versions = self._allowed(sibling, requirements)[::step]
        return filter(None, (self._catalogue.release(sibling, version) for version in versions))

    def _read(self, releases: Iterable[Release]) -> Iterator[Distribution]:
        return filter(None, (self._sources.read(release, release.place) for release in releases))

    def _allowed_versions(self, sibling: Distribution, requirements: tuple[str, ...]) -> list[Version]:
        versions = self._catalogue.versions(sibling, lower_bound(*requirements))
        takes_prereleases = names_prerelease(requirements)
        usable = (version for version in versions if takes_prereleases or not version.is_prerelease)
        return [version for version in usable if all(admits(text, version) for text in requirements)]

    def _complete(self, chosen: ChosenVersions, goal: _Goal) -> ChosenVersions | None:
        """Add a version of each sibling that is still required, by backtracking. None if the requirements conflict."""
        requirements = Requirements(self._repository._replace(distributions=tuple(chosen.values())))
        install, pythons = requirements.clean_install([goal.importer.path]), requirements.pythons_of(goal.importer.path)
        wanted: dict[str, list[str]] = {}  # the requirements on all that is not chosen yet, by name
        for text in install.outside:
            if ";" not in text or holds_for_each(text.rpartition(";")[2], pythons):
                wanted.setdefault(required_name(text), []).append(text)
        if any(len(texts) > 1 and contradict(*texts) for texts in wanted.values()):
            return None
        if not self._are_allowed(install, pythons):
            return None
        unchosen = [name for name in wanted if name in self._siblings]
        if not unchosen:
            return {name: member for name, member in chosen.items() if member.path in install.members}
        name = goal.first if goal.first in unchosen else unchosen[0]
        for candidate in goal.candidates(self._siblings[name], tuple(wanted[name])):
            if next(goal.steps) > _MAX_STEPS:
                break
            if not _share_a_python(candidate.metadata.requires_python, goal.importer.metadata.requires_python):
                continue
            if complete := self._complete({**chosen, name: candidate}, goal):
                return complete
        return None

    def _are_allowed(self, install: CleanInstall, pythons: tuple[PythonVersion, ...]) -> bool:
        """Whether the members meet the requirements on them. One with a marker binds if it holds for any Python."""
        marked = [text for member in install.members.values() for text in member.metadata.requires if ";" in text]
        for folder, stated in install.on_members.items():
            member = install.members[folder]
            texts = [*stated, *(text for text in marked if required_name(text) == normalise(member.name))]
            if not self._meets(member, [text for text in texts if _may_apply(text, pythons)]):
                return False
        return True

    def _meets(self, member: Distribution, requirements: Sequence[str]) -> bool:
        """Whether a release meets requirements. Today's source may also do so with the version that it will get."""
        version = self.version_of(member)
        if version is None:
            coming = self.coming_version(self._siblings[normalise(member.name)])
            return not coming or all(admits(text, coming) or not has_upper_bound(text) for text in requirements)
        if all(is_met_by(text, version) for text in requirements):
            return True
        coming = self.coming_version(member) if member in self._siblings.values() else None
        return coming is not None and all(admits(text, coming) for text in requirements)


def _may_apply(requirement: str, pythons: tuple[PythonVersion, ...]) -> bool:
    _, has_marker, marker = requirement.rpartition(";")
    return not has_marker or any(holds_for_each(marker, (python,)) for python in pythons)


@cache
def _share_a_python(requires_python: str | None, of_importer: str | None) -> bool:
    allowed = SpecifierSet(requires_python or "")
    return any(f"3.{minor}.{patch}" in allowed for _, minor in pythons_allowed_by(of_importer) for patch in (0, 99))
