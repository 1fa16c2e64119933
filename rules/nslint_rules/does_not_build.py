from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from nslint.backends import backend_name
from nslint.backends.advice import advise
from nslint.backends.project import Project
from nslint.backends.refusals import doubt_of
from nslint.backends.required_metadata import unmet_demand
from nslint.evidence import Evidence
from nslint.model.distribution import Distribution, Doubt
from nslint.model.errors import FileError
from nslint.model.failures import Failure
from nslint.model.findings import Finding
from nslint.model.roles import Purpose
from nslint.rule import Rule
from nslint_rules.common.projects import OwnCode, Projects

_WITHOUT_CODE = {
    "poetry": "`package-mode = false` under [tool.poetry]",
    "hatchling": "`bypass-selection = true` under [tool.hatch.build.targets.wheel]",
}


def check(evidence: Evidence) -> Iterator[Finding]:
    projects = Projects(evidence)
    for distribution in evidence.authored:
        project = projects.project(distribution)
        if refusal := _refusal(projects, distribution, project):
            finding = _finding(projects, distribution, project, refusal, evidence.roles[distribution.path])
            # Of a repository's only project, this also says why nothing was checked.
            yield replace(finding, concerns=None) if len(evidence.distributions) == 1 else finding


def _refusal(projects: Projects, distribution: Distribution, project: Project | None) -> Doubt | None:
    if stopping := next((doubt for doubt in distribution.doubts if doubt.stops_build), None):
        return stopping
    if project is None or "wheel" not in distribution.installs:
        return None
    try:
        error = unmet_demand(project, distribution)
    except FileError:
        return None  # the configuration states its packages, because its settings cannot be read
    refusal = doubt_of(error, project.folder) if error else distribution.refusal
    return refusal if refusal and projects.is_built(distribution, project) else None


def _finding(
    projects: Projects, distribution: Distribution, project: Project | None, refusal: Doubt, purpose: Purpose
) -> Finding:
    code = project and projects.own_code(distribution, project)
    notes = []
    if projects.is_required(distribution):
        notes.append(f"Another project here requires {distribution.name}, and cannot be installed either.")
    elif code and code.fills_namespace:
        notes.append(f"It is meant to add {code.outermost[0]} to a name that other distributions share.")
    # A backend that finds no code has never built the project, so classifiers prove no release.
    stops_release = purpose.is_for_strangers and not purpose.is_presumed and not refusal.finds_no_code
    remedy = _remedy(projects, distribution, project, code, refusal) if project and refusal.finds_no_code else None
    return Finding(
        rule=RULE.name,
        severity="error" if notes or stops_release or refusal.is_malformed else "warning",
        path=refusal.path,
        line=refusal.line,
        message=refusal.reason,
        distribution=distribution.path,
        notes=tuple(notes),
        remedy=remedy or refusal.hint,
        failure=Failure(kind="build", distribution=distribution.path),
        concerns=None if refusal.is_malformed else "wheel",
    )


def _remedy(
    projects: Projects, distribution: Distribution, project: Project, code: OwnCode | None, refusal: Doubt
) -> str:
    """The settings that lead the backend to the code, where the folder shows which that is."""
    remedy = _way_to_the_code(projects, distribution, project, code, refusal)
    is_library = projects.is_required(distribution) or distribution.metadata.entry_points or (code and code.is_named)
    if is_library or not project.pyproject:
        return remedy
    switch = _WITHOUT_CODE.get(backend_name(project) or "", "`package = false` under [tool.uv]")
    return f"if the project is only there for its dependencies, set {switch}; otherwise {remedy}"


def _way_to_the_code(
    projects: Projects, distribution: Distribution, project: Project, code: OwnCode | None, refusal: Doubt
) -> str:
    if package := projects.own_folder_package(distribution, project):
        return projects.move_advice(project, package)
    try:
        advice = advise(project, refusal.path, code.root, code.outermost) if code else None
    except FileError:  # a further fault in its settings
        advice = None
    return advice.text if advice else refusal.hint


RULE = Rule(
    "does-not-build",
    "The project's build backend certainly refuses to build its wheel",
    check,
)
