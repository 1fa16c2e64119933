from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.findings import Finding, Instance, SettingChange
from nslint.model.wording import counted
from nslint.rule import Rule
from nslint_rules.common.releases import failure_of, lacking_names, main_package, what_fails

if TYPE_CHECKING:
    from packaging.version import Version

    from nslint.releases.lower_bounds import LowBound


def check(evidence: Evidence) -> Iterator[Finding]:
    if evidence.releases:
        for low in evidence.releases.low_bounds:
            yield _finding(evidence, low)


def _finding(evidence: Evidence, low: LowBound) -> Finding:
    from nslint.releases.bounds import place_of  # a plain check must start quickly

    importer, sibling, first = low.importer, low.sibling, low.lacks[0]
    place = place_of(evidence.repository, importer, low.requirement) if low.requirement else None
    path, line = place or (importer.project_file, 1)
    if isinstance(low.oldest, Distribution):
        oldest, source = f"{sibling.name} {low.oldest.metadata.version}", evidence.shown(low.oldest.path)
    else:
        oldest, source = str(low.oldest), low.oldest.source
    file = evidence.shown(first.problem.frames[-1].path)
    notes = [f"{file}:{first.line} imports {first.name}. Beside {oldest} ({source}), {what_fails(first)}."]
    if (count := len({lack.name for lack in low.lacks})) > 3:
        notes.append(f"It lacks {counted(count, 'name')} in all: {lacking_names(low.lacks, 8)}.")
    if low.requirement is None:
        notes.append(f"{importer.name} does not require {sibling.name} itself: another sibling brings it.")
    elif low.is_open:
        notes.append("The requirement has no lower bound. That does no harm if the release job adds one.")
    elif low.follows_version:
        notes.append(f"The bound has followed the version of {sibling.name} so far. If it does again, no harm is done.")
    elif low.extra:
        notes.append(f"The requirement is that of the extra {low.extra}.")
    if low.system:
        notes.append(f"Markers decide the requirements. That release is allowed for {low.system}, for one.")
    if low.outside_requirer:
        notes.append(
            f"{low.outside_requirer} is not in this repository, and may require a later {sibling.name}. "
            "If each of its versions does, no harm is done."
        )
    may_be_harmless = low.is_open or low.follows_version or low.extra or low.outside_requirer
    remedy, change, cure = _remedy(evidence, low, path)
    return Finding(
        rule=RULE.name,
        severity="error" if first.is_grave and not may_be_harmless else "warning",
        path=path,
        line=line,
        message=f"{importer.name} allows {oldest}, which lacks {lacking_names(low.lacks)}",
        level=main_package(evidence, sibling),
        subject=sibling.name,
        distribution=importer.path,
        notes=(*notes, cure),
        remedy=remedy,
        concerns="requirements",
        change=change,
        instances=tuple(dict.fromkeys(Instance(path, lack.name, importer.path, line) for lack in low.lacks)),
        failure=failure_of(first, importer.path, low.members, low.mix),
    )


def _remedy(evidence: Evidence, low: LowBound, path: str) -> tuple[str, SettingChange | None, str]:
    """What to do, the edit if `--fix` may make it, and a sentence on the release that has all that is needed."""
    from nslint.releases.bounds import admits
    from nslint.releases.versions import current_version

    name = low.sibling.name
    if low.enough:
        version = low.enough.version
        remedy, change = _line_to_write(evidence, low, path, version)
        cure = f"{low.enough} is the first release that has all that is needed."
        if low.unreleased:
            cure = f"{low.enough} is the first release that cures that. None has {lacking_names(low.unreleased)} yet."
        if low.requirement and not admits(low.requirement, version):
            return (
                remedy,
                None,
                f"{cure} The requirement rules it out, so check that {low.importer.name} works with it.",
            )
        return remedy, change, cure
    current = current_version(evidence.repository, low.sibling)
    if isinstance(low.oldest, Distribution):
        cure, newest = f"The source of {name} has all that is needed.", _version_of_archive(low.oldest)
    else:
        assert evidence.releases is not None
        last = evidence.releases.past.catalogue.last(low.sibling) or low.oldest
        cure, newest = f"No release of {name} has all that is needed yet: the next one will.", last.version
    if current and (newest is None or current > newest):
        return _line_to_write(evidence, low, path, current)[0] + f", and release {name} first", None, cure
    return f"release {name} first, and require that version in {evidence.shown(path)}", None, cure


def _version_of_archive(archive: Distribution) -> Version | None:
    from nslint.releases.versions import parsed_version

    return parsed_version(archive.metadata.version)


def _line_to_write(evidence: Evidence, low: LowBound, path: str, version: Version) -> tuple[str, SettingChange | None]:
    from nslint.releases.bounds import line_with_bound

    if low.requirement is None:
        return f'add "{low.sibling.name}>={version}" to the requirements in {path}', None
    line, change = line_with_bound(evidence.repository, low.importer, low.requirement, version)
    return f"write {line} in {evidence.shown(path)}", change if path.endswith("pyproject.toml") else None


RULE = Rule(
    "bound-too-low",
    "With --releases: a requirement allows a release of a sibling that lacks what is imported",
    check,
    reads_history=True,
)
