from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

from nslint.analysis.wheels import is_built
from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.failures import Failure, Mix
from nslint.model.findings import Finding
from nslint.model.installs import Step
from nslint.model.names import required_name
from nslint.requirements.markers import holds_for_each
from nslint.rule import Rule
from nslint_rules.common.releases import main_package

if TYPE_CHECKING:
    from packaging.version import Version


def check(evidence: Evidence) -> Iterator[Finding]:
    bounded = [
        (importer, text, sibling)
        for importer in evidence.imports.wheels.distributions.values()
        if not is_built(importer)
        for text, sibling in _on_siblings(evidence, importer)
    ]
    if not bounded:
        return
    from nslint.releases.bounds import is_met_by  # most small repositories have no bound on a sibling
    from nslint.releases.versions import current_version

    version_of = cache(partial(current_version, evidence.repository))
    for importer, text, sibling in bounded:
        if (version := version_of(sibling)) and not is_met_by(text, version):
            finding = _finding(evidence, importer, text, sibling, version)
            if finding.severity == "error" or not _lags_on_purpose(evidence, importer, text, sibling, version):
                yield finding


def _lags_on_purpose(
    evidence: Evidence, importer: Distribution, text: str, sibling: Distribution, version: Version
) -> bool:
    """Whether the importer allows an older release, and takes something from it that the sibling no longer has."""
    from nslint.releases.bounds import lower_bound

    bound, doubt = lower_bound(text), evidence.imports.installations[importer.path].absences.doubt_about(sibling.path)
    reasons = {unjudged.reason for unjudged in evidence.imports.surveyed[importer.path].unjudged}
    return (bound is None or bound < version) and doubt is not None and doubt.reason in reasons


def _on_siblings(evidence: Evidence, importer: Distribution) -> Iterator[tuple[str, Distribution]]:
    """The requirements that name versions of a project here, and that hold for each of the importer's Pythons."""
    wheels = evidence.imports.wheels
    for text in importer.metadata.requires:
        versions, _, marker = text.partition(";")
        if required_name(text) in wheels.member_names and not set("<>=").isdisjoint(versions):
            named = [evidence.distributions[folder] for folder in evidence.distributions_named(required_name(text))]
            projects = [member for member in named if not is_built(member) and member.path in wheels.distributions]
            if len(projects) == 1 and (
                not marker or holds_for_each(marker, wheels.requirements.pythons_of(importer.path))
            ):
                yield text, projects[0]


def _finding(evidence: Evidence, importer: Distribution, text: str, sibling: Distribution, version: Version) -> Finding:
    from nslint.releases.bounds import line_with_bound, lower_bound, place_of

    path, line = place_of(evidence.repository, importer, text) or (importer.project_file, 1)
    rival = _rival(evidence, importer, text)
    if rival:
        note = f"It also requires this version of {rival[0].name}, which requires `{rival[1]}`. Nothing meets both."
    else:
        note = (
            f"The two cannot be installed together: users of {importer.name} get another release of {sibling.name}, if "
            "there is one."
        )
        if evidence.in_one_workspace(importer.path, sibling.path):
            note += " `uv sync` ignores a bound on a workspace's member, so tests may pass all the same."
    remedy = f"write {line_with_bound(evidence.repository, importer, text, version)[0]} in {evidence.shown(path)}"
    if (bound := lower_bound(text)) and bound >= version:
        remedy = f"raise the version of {sibling.name}, or {remedy}"
    installed = (sibling, *(rival[:1] if rival else ()), importer)
    return Finding(
        rule=RULE.name,
        severity="error" if rival else "warning",
        path=path,
        line=line,
        message=f"{importer.name} requires `{text.strip()}`, but {sibling.name} is at {version}",
        level=main_package(evidence, sibling),
        subject=sibling.name,
        distribution=importer.path,
        notes=(note,),
        remedy=remedy,
        concerns="requirements",
        common_cause=sibling.name,
        failure=Failure(
            kind="conflict",
            distribution=importer.path,
            missing=sibling.name,
            install=tuple(Step("wheel", member.path) for member in installed),
            mix=Mix(),
        ),
    )


def _rival(evidence: Evidence, importer: Distribution, text: str) -> tuple[Distribution, str] | None:
    """A sibling of which the importer allows no earlier release, and whose requirement contradicts this one."""
    from nslint.releases.bounds import contradict, lower_bound
    from nslint.releases.versions import current_version

    for other_text, other in _on_siblings(evidence, importer):
        version = current_version(evidence.repository, other)
        if version and lower_bound(other_text) == version:
            for theirs, _ in _on_siblings(evidence, other):
                if required_name(theirs) == required_name(text) and contradict(text, theirs):
                    return other, theirs
    return None


RULE = Rule(
    "unmet-requirement", "A requirement rules out the version that the sibling has here", check, reads_imports=True
)
