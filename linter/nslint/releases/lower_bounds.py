"""Lower bounds that are too low: the oldest sibling that a resolver could choose lacks something that is imported."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from packaging.version import Version

from nslint.model.distribution import Distribution
from nslint.model.failures import Mix
from nslint.model.findings import Unjudged
from nslint.model.names import normalise, required_name
from nslint.releases.bounds import binding_requirement, lower_bound, requirements_on, requiring
from nslint.releases.catalogue import Release
from nslint.releases.first_release import FirstReleases
from nslint.releases.marker_cases import MarkerCases
from nslint.releases.mixed_install import Lack
from nslint.releases.outside_bounds import outside_package_that_may_require
from nslint.releases.past_releases import PastReleases
from nslint.releases.resolver import ChosenVersions


class LowBound(NamedTuple):
    importer: Distribution
    sibling: Distribution  # as it is today
    requirement: str | None  # None where only another sibling requires it
    oldest: Release | Distribution  # a distribution is one that was given as an archive
    lacks: Sequence[Lack]
    members: Sequence[Distribution]  # those of the install that are no release
    mix: Mix
    outside_requirer: str | None  # a package from outside the repository that may rule the release out
    extra: str = ""  # the one that has the requirement, if any
    system: str = ""  # where markers decide the requirements, a Python and a platform for which the bound is too low
    is_open: bool = False  # the release is allowed for want of any lower bound
    follows_version: bool = False  # the bound has been raised with each release, so it is likely to be again
    enough: Release | None = None  # the first release that has all that is needed
    unreleased: Sequence[Lack] = ()  # where that one cures only the gravest lacks, the others


class LowerBounds:
    def __init__(self, past: PastReleases) -> None:
        self._past = past
        self._first_releases = FirstReleases(past)
        self._marker_cases = MarkerCases(past.today, past.members)
        self.has_release: dict[tuple[str, str], bool] = {}  # for each lower bound, by its project's folder and its text
        self.unjudged: list[Unjudged] = []
        self.too_low: list[LowBound] = []
        for member in filter(past.is_in_question, past.members.values()):
            # Several cases of the markers may show one requirement to be at fault.
            distinct: dict[tuple[Distribution, str | None, str], LowBound] = {}
            for low in self._of_member(member):
                distinct.setdefault((low.sibling, low.requirement, low.extra), low)
            self.too_low += distinct.values()

    def _of_member(self, member: Distribution) -> Iterator[LowBound]:
        siblings = self._past.members.keys() - {normalise(member.name)}
        required = siblings.intersection(map(required_name, member.metadata.requires))
        installs = [("", member, required)]
        for extra, texts in member.metadata.extras.items():
            bounded = {required_name(text) for text in texts if required_name(text) in siblings and lower_bound(text)}
            installs.append((extra, requiring(member, *member.metadata.requires, *texts), bounded - required))
        for extra, with_extra, names in installs:
            for importer, system in self._marker_cases.of(with_extra) if names else ():
                for name, chosen in self._oldest_installs(importer, names, with_indirect=not extra).items():
                    if low := self._of_sibling(member, importer, chosen, name):
                        yield low._replace(extra=extra, system=system)

    def _oldest_installs(
        self, importer: Distribution, names: Collection[str], *, with_indirect: bool
    ) -> dict[str, ChosenVersions]:
        """Return, by each sibling's name, the install in which it is oldest. The bounds are counted on the way.

        `names` are siblings that the importer requires. `with_indirect` adds those that only they bring.
        """
        resolver = self._past.resolver
        chosen = resolver.oldest(importer) or {}
        installs = dict.fromkeys(chosen, chosen) if with_indirect else {}
        for name in sorted(names):
            requirements = requirements_on(name, importer)
            oldest = None
            if name in chosen:
                oldest = next(resolver.oldest_first(self._past.members[name], requirements), None)
                installs[name] = chosen
                if chosen[name] is not oldest:  # the oldest of another sibling may have ruled it out
                    installs[name] = resolver.oldest(importer, first=name) or chosen
            if bound := lower_bound(*requirements):
                is_found = oldest is not None and self._releases_reach(bound, oldest, requirements)
                self.has_release[importer.path, binding_requirement(name, importer) or name] = is_found
        return installs

    def _releases_reach(self, bound: Version, oldest: Distribution, requirements: tuple[str, ...]) -> bool:
        """Whether a sibling's releases reach down to a bound, and the first that the requirements allow can be read."""
        past = self._past
        if past.resolver.version_of(oldest) == bound:
            return True
        sibling = past.members[normalise(oldest.name)]
        first = next(past.resolver.releases(sibling, requirements), None)
        if first and past.sources.read(first, first.place) is None:
            return False
        versions = past.catalogue.versions(sibling, bound)
        return any(past.catalogue.release(sibling, version) for version in versions if version <= bound)

    def _of_sibling(
        self, member: Distribution, importer: Distribution, chosen: ChosenVersions, name: str
    ) -> LowBound | None:
        """Judge the chosen release of one sibling. `importer` is the member with the requirements of one case."""
        past = self._past
        release = past.release_of(chosen[name])
        if release is None or not past.is_certain(chosen, name):
            return None
        is_open = _lacks_lower_bound(importer, chosen, name)
        if is_open and not release.tag:
            return None  # that the first version in a project's file ever came out, only a tag or a bound shows
        lacks = self._sure_lacks(importer, chosen, release)
        if not lacks:
            return None
        enough = self._first_releases.curing(importer, release, lacks)
        still_lacking = self._first_releases.lacks_with(importer, enough) if enough else None
        return LowBound(
            importer=member,
            sibling=release.of,
            requirement=binding_requirement(name, importer),
            oldest=release,
            lacks=lacks,
            members=past.unreleased_among(chosen),
            mix=past.mix_of(chosen.values()),
            outside_requirer=outside_package_that_may_require(
                chosen[name], lacks[0].name, member, chosen.values(), past.today
            ),
            is_open=is_open,
            follows_version=self._follows_version(member, release),
            enough=enough,
            unreleased=still_lacking or (),
        )

    def _sure_lacks(self, importer: Distribution, chosen: ChosenVersions, release: Release) -> list[Lack]:
        """Return what a release lacks whichever of its commits was published, and what the sibling has today."""
        past, name = self._past, normalise(release.of.name)
        failing, unknown = past.installs.survey(importer, chosen.values())
        self._note_unjudged(importer, release, [lack for lack in unknown if lack.sibling == name])
        lacks = past.owed_to_version(failing, importer, release.of)
        if not lacks:
            return []
        for place in release.places[1:]:
            other_reading = past.sources.read(release, place)
            if other_reading is None:
                return []
            lacking_there = past.keys_lacking(importer, {**chosen, name: other_reading})
            lacks = [lack for lack in lacks if lack.key in lacking_there]
        return past.installs.confirmed(lacks)

    def _note_unjudged(self, importer: Distribution, release: Release, lacks: Sequence[Lack]) -> None:
        """Note the lacks that cannot be judged, unless they are as unclear beside today's sibling."""
        if not lacks:
            return
        failing, unknown = self._past.lacks_today(importer)
        keys_today = {lack.key for lack in (*failing, *unknown)}
        for lack in lacks:
            if lack.problem.unknown and lack.key not in keys_today:
                reason = f"with {release}, {lack.problem.unknown.reason}"
                self.unjudged.append(Unjudged(lack.problem.frames[-1].path, lack.name, reason, importer.path))

    def _follows_version(self, member: Distribution, release: Release) -> bool:
        """Whether a member's bound names the sibling's present version, and did so at the release before."""
        past, name = self._past, normalise(release.of.name)
        if not lower_bound(*requirements_on(name, member)) == release.version == past.catalogue.current(release.of):
            return False
        previous = past.catalogue.before(release)
        if previous is None:
            return False
        member_then = past.read_at(previous.place.commit, member, previous.version)
        return member_then is not None and lower_bound(*requirements_on(name, member_then)) == previous.version


def _lacks_lower_bound(importer: Distribution, chosen: ChosenVersions, name: str) -> bool:
    """Whether the requirement on a sibling has no lower bound, or one of those that lead to it has none."""
    if own := requirements_on(name, importer):
        return lower_bound(*own) is None
    leading = [text for text in importer.metadata.requires if required_name(text) in chosen]
    for member in chosen.values():
        leading += requirements_on(name, member)
    return any(lower_bound(text) is None for text in leading)
