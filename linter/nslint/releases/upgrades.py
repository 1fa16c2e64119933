"""What the next releases do to those that are out: a name that a plugin imports goes, or a file changes its owner."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nslint.backends.project import PROJECT_FILES
from nslint.model.distribution import Distribution
from nslint.model.failures import Mix
from nslint.model.names import module_name, normalise, required_name
from nslint.releases.bounds import admits, binding_requirement, requirements_on
from nslint.releases.catalogue import Release
from nslint.releases.changes import differs_today
from nslint.releases.mixed_install import Lack
from nslint.releases.past_releases import PastReleases
from nslint.releases.resolver import ChosenVersions

_OLDER_RELEASES = 5


class BrokenRelease(NamedTuple):
    plugin: Release
    requirement: str | None  # that release's, on the sibling
    sibling: Distribution
    lacks: Sequence[Lack]
    is_last: bool  # False where the plugin's present version may be out as well
    is_still_out: bool  # the sibling's last release has what is imported, so that the harm is yet to be done
    members: Sequence[Distribution]  # those of the install that are no release
    mix: Mix


class MovedFiles(NamedTuple):
    former: Release
    owner: Distribution
    files: Sequence[str]  # paths in site-packages
    mix: Mix


def broken_releases(past: PastReleases, plugin: Distribution) -> Iterator[BrokenRelease]:
    """Yield what a plugin's last release imports, and the coming release of a sibling will not have."""
    brought = past.today.requirements.clean_install([plugin.path]).members.values()
    if not any(sibling is not plugin and past.is_in_question(sibling) for sibling in brought):
        return
    release = past.catalogue.last(plugin)
    released = _read_if_changed(past, release)  # what today's plugin imports in vain, other rules report
    chosen = past.resolver.newest(released) if released else None
    if not (release and released and chosen):
        return
    for name in dict.fromkeys(lack.sibling for lack in _lacks_of(past, released, chosen)):
        is_unreleased = chosen[name] is past.members[name]
        if is_unreleased and past.is_certain(chosen, name) and (broken := _broken_by(past, release, chosen, name)):
            yield broken


def _read_if_changed(past: PastReleases, release: Release | None) -> Distribution | None:
    """Read a release, unless each of its modules is there today, byte for byte."""
    return past.sources.read(release, release.place) if release and past.sources.has_other_code(release) else None


def _lacks_of(past: PastReleases, released: Distribution, chosen: ChosenVersions) -> list[Lack]:
    last_releases = [_read_if_changed(past, past.catalogue.last(member)) for member in past.unreleased_among(chosen)]
    return past.installs.survey(released, chosen.values(), filter(None, last_releases)).failing


def _broken_by(past: PastReleases, release: Release, chosen: ChosenVersions, name: str) -> BrokenRelease | None:
    """Judge a plugin's release beside today's source of the sibling with this name."""
    released, sibling = chosen[normalise(release.of.name)], past.members[name]
    lacks = [lack for lack in _lacks_of(past, released, chosen) if lack.sibling == name]
    lacks = _whichever_was_published(past, release, lacks)
    sibling_then = past.at_fork(release, sibling) if lacks else None
    if sibling_then is None:
        return None
    excused = past.keys_lacking(released, {**chosen, name: sibling_then})
    excused.update(lack.key for lack in past.lacks_today(release.of).failing)
    lacks = past.installs.confirmed([lack for lack in lacks if lack.key not in excused])
    if not lacks:
        return None
    lost_earlier = _lacking_in_last_release(past, released, chosen, sibling)
    newly_lost = [lack for lack in lacks if lack.key not in lost_earlier]
    is_last = release.tag is not None or _is_version_of_base(past, release)
    if not newly_lost and not is_last:
        return None
    return BrokenRelease(
        plugin=release,
        requirement=binding_requirement(name, released),
        sibling=sibling,
        lacks=newly_lost or lacks,
        is_last=is_last,
        is_still_out=bool(newly_lost),
        members=past.unreleased_among(chosen),
        mix=past.mix_of(chosen.values()),
    )


def _lacking_in_last_release(
    past: PastReleases, released: Distribution, chosen: ChosenVersions, sibling: Distribution
) -> set[tuple[str, str]]:
    last = past.catalogue.last(sibling)
    keys: set[tuple[str, str]] = set()
    for reading in (last and past.readings(last)) or ():
        keys |= past.keys_lacking(released, {**chosen, normalise(sibling.name): reading})
    return keys


