"""Tell an application that is started from its own folder, so that nothing depends on what its wheel holds."""

from __future__ import annotations

from dataclasses import replace

from nslint.backends.project import PROJECT_FILES
from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.findings import Finding
from nslint.model.paths import ROOT, join
from nslint_rules.common.projects import Projects

# Files with which a platform or a server starts the code that lies beside them.
_DEPLOYMENT_FILES = frozenset(
    {"cdk.json", "Pulumi.yaml", "samconfig.toml", "serverless.yml", "serverless.yaml", "zappa_settings.json"}
    | {"Procfile", "app.yaml", "host.json", "fly.toml", "vercel.json", "langgraph.json", "wsgi.py", "asgi.py"}
)
# An application has one of these, but so may a library, for a demo or for its tests.
_START_SCRIPTS = frozenset(
    {"main.py", "app.py", "run.py", "server.py", "manage.py", "handler.py", "lambda_function.py", "streamlit_app.py"}
)


def as_warning_if_wheel_is_unused(evidence: Evidence, projects: Projects, finding: Finding) -> Finding:
    """For a finding about what a wheel lacks. That stops no release of a sample, or of such an application."""
    distribution = evidence.distributions[finding.distribution]
    if finding.severity != "error":
        return finding
    if projects.is_sample(distribution):
        return replace(finding, severity="warning")
    if sign := sign_of_application(evidence, projects, distribution):
        note = f"It has a {sign}, so it seems to be run from its folder. Then this matters only if its wheel is used."
        return replace(finding, severity="warning", notes=(*finding.notes, note))
    return finding


def sign_of_application(evidence: Evidence, projects: Projects, distribution: Distribution) -> str | None:
    """The name of a file that shows that the project is run from its folder. None if anything needs it installed."""
    project = projects.project(distribution)
    if project is None or project.folder != distribution.path:
        return None  # it was built already
    sign = _start_file(evidence, project.folder)
    if sign is None or distribution.metadata.entry_points or projects.is_required(distribution):
        return None
    code = projects.own_code(distribution, project)
    return None if code and code.fills_namespace else sign


def _start_file(evidence: Evidence, folder: str) -> str | None:
    files = evidence.tree.listdir(folder).files
    images = {name for name in files if "dockerfile" in name.lower() or name == "Containerfile"}
    # An image of one project among several is a service's. At the root, it may be a library's place to run tests.
    signs = _DEPLOYMENT_FILES.intersection(files).union(() if folder == ROOT else images)
    if not signs and not _is_described_for_index(evidence, folder):
        signs = _START_SCRIPTS.intersection(files).union(images)
    return min(signs, default=None)


def _is_described_for_index(evidence: Evidence, folder: str) -> bool:
    paths = (join(folder, name) for name in PROJECT_FILES)
    return any(b"classifiers" in evidence.tree.read(path) for path in paths if evidence.tree.is_file(path))
