"""Find the first release of a sibling that has all that an importer needs."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

from packaging.version import Version

from nslint.model.distribution import Distribution
from nslint.model.names import normalise, required_name
from nslint.model.paths import is_within, join, relative
from nslint.releases.bounds import admits, lower_bound, names_prerelease, requirements_on, requiring, with_specifier
from nslint.releases.catalogue import Release
from nslint.releases.mixed_install import Lack
from nslint.releases.past_releases import PastReleases

_GUESSES = 4  # after these, the search goes on by bisection


class FirstReleases:
    def __init__(self, past: PastReleases) -> None:
        self._past = past
        # Many importers need the same names. By a sibling's folder and version, those that it is known to lack.
        self._lacking: dict[tuple[str, Version], set[str]] = {}

    def curing(self, importer: Distribution, oldest: Release, lacks: Sequence[Lack]) -> Release | None:
        """Return the first release that lacks nothing, or else the first with which package and entry points work."""
        enough = self._search(importer, oldest, lacks, lambda lack: True)
        if enough is None and lacks[0].is_grave:
            return self._search(importer, oldest, lacks, lambda lack: lack.is_grave)
        return enough

    def _search(
        self, importer: Distribution, oldest: Release, lacks: Sequence[Lack], matters: Callable[[Lack], bool]
    ) -> Release | None:
        """Search for the first release with no lack that matters."""
        catalogue, sibling = self._past.catalogue, oldest.of
        texts = requirements_on(normalise(sibling.name), importer)
        needed = {lack.name for lack in lacks if matters(lack)}

        def suffices(version: Version) -> bool | None:
            """Whether a version has all that matters, or None if it has no release that can be installed."""
            lacking = self._lacking.setdefault((sibling.path, version), set())
            if needed & lacking:
                return False
            release = catalogue.release(sibling, version)
            found = self.lacks_with(importer, release) if release else None
            if found is None:
                return None
            lacking.update(lack.name for lack in found)
            needed.update(lack.name for lack in found if matters(lack))
            return not any(map(matters, found))

        def seems_to_suffice(version: Version) -> bool:
            release = catalogue.release(sibling, version)
            return release is not None and all(self._seems_to_have(release, name) for name in needed)

        later = [version for version in catalogue.versions(sibling, lower_bound(*texts)) if version > oldest.version]
        for versions in _in_order_of_preference(later, texts):
            if first := _first_with(suffices, seems_to_suffice, versions):
                return catalogue.release(sibling, first)
        return None

    def _seems_to_have(self, release: Release, name: str) -> bool:
        """Guess from one file whether a release has a module or a name. That is much quicker than reading it."""
        commits, shipped, today = self._past.commits, self._past.today.shipped, release.of
        holder, _, word = name.rpartition(".")
        as_module = shipped.module(today.path, name)
        module = as_module or shipped.module(today.path, holder)
        if module is None or not is_within(module.source, today.path):
            return True
        path = join(release.place.folder, relative(module.source, today.path))
        blob = commits.blob(release.place.commit, path)
        return blob is not None and (as_module is not None or word.encode() in commits.read(blob, path))

    def lacks_with(self, importer: Distribution, release: Release) -> list[Lack] | None:
        """Return what any reading of a release lacks, or None if it cannot be installed with the importer."""
        past, name = self._past, normalise(release.of.name)
        pinned = _pinning(importer, name, release.version)
        chosen, readings = past.resolver.oldest(pinned), past.readings(release)
        if chosen is None or readings is None:
            return None
        others = [member for other, member in chosen.items() if other != name and member is not pinned]
        lacks = []
        for reading in readings:
            lacks += past.installs.survey(importer, [*others, reading]).failing
        return past.owed_to_version(lacks, importer, release.of)


def _in_order_of_preference(versions: list[Version], requirements: Sequence[str]) -> Iterator[list[Version]]:
    """Yield the lists to search in turn. The allowed releases come first: beyond those, a name may be gone again."""
    finals = [version for version in versions if not version.is_prerelease]
    yield [version for version in finals if all(admits(text, version) for text in requirements)]
    yield finals
    if names_prerelease(requirements):
        yield versions


def _pinning(importer: Distribution, name: str, version: Version) -> Distribution:
    """Return the importer as it would be if it required just this version of a sibling."""
    pins = (with_specifier(text, f"=={version}") for text in requirements_on(name, importer) or [name])
    others = (text for text in importer.metadata.requires if required_name(text) != name)
    return requiring(importer, *pins, *others)


def _first_with(
    suffices: Callable[[Version], bool | None], seems_to: Callable[[Version], bool], versions: list[Version]
) -> Version | None:
    """Return the first version that suffices. A right guess takes two tries: that version, and the one before it."""
    first, tries = None, 0
    while versions:
        tries += 1
        if tries <= _GUESSES:
            tried = min(bisect_left(versions, True, key=seems_to), len(versions) - 1)
        else:
            tried = len(versions) // 2
        earlier, later = versions[:tried], versions[tried + 1 :]
        answer = suffices(versions[tried])
        if answer is None:
            versions = earlier + later
        elif answer:
            first, versions = versions[tried], earlier
        else:
            versions = later
    return first