def _whichever_was_published(past: PastReleases, release: Release, lacks: list[Lack]) -> list[Lack]:
    """Return the lacks that a release has at its other commits too. Without a tag, any of them may be the one."""
    for place in release.places[1:]:
        released = past.sources.read(release, place)
        chosen = released and past.resolver.newest(released)
        if not (released and chosen):
            return []
        keys = {lack.key for lack in _lacks_of(past, released, chosen)}
        lacks = [lack for lack in lacks if lack.key in keys]
    return lacks


def _is_version_of_base(past: PastReleases, release: Release) -> bool:
    """Whether the branch started from this release. Then it brings the present version, which is not out yet."""
    history, base = past.catalogue.history, past.request.base
    place = history.place_in(base, release.of) if base else None
    return place is not None and history.version_at(place, release.of) == release.version


def moved_files(past: PastReleases, former: Distribution) -> Iterator[MovedFiles]:
    if former.doubts or not past.is_in_question(former):
        return
    reported = set()
    for release, owners in _upgraded_from(past, former):
        if not _may_have_lost_files(past, release):
            continue
        for moved in _moved_since(past, release):
            if moved.owner not in reported and (owners is None or normalise(moved.owner.name) in owners):
                reported.add(moved.owner)
                yield moved


def _upgraded_from(past: PastReleases, former: Distribution) -> Iterator[tuple[Release, set[str] | None]]:
    """Yield the releases whose users the next one could harm, each with the new owners that count. None is all."""
    release = past.catalogue.last(former)
    if release and release.tag and release.place.commit == past.commits.head:
        yield release, None
        release = past.catalogue.before(release)  # the one at HEAD is being published
    if release is None:
        return
    yield release, None
    # A module may have left some releases ago, and the harm begins only as its new owner comes to be required.
    if new_siblings := _required_since(past, release):
        for _ in range(_OLDER_RELEASES):
            if (release := past.catalogue.before(release)) is None:
                break
            yield release, new_siblings


def _required_since(past: PastReleases, release: Release) -> set[str]:
    """Return the siblings that a distribution requires today, and did not at a tagged release."""
    required = past.members.keys() & set(map(required_name, release.of.metadata.requires))
    if not (release.tag and required and differs_today(past.commits, release.place, past.today.tree, PROJECT_FILES)):
        return set()
    released = past.sources.read(release, release.place)
    return required.difference(map(required_name, released.metadata.requires)) if released else set()


def _moved_since(past: PastReleases, release: Release) -> Iterator[MovedFiles]:
    released = past.sources.read(release, release.place)
    if released is None:
        return
    by_owner: dict[Distribution, list[str]] = {}
    for file in sorted(released.files.keys() - release.of.files.keys()):
        for owner in _owners(past, file):
            by_owner.setdefault(owner, []).append(file)
    for owner, candidates in by_owner.items():
        files = _surely_moved(past, release, owner, set(candidates))
        if files and not _upgrades_former_first(past, owner, release):
            yield MovedFiles(release, owner, sorted(files), past.mix_of([released]))


def _surely_moved(past: PastReleases, release: Release, owner: Distribution, files: set[str]) -> set[str]:
    """Keep the files that a release has whichever commit was published, and that their owner did not have then."""
    readings = [past.sources.read(release, place) for place in release.places]
    for reading in (*readings, past.at_fork(release, release.of)):
        files = files.intersection(reading.files if reading else ())
    owner_then = past.at_fork(release, owner)
    return files.difference(owner_then.files if owner_then else ())


def _may_have_lost_files(past: PastReleases, release: Release) -> bool:
    """Whether one of its modules is gone, excluded, or in another's wheel. Otherwise the release need not be read."""
    modules = (path for path, _, _ in past.commits.walk(*release.place) if path.endswith(".py"))
    own, is_file = release.of, past.today.tree.is_file
    return any(
        not is_file(path) or path in own.selection.excluded or past.shippers.get(path, own) is not own
        for path in modules
    )


def _owners(past: PastReleases, file: str) -> Iterator[Distribution]:
    """Yield the members that ship a file today. An `__init__.py` without code is not missed, and so has none."""
    today = past.today
    for module in today.shipped.files(module_name(file) or ""):
        owner = today.distributions[module.distribution]
        is_missed = not file.endswith("/__init__.py") or today.sources.code(module.source).substance == "code"
        if is_missed and file in owner.files and past.members.get(normalise(owner.name)) is owner:
            yield owner


def _upgrades_former_first(past: PastReleases, owner: Distribution, former: Release) -> bool:
    """Whether the new owner requires a later release of the former one. pip then upgrades that first."""
    texts = requirements_on(normalise(former.of.name), owner)
    rules_it_out = any(not admits(text, former.version) for text in texts)
    return rules_it_out and not past.today.requirements.brings(former.of.path, owner.path)
