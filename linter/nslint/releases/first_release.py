"""Find the first release of a sibling that has all that an importer needs."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from nslint.model.distribution import Distribution
from nslint.model.names import normalise, required_name
from nslint.releases.bounds import admits, lower_bound, names_prerelease, requirements_on, requiring, with_specifier
from nslint.releases.catalogue import Release
from nslint.releases.mixed_install import Lack
from nslint.releases.past import Past


class FirstReleases:
    def __init__(self, past: Past) -> None:
        self._past = past
        self._answers: dict[tuple[str, frozenset[str]], Release] = {}

    def curing(self, importer: Distribution, oldest: Release, lacks: Sequence[Lack]) -> Release | None:
        """Where none has all, the first with which the package and the entry points work."""
        # Many importers lack the same, and then the search is over if the last answer holds.
        need = oldest.of.path, frozenset(lack.name for lack in lacks)
        known = self._answers.get(need)
        if known and known.version > oldest.version and self.lacks_with(importer, known) == []:
            return known
        if enough := self._search(importer, oldest, lambda lack: True):
            self._answers[need] = enough
            return enough
        return self._search(importer, oldest, lambda lack: lack.is_grave) if lacks[0].is_grave else None

    def _search(self, importer: Distribution, oldest: Release, matters: Callable[[Lack], bool]) -> Release | None:
        """By bisection. A pre-release is the last resort, and only for a requirement that names one."""
        catalogue, texts = self._past.catalogue, requirements_on(normalise(oldest.of.name), importer)
        every = catalogue.versions(oldest.of, lower_bound(*texts))
        finals = [version for version in every if not version.is_prerelease]
        # The releases that the requirement allows come first: beyond those, a name may be gone again.
        allowed = [
            version for version in finals if version <= oldest.version or all(admits(text, version) for text in texts)
        ]
        # Each search starts from the whole list, so that all importers try, and have read, the same few releases.
        for versions in (allowed, finals, every if names_prerelease(texts) else []):
            found = None
            while versions:
                middle = len(versions) // 2
                is_too_old = versions[middle] <= oldest.version
                release = None if is_too_old else catalogue.release(oldest.of, versions[middle])
                lacks = self.lacks_with(importer, release) if release else None
                if is_too_old or any(map(matters, lacks or ())):
                    versions = versions[middle + 1 :]
                elif lacks is None:
                    versions = versions[:middle] + versions[middle + 1 :]
                else:
                    found, versions = release, versions[:middle]
            if found:
                return found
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
