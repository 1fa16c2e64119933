from __future__ import annotations

from collections.abc import Iterator

from nslint.engine import Evidence
from nslint.model.distribution import Distribution
from nslint.model.findings import Finding
from nslint.model.names import lineage, module_name, top_name
from nslint.model.support import is_support
from nslint.model.wording import listed
from nslint_rules.common.wheels import shipped

NAME = "import-names"
SUMMARY = "import-names or import-namespaces (PEP 794) disagrees with the wheel or with a sibling"


def check(evidence: Evidence) -> Iterator[Finding]:
    for distribution in evidence.authored:
        metadata = distribution.metadata
        if distribution.doubts or (metadata.import_names is None and metadata.import_namespaces is None):
            continue
        for key, level, message, remedy in _disagreements(evidence, distribution):
            yield Finding(
                rule=NAME,
                severity="warning",
                path=distribution.project_file,
                line=evidence.repository.tree.line_of(distribution.project_file, key),
                message=f"{key} {message}",
                level=level,
                distribution=distribution.path,
                notes=("Installers and other tools take these names on trust, to tell which projects conflict.",),
                remedy=remedy,
            )


def _disagreements(evidence: Evidence, distribution: Distribution) -> Iterator[tuple[str, str, str, str]]:
    """(key, import name, the rest of the message, remedy)"""
    own, shared = distribution.metadata.import_names, distribution.metadata.import_namespaces or ()
    for key, names in (("import-names", own or ()), ("import-namespaces", shared)):
        for name in filter(None, names):
            if not shipped(evidence, distribution, name):
                yield key, name, f"lists {name}, which the wheel does not hold", "correct the name, or ship it"
    if own is None:
        return
    for name in own:
        if others := _others_at(evidence, distribution, name):
            message = f"claims {name} for this project alone, but it is also filled by {listed(others)}"
            yield "import-names", name, message, f"list {name} under import-namespaces, and what lies below it here"
    if unlisted := _unlisted(distribution, {*own}, {*shared}):
        yield (
            "import-names",
            unlisted[0],
            f"lacks {listed(unlisted)}, which the wheel holds",
            "list it, or leave it out",
        )


def _others_at(evidence: Evidence, distribution: Distribution, name: str) -> list[str]:
    graph, scope = evidence.survey.graph, evidence.survey.scopes.by_name.get(name)
    member = graph.index[distribution.path]
    if scope is None or top_name(name) in evidence.settings.application_names:
        return []
    return sorted(graph.folders[other] for other in scope.shipped if other != member and graph.can_meet(member, other))


def _unlisted(distribution: Distribution, own: set[str], shared: set[str]) -> list[str]:
    """The outermost names that are neither listed nor above a listed one. Private names may go unlisted."""
    above = shared.union(*(lineage(name)[:-1] for name in own))
    names = {
        next((step for step in lineage(module) if step not in above), "")
        for module in filter(None, map(module_name, distribution.files))
    }
    last_parts = {name: name.rpartition(".")[2] for name in names - own - {""}}
    return sorted(name for name, part in last_parts.items() if part[0] != "_" and not is_support(part))
