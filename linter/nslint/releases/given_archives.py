"""`--with OLD.whl`: what the projects import that an archive of a sibling lacks. No history is read for this."""

from __future__ import annotations

from collections.abc import Iterator

from nslint.analysis.wheels import Wheels
from nslint.model.distribution import Distribution
from nslint.model.failures import Mix
from nslint.model.names import ARCHIVE_SUFFIXES, normalise
from nslint.model.wording import listed
from nslint.releases.bounds import binding_requirement
from nslint.releases.lower_bounds import LowBound
from nslint.releases.mixed_install import MixedInstalls
from nslint.releases.outside_bounds import outside_package_that_may_require
from nslint.releases.past_releases import source_members
from nslint.releases.versions import parsed_version
from nslint.requirements.clean_install import Requirements


class GivenArchives:
    def __init__(self, today: Wheels) -> None:
        self._today = today
        self._members = source_members(today)
        self._installs = MixedInstalls(today, None)
        self.notes: list[str] = []  # one for each archive that a requirement rules out
        self.too_low: list[LowBound] = []
        for archive in today.distributions.values():
            if archive.path.lower().endswith(ARCHIVE_SUFFIXES) and normalise(archive.name) in self._members:
                self.too_low += self._beside(archive)

    def _beside(self, archive: Distribution) -> Iterator[LowBound]:
        today, name = self._today, normalise(archive.name)
        sibling = self._members[name]
        with_archive = {**self._members, name: archive}
        requirements = Requirements(today.repository._replace(distributions=tuple(with_archive.values())))
        refusing = []
        for importer in self._members.values():
            if importer is sibling or not today.requirements.brings(importer.path, sibling.path):
                continue
            install = requirements.clean_install([importer.path])
            if parsed_version(archive.metadata.version) and install.wants_another_release(archive.path):
                refusing.append(importer.name)
            elif low := self._of_importer(importer, archive, list(install.members.values())):
                yield low
        if refusing:
            self.notes.append(
                f"{archive.path} is not compared with {listed(refusing)}, whose requirements rule it out."
            )

    def _of_importer(
        self, importer: Distribution, archive: Distribution, installed: list[Distribution]
    ) -> LowBound | None:
        name = normalise(archive.name)
        sibling = self._members[name]
        lacks = [lack for lack in self._installs.survey(importer, installed).failing if lack.sibling == name]
        excused = self._lacking_in_source(importer, sibling) if lacks else set()
        lacks = self._installs.confirmed([lack for lack in lacks if lack.key not in excused])
        if not lacks:
            return None
        requirer = outside_package_that_may_require(archive, lacks[0].name, importer, installed, self._today)
        requirement = binding_requirement(name, importer)
        return LowBound(importer, sibling, requirement, archive, lacks, installed, Mix(), requirer)

    def _lacking_in_source(self, importer: Distribution, sibling: Distribution) -> set[tuple[str, str]]:
        """Return the keys of the lacks beside a sibling's source, if its version is allowed. Other rules have those."""
        install = self._today.requirements.clean_install([importer.path])
        if install.wants_another_release(sibling.path):
            return set()
        return {lack.key for lack in self._installs.survey(importer, install.members.values()).failing}
