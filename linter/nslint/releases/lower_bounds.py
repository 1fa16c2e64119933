"""Lower bounds that are too low: the oldest sibling that a resolver could choose lacks something that is imported."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from nslint.model.distribution import Distribution
from nslint.model.failures import Mix
from nslint.model.findings import Unjudged
from nslint.model.names import normalise, required_name
from nslint.releases.bounds import lower_bound, requirements_on, requiring
from nslint.releases.catalogue import Release
from nslint.releases.first_release import FirstReleases
from nslint.releases.mixed_install import Lack
from nslint.releases.past import Past
from nslint.releases.resolver import Choice
from nslint.requirements.markers import holds_for_each


class LowBound(NamedTuple):
    importer: Distribution
    sibling: Distribution  # as it is today
    requirement: str | None  # None where only another sibling requires it
    extra: str  # the one that has the requirement, if any
    oldest: Release | Distribution  # a distribution is one that was given as an archive
    lacks: Sequence[Lack]
    members: Sequence[Distribution]  # those of the install that are no release
    mix: Mix
    is_open: bool = False  # the release is allowed for want of any lower bound
    follows_version: bool = False  # the bound has been raised with each release, so it is likely to be again
    enough: Release | None = None  # the first release that has all that is needed
    unreleased: Sequence[Lack] = ()  # where that one cures only the gravest lacks, the others


class LowerBounds:
    def __init__(self, past: Past) -> None:
        self._past = past
        self._first_releases = FirstReleases(past)
        self.bounds = 0
        self.unfound: list[str] = []  # the requirements for which no release was found
        self.unjudged: list[Unjudged] = []
        importers = filter(past.is_in_question, past.members.values())
        self.too_low = [low for importer in importers for low in self._of_importer(importer)]

    def _of_importer(self, source: Distribution) -> Iterator[LowBound]:
        siblings = self._past.members.keys() - {normalise(source.name)}
        if required := siblings.intersection(map(required_name, source.metadata.requires)):
            yield from self._of_install(source, source, "", required)
        for extra, texts in source.metadata.extras.items():
            bounded = {required_name(text) for text in texts if required_name(text) in siblings and lower_bound(text)}
            if further := bounded - required:
                yield from self._of_install(
                    source, requiring(source, *source.metadata.requires, *texts), extra, further
                )

    def _of_install(
        self, source: Distribution, importer: Distribution, extra: str, names: Collection[str]
    ) -> Iterator[LowBound]:
        """`importer` is the source with the requirements of the extra. `names` are the siblings whose bounds count."""
        past = self._past
        for name, chosen in self._oldest_installs(source, importer, extra, names).items():
            release = past.release_of(chosen[name])
            is_open = release is not None and self._is_open(importer, chosen, name)
            # That the first version in a project's file ever came out, only a tag or a bound shows.
            if release is None or (is_open and not release.tag) or not past.is_certain(chosen, name):
                continue
            if lacks := self._sure_lacks(importer, chosen, release):
                requirement = next(iter(requirements_on(name, importer)), None)
                members = [member for member in chosen.values() if not past.release_of(member)]
                mix = past.mix_of(chosen.values())
                enough = self._first_releases.curing(importer, release, lacks)
                left = (enough and self._first_releases.lacks_with(importer, enough)) or ()
                low = LowBound(source, release.of, requirement, extra, release, lacks, members, mix, is_open)
                yield low._replace(
                    follows_version=self._follows_version(source, release), enough=enough, unreleased=left
                )

    def _oldest_installs(
        self, source: Distribution, importer: Distribution, extra: str, names: Collection[str]
    ) -> dict[str, Choice]:
        """Return, by each sibling's name, the install in which it is oldest. The bounds are counted on the way."""
        resolver = self._past.resolver
        choice = resolver.oldest(importer) or {}
        choices = {} if extra else dict.fromkeys(choice, choice)
        for name in sorted(names):
            requirements = requirements_on(name, importer)
            oldest = next(resolver.oldest_first(self._past.members[name], requirements), None) if choice else None
            if name in choice or any(self._may_apply(text, source) for text in requirements):
                self._count(requirements, oldest if name in choice else None)
            if name in choice:  # the oldest of another sibling may have ruled out the oldest of this one
                choices[name] = choice if choice[name] is oldest else resolver.oldest(importer, name) or choice
        return choices

    def _follows_version(self, source: Distribution, release: Release) -> bool:
        """Whether the bound names the sibling's present version, and did so at the release before."""
        past, name = self._past, normalise(release.of.name)
        is_present = (
            lower_bound(*requirements_on(name, source)) == release.version == past.catalogue.current(release.of)
        )
        before = past.catalogue.before(release) if is_present else None
        then = before and past.read_at(before.places[0].commit, source, before.version)
        return before is not None and then is not None and lower_bound(*requirements_on(name, then)) == before.version

    def _is_open(self, importer: Distribution, chosen: Choice, name: str) -> bool:
        if own := requirements_on(name, importer):
            return lower_bound(*own) is None
        ways = (
            *(text for member in chosen.values() for text in requirements_on(name, member)),
            *importer.metadata.requires,
        )
        return any(lower_bound(text) is None for text in ways if required_name(text) in chosen)

    def _may_apply(self, requirement: str, source: Distribution) -> bool:
        marker = requirement.partition(";")[2]
        return any(
            holds_for_each(marker, (python,)) for python in self._past.today.requirements.pythons_of(source.path)
        )

    def _count(self, requirements: tuple[str, ...], oldest: Distribution | None) -> None:
        if bound := lower_bound(*requirements):
            self.bounds += 1
            if oldest is None or not (self._past.resolver.version_of(oldest) == bound or self._is_found(requirements)):
                self.unfound.append(requirements[0])

    def _is_found(self, requirements: tuple[str, ...]) -> bool:
        """Whether the releases reach down to a bound, and the first that it allows can be read."""
        past, bound = self._past, lower_bound(*requirements)
        sibling = past.members[required_name(requirements[0])]
        below = (version for version in past.catalogue.versions(sibling, bound) if bound and version <= bound)
        first = next(past.resolver.releases(sibling, requirements), None)
        is_readable = first is None or past.sources.read(first, first.places[0]) is not None
        return is_readable and any(past.catalogue.release(sibling, version) for version in below)

    def _sure_lacks(self, importer: Distribution, chosen: Choice, release: Release) -> list[Lack]:
        """What the sibling lacks whichever commit was published, and has today."""
        past, name = self._past, normalise(release.of.name)
        failing, unknown = past.installs.survey(importer, chosen.values())
        self._note_unjudged(importer, release, [lack for lack in unknown if lack.sibling == name])
        lacks = [
            lack for lack in failing if lack.sibling == name and lack.key not in past.excused(importer, release.of)
        ]
        if not lacks:
            return []
        for place in release.places[1:]:
            other = past.sources.read(release, place)
            also = past.installs.survey(importer, {**chosen, name: other}.values()).failing if other else ()
            lacks = [lack for lack in lacks if lack.key in {found.key for found in also}]
        return past.installs.confirmed(lacks)

    def _note_unjudged(self, importer: Distribution, release: Release, lacks: Sequence[Lack]) -> None:
        """Note the lacks that cannot be judged, unless they are as unclear beside today's sibling."""
        today = {lack.key for found in self._past.lacks_today(importer) for lack in found} if lacks else ()
        for lack in lacks:
            if lack.problem.unknown and lack.key not in today:
                reason = f"with {release}, {lack.problem.unknown.reason}"
                self.unjudged.append(Unjudged(lack.problem.frames[-1].path, lack.name, reason, importer.path))
