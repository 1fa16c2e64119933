"""What the next releases do to those that are out: a name that a plugin imports goes, or a file changes its owner."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nslint.backends.project import PROJECT_FILES
from nslint.model.distribution import Distribution
from nslint.model.failures import Mix
from nslint.model.names import module_name, normalise, required_name
from nslint.releases.bounds import admits, requirements_on
from nslint.releases.catalogue import Release
from nslint.releases.changes import differs_today
from nslint.releases.mixed_install import Lack
from nslint.releases.past import Past
from nslint.releases.resolver import Choice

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


def broken_releases(past: Past, plugin: Distribution) -> Iterator[BrokenRelease]:
    brought = past.today.requirements.clean_install([plugin.path]).members.values()
    if not any(sibling is not plugin and past.is_in_question(sibling) for sibling in brought):
        return
    # What today's plugin imports in vain, other rules report.
    release = past.catalogue.last(plugin)
    released = release and past.sources.has_other_code(release) and past.sources.read(release, release.places[0])
    if release and released and (chosen := past.resolver.newest(released)):
        lacks = _lacks_of(past, released, chosen)
        unreleased = [lack.sibling for lack in lacks if chosen[lack.sibling] is past.members[lack.sibling]]
        for name in dict.fromkeys(unreleased):
            if past.is_certain(chosen, name) and (broken := _broken_by(past, release, chosen, name)):
                yield broken


def _lacks_of(past: Past, released: Distribution, chosen: Choice) -> list[Lack]:
    earlier = []
    for member in chosen.values():
        last = None if past.release_of(member) else past.catalogue.last(member)
        if last and past.sources.has_other_code(last):
            earlier.append(past.sources.read(last, last.places[0]))
    return past.installs.survey(released, chosen.values(), filter(None, earlier)).failing


def _broken_by(past: Past, release: Release, chosen: Choice, name: str) -> BrokenRelease | None:
    released, sibling = chosen[normalise(release.of.name)], past.members[name]

    def keys_lacking_in(other: Distribution) -> set[tuple[str, str]]:
        return {lack.key for lack in past.installs.survey(released, {**chosen, name: other}.values()).failing}

    lacks = [lack for lack in _lacks_of(past, released, chosen) if lack.sibling == name]
    lacks = _whichever_was_published(past, release, lacks)
    at_fork = past.at_fork(release, sibling) if lacks else None
    if at_fork is None:
        return None
    excused = keys_lacking_in(at_fork) | {lack.key for lack in past.lacks_today(release.of).failing}
    lacks = past.installs.confirmed([lack for lack in lacks if lack.key not in excused])
    last = past.catalogue.last(sibling)
    lost_earlier = set().union(*map(keys_lacking_in, past.readings(last) or ())) if last and lacks else set()
    new = [lack for lack in lacks if lack.key not in lost_earlier]
    is_last = release.tag is not None or _is_version_of_base(past, release)
    if not (new or (lacks and is_last)):
        return None
    requirement = next(iter(requirements_on(name, released)), None)
    members = [member for member in chosen.values() if not past.release_of(member)]
    mix = past.mix_of(chosen.values())
    return BrokenRelease(release, requirement, sibling, new or lacks, is_last, bool(new), members, mix)


def _whichever_was_published(past: Past, release: Release, lacks: list[Lack]) -> list[Lack]:
    """Return the lacks that a release has at its other commits too. Without a tag, any of them may be the one."""
    for place in release.places[1:]:
        released = past.sources.read(release, place)
        chosen = released and past.resolver.newest(released)
        if not (released and chosen):
            return []
        keys = {lack.key for lack in _lacks_of(past, released, chosen)}
        lacks = [lack for lack in lacks if lack.key in keys]
    return lacks


def _is_version_of_base(past: Past, release: Release) -> bool:
    """Whether the branch started from this release. Then it brings the present version, which is not out yet."""
    history, base = past.catalogue.history, past.request.base
    place = history.place_in(base, release.of) if base else None
    return place is not None and history.version_at(place, release.of) == release.version


def moved_files(past: Past, former: Distribution) -> Iterator[MovedFiles]:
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


def _upgraded_from(past: Past, former: Distribution) -> Iterator[tuple[Release, set[str] | None]]:
    """The releases whose users the next one could harm. For the older ones, through which new owners."""
    release = past.catalogue.last(former)
    if release and release.tag and release.places[0].commit == past.commits.head:
        yield release, None
        release = past.catalogue.before(release)  # the one at HEAD is being published
    if release is None:
        return
    yield release, None
    # A module may have left some releases ago, and the harm begins only as its new owner comes to be required.
    required = past.members.keys() & set(map(required_name, former.metadata.requires))
    may_be_new = (
        release.tag and required and differs_today(past.commits, release.places[0], past.today.tree, PROJECT_FILES)
    )
    released = past.sources.read(release, release.places[0]) if may_be_new else None
    if released and (new := required.difference(map(required_name, released.metadata.requires))):
        for _ in range(_OLDER_RELEASES):
            if release := release and past.catalogue.before(release):
                yield release, new


def _moved_since(past: Past, release: Release) -> Iterator[MovedFiles]:
    released = past.sources.read(release, release.places[0])
    if released is None:
        return
    by_owner: dict[Distribution, list[str]] = {}
    for file in sorted(released.files.keys() - release.of.files.keys()):
        for owner in _owners(past, file):
            by_owner.setdefault(owner, []).append(file)
    for owner, files in by_owner.items():
        readings = [*(past.sources.read(release, place) for place in release.places), past.at_fork(release, release.of)]
        files = [file for file in files if all(reading and file in reading.files for reading in readings)]
        owner_then = past.at_fork(release, owner)
        files = [file for file in files if not owner_then or file not in owner_then.files]
        if files and not _upgrades_former_first(past, owner, release):
            yield MovedFiles(release, owner, files, past.mix_of([released]))


def _may_have_lost_files(past: Past, release: Release) -> bool:
    """Whether one of its modules is gone, excluded, or in another's wheel. Otherwise the release need not be read."""
    modules = (path for path, _, _ in past.commits.walk(*release.places[0]) if path.endswith(".py"))
    own, is_file = release.of, past.today.tree.is_file
    return any(
        not is_file(path) or path in own.selection.excluded or past.shippers.get(path, own) is not own
        for path in modules
    )


def _owners(past: Past, file: str) -> Iterator[Distribution]:
    """An `__init__.py` without code is not missed: its folder imports all the same."""
    today = past.today
    for module in today.shipped.files(module_name(file) or ""):
        owner = today.distributions[module.distribution]
        is_missed = not file.endswith("/__init__.py") or today.sources.code(module.source).substance == "code"
        if is_missed and file in owner.files and past.members.get(normalise(owner.name)) is owner:
            yield owner


def _upgrades_former_first(past: Past, owner: Distribution, former: Release) -> bool:
    """pip installs what is required before what requires it."""
    texts = requirements_on(normalise(former.of.name), owner)
    rules_it_out = any(not admits(text, former.version) for text in texts)
    return rules_it_out and not past.today.requirements.brings(former.of.path, owner.path)
