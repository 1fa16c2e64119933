"""`--with OLD.whl`: what the projects import that an archive of a sibling lacks. No history is read for this."""

from __future__ import annotations

from nslint.analysis.wheels import Wheels
from nslint.model.distribution import Distribution
from nslint.model.failures import Mix
from nslint.model.names import ARCHIVE_SUFFIXES, normalise
from nslint.model.wording import listed
from nslint.releases.bounds import admits, requirements_on
from nslint.releases.lower_bounds import LowBound
from nslint.releases.mixed_install import MixedInstalls
from nslint.releases.past import source_members
from nslint.releases.versions import parsed_version
from nslint.requirements.clean_install import Requirements


def beside_archives(today: Wheels) -> tuple[list[LowBound], list[str]]:
    """Return what the members lack beside each given archive, and a note for each that a requirement rules out."""
    members, installs = source_members(today), MixedInstalls(today, None)
    found, notes = [], []
    for archive in today.distributions.values():
        name, version = normalise(archive.name), parsed_version(archive.metadata.version)
        if name not in members or not archive.path.lower().endswith(ARCHIVE_SUFFIXES):
            continue
        swapped = Requirements(today.repository._replace(distributions=tuple({**members, name: archive}.values())))
        refusing = []
        for importer in members.values():
            if importer is members[name] or not today.requirements.brings(importer.path, members[name].path):
                continue
            install = swapped.clean_install([importer.path])
            if version and not all(admits(text, version) for text in install.on_members.get(archive.path, ())):
                refusing.append(importer.name)
                continue
            failing = installs.survey(importer, install.members.values()).failing
            lacks = [lack for lack in failing if lack.sibling == name]
            excused = _lacking_in_source(today, installs, importer, members[name]) if lacks else set()
            if lacks := installs.confirmed([lack for lack in lacks if lack.key not in excused]):
                requirement = next(iter(requirements_on(name, importer)), None)
                installed = list(install.members.values())
                found.append(LowBound(importer, members[name], requirement, "", archive, lacks, installed, Mix()))
        if refusing:
            notes.append(f"{archive.path} is not compared with {listed(refusing)}, whose requirements rule it out.")
    return found, notes


def _lacking_in_source(
    today: Wheels, installs: MixedInstalls, importer: Distribution, sibling: Distribution
) -> set[tuple[str, str]]:
    """Return the keys of what other rules report: the lacks beside a sibling's source, if its version is allowed."""
    install = today.requirements.clean_install([importer.path])
    if install.wants_another_release(sibling.path):
        return set()
    return {lack.key for lack in installs.survey(importer, install.members.values()).failing}
