from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nslint.evidence import Evidence
from nslint.model.findings import Finding, Instance
from nslint.model.names import lineage
from nslint.rule import Rule
from nslint_rules.common.releases import failure_of, lacking_names, main_package, what_fails

if TYPE_CHECKING:
    from nslint.releases.upgrades import BrokenRelease


def check(evidence: Evidence) -> Iterator[Finding]:
    if evidence.releases:
        for broken in evidence.releases.broken_releases:
            yield _finding(evidence, broken)


def _finding(evidence: Evidence, broken: BrokenRelease) -> Finding:
    plugin, sibling, first = broken.plugin, broken.sibling, broken.lacks[0]
    names, importer = lacking_names(broken.lacks), first.problem.frames[-1].importer
    allows = f"requires `{broken.requirement}`" if broken.requirement else f"brings {sibling.name} through a sibling"
    notes = [
        f"That release ({plugin.source}) {allows}, and its {importer} imports {first.name}. "
        f"For whoever upgrades only {sibling.name}, {what_fails(first)}."
    ]
    remedy = (
        f"keep {names} in {sibling.name} for now, as an alias will, or give {sibling.name} a version that {plugin} "
        "rules out"
    )
    if not broken.is_still_out:
        notes.append(f"The last release of {sibling.name} lacks it already.")
        remedy = f"release {plugin.of.name}, whose source no longer needs it"
    elif not broken.is_last:
        notes.append(f"No tag tells whether a later version of {plugin.of.name} is out.")
    return Finding(
        rule=RULE.name,
        severity="error" if first.is_grave and broken.is_last and broken.is_still_out else "warning",
        path=_former_place(evidence, broken),
        message=f"{sibling.name} no longer has {names}, which the released {plugin} imports",
        level=main_package(evidence, sibling),
        subject=plugin.of.name,
        distribution=sibling.path,
        notes=tuple(notes),
        remedy=remedy,
        instances=tuple(
            dict.fromkeys(Instance(plugin.of.project_file, lack.name, plugin.of.path) for lack in broken.lacks)
        ),
        failure=failure_of(first, sibling.path, broken.members, broken.mix),
    )


def _former_place(evidence: Evidence, broken: BrokenRelease) -> str:
    """The module that had the name, or the nearest package above it."""
    shipped = evidence.imports.wheels.shipped
    modules = (shipped.module(broken.sibling.path, name) for name in reversed(lineage(broken.lacks[0].name)))
    return next((module.source for module in modules if module), broken.sibling.project_file)


RULE = Rule(
    "breaks-released",
    "With --releases: a sibling's last release imports something that its next upgrade takes away",
    check,
    reads_history=True,
)
