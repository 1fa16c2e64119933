"""Find the first release of a sibling that has all that an importer needs."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from packaging.version import Version

from nslint.model.distribution import Distribution
from nslint.model.names import normalise, required_name
from nslint.releases.bounds import admits, lower_bound, names_prerelease, requirements_on, requiring, with_specifier
from nslint.releases.catalogue import Release
from nslint.releases.mixed_install import Lack
from nslint.releases.past import Past


class FirstReleases:
    def __init__(self, past: Past) -> None:
        self._past = past
        # Many importers need the same names. By a sibling's folder and version, those that it is known to lack.
        self._lacking: dict[tuple[str, Version], set[str]] = {}

    def curing(self, importer: Distribution, oldest: Release, lacks: Sequence[Lack]) -> Release | None:
        """Where none has all, the first with which the package and the entry points work."""
        enough = self._search(importer, oldest, lacks, lambda lack: True)
        if enough is None and lacks[0].is_grave:
            return self._search(importer, oldest, lacks, lambda lack: lack.is_grave)
        return enough

    def _search(
        self, importer: Distribution, oldest: Release, lacks: Sequence[Lack], matters: Callable[[Lack], bool]
    ) -> Release | None:
        """By bisection. A pre-release is the last resort, and only for a requirement that names one."""
        catalogue, sibling = self._past.catalogue, oldest.of
        texts = requirements_on(normalise(sibling.name), importer)
        needed = {lack.name for lack in lacks if matters(lack)}

        def suffices(version: Version) -> bool | None:
            """None for a version that has no release which can be installed."""
            lacking = self._lacking.setdefault((sibling.path, version), set())
            if version <= oldest.version or needed & lacking:
                return False
            release = catalogue.release(sibling, version)
            found = self.lacks_with(importer, release) if release else None
            lacking.update(lack.name for lack in found or ())
            return None if found is None else not any(map(matters, found))

        # Each search starts from the whole list, so that all importers try, and have read, the same few releases.
        every = catalogue.versions(sibling, lower_bound(*texts))
        finals = [version for version in every if not version.is_prerelease]
        # The releases that the requirement allows come first: beyond those, a name may be gone again.
        allowed = [
            version for version in finals if version <= oldest.version or all(admits(text, version) for text in texts)
        ]
        for versions in (allowed, finals, every if names_prerelease(texts) else []):
            if first := _first_with(suffices, versions):
                return catalogue.release(sibling, first)
        return None

    def lacks_with(self, importer: Distribution, release: Release) -> list[Lack] | None:
        """What any reading of a release lacks. None if it cannot be installed with the importer."""
        past, name = self._past, normalise(release.of.name)
        others = (text for text in importer.metadata.requires if required_name(text) != name)
        pins = (with_specifier(text, f"=={release.version}") for text in requirements_on(name, importer) or [name])
        pinned = requiring(importer, *pins, *others)
        chosen, readings = past.resolver.oldest(pinned), past.readings(release)
        if chosen is None or readings is None:
            return None
        excused = past.excused(importer, release.of)
        members = [member for other, member in chosen.items() if other != name and member is not pinned]
        lacks = (lack for reading in readings for lack in past.installs.survey(importer, [*members, reading]).failing)
        return [lack for lack in lacks if lack.sibling == name and lack.key not in excused]


def _first_with(suffices: Callable[[Version], bool | None], versions: list[Version]) -> Version | None:
    first = None
    while versions:
        middle = len(versions) // 2
        answer = suffices(versions[middle])
        if answer:
            first, versions = versions[middle], versions[:middle]
        else:
            versions = (versions[:middle] if answer is None else []) + versions[middle + 1 :]
    return first
