"""Weigh what the rules find by what each distribution is for. No rule guesses that for itself."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from nslint.discovery.deployments import image_file, names_in_images
from nslint.discovery.references import deployment_requirements, development_requirements
from nslint.discovery.signs import words_in_manifests
from nslint.evidence import Evidence
from nslint.model.findings import Finding
from nslint.model.names import normalise
from nslint.model.paths import ROOT, basename
from nslint.model.roles import FEWEST_FOR_HABIT, Artifact, Role

_AS_NOUN: Mapping[Role, str] = {
    "library": "a library",
    "application": "an application",
    "managed": "a managed project",
    "metapackage": "a metapackage or a development root",
    "sample": "a sample",
}
_NOT_SHOWN: Mapping[Artifact, str] = {
    "wheel": "its wheel is installed",
    "editable install": "it is installed editable",
    "requirements": "it is installed with only the requirements of its wheel",
    "entry points": "it is started through its entry points",
    "release": "it is published",
}


def weigh(findings: Iterable[Finding], evidence: Evidence) -> tuple[list[Finding], list[Finding]]:
    """Return the findings to report, each with its final severity, and those that are not worth it."""
    reported, unreported = [], []
    softened: dict[tuple[str, Role], list[Finding]] = {}
    for finding in findings:
        weighed = _weighed(finding, evidence)
        if weighed is None:
            unreported.append(finding)
        elif weighed.severity == finding.severity or finding.rule in evidence.settings.severities:
            reported.append(weighed)
        else:
            softened.setdefault((finding.rule, evidence.roles[finding.distribution].role), []).append(weighed)
    for (_, role), alike in softened.items():
        # Where many projects neglect the same packaging, the cause is that the repository does not use it.
        is_habit = len({finding.distribution for finding in alike}) >= FEWEST_FOR_HABIT
        reported += (replace(finding, common_cause=role) if is_habit else finding for finding in alike)
    return reported, unreported


def _weighed(finding: Finding, evidence: Evidence) -> Finding | None:
    """The finding with its final severity, or None if it is not worth reporting.

    An error needs somebody who relies on the packaging that is at fault, and a warning somebody who may.
    """
    if severity := evidence.settings.severities.get(finding.rule):
        return replace(finding, severity=severity)
    if finding.concerns is None or finding.distribution not in evidence.distributions:
        return finding
    affected = _affected(finding, evidence)
    relying = {folder for folder in affected if finding.concerns in evidence.roles[folder].relied_on}
    if finding.concerns == "requirements" and _is_required_in_another_way(finding, relying, evidence):
        return None
    if finding.severity == "warning":
        return finding if relying else None
    if not all(evidence.roles.doubt_about(folder, finding.concerns) for folder in relying):
        return finding
    note = _why_softened(finding.concerns, finding.distribution, evidence)
    return replace(finding, severity="warning", notes=(*finding.notes, note))


def _affected(finding: Finding, evidence: Evidence) -> set[str]:
    """The distributions that a finding is about, or that fail through it."""
    folders = {finding.distribution, *(instance.distribution for instance in finding.instances)}
    folders.update(breakage.distribution for breakage in finding.breaks)
    if finding.failure:
        folders.add(finding.failure.distribution)
    return folders & evidence.distributions.keys()


def _is_required_in_another_way(finding: Finding, relying: set[str], evidence: Evidence) -> bool:
    """Whether a project that no stranger installs states the missing requirements where its own installer looks."""
    folder = finding.distribution
    if relying - {folder} or evidence.roles[folder].is_for_strangers:
        return False
    stated = _stated_outside_metadata(folder, evidence)
    return all(not stated.isdisjoint(_spellings(instance.name, evidence)) for instance in finding.instances)


def _stated_outside_metadata(folder: str, evidence: Evidence) -> set[str]:
    """The normalised names in a project's other manifests, with what the siblings among them bring in turn."""
    tree, requirements = evidence.tree, evidence.imports.wheels.requirements
    words = (
        words_in_manifests(tree, folder)
        | names_in_images(tree, evidence.distributions[folder])
        | _supplied_by_platform(folder, evidence)
    )
    stated = set(map(normalise, words))
    siblings = [sibling for name in stated for sibling in evidence.distributions_named(name)]
    install = requirements.clean_install([folder, *siblings])
    return stated | install.outside_names | {normalise(member.name) for member in install.members.values()}


def _supplied_by_platform(folder: str, evidence: Evidence) -> set[str]:
    """What a platform supplies stands in a dependency group. An image or an install omits those for development."""
    pyproject = evidence.repository.pyprojects.get(folder)
    if not pyproject or evidence.roles[folder].role == "library":
        return set()
    is_installed = image_file(evidence.tree, folder) or evidence.distributions[folder].metadata.entry_points
    return deployment_requirements(pyproject) if is_installed else development_requirements(pyproject)


def _spellings(requirement: str, evidence: Evidence) -> set[str]:
    """A manifest may name a sibling by its folder."""
    return set(map(normalise, (requirement, *map(basename, evidence.distributions_named(requirement)))))


def _why_softened(artifact: Artifact, folder: str, evidence: Evidence) -> str:
    purpose = evidence.roles[folder]
    pattern = folder if folder == ROOT or "/" in folder else f"/{folder}"  # a bare name would match at any depth
    is_internal = purpose.role == "library" and not purpose.is_for_strangers
    noun = "an internal library" if is_internal else _AS_NOUN[purpose.role]
    is_doubted = artifact in purpose.relied_on
    why = f"but {evidence.roles.doubt_about(folder, artifact)}" if is_doubted else f"as {purpose.evidence}"
    return (
        f"Only a warning: {evidence.distributions[folder].name} is taken for {noun}, {why}. "
        f"Nothing shows that {_NOT_SHOWN[artifact]}. "
        f'To say otherwise, set `"{pattern}" = "library"` under [tool.nslint.roles].'
    )
