from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.findings import Finding, Instance
from nslint.model.names import lineage, module_name
from nslint.model.support import is_support
from nslint.model.wording import listed
from nslint.rule import Question, Rule


class _Disagreement(NamedTuple):
    key: str  # of `[project]`
    names: list[str]
    complaint: str  # the rest of a sentence that starts with the key
    remedy: str


def check(evidence: Evidence) -> Iterator[Finding]:
    for distribution in evidence.authored:
        if distribution.doubts:
            continue
        for found in (*_not_shipped(evidence, distribution), *_not_exclusive(evidence, distribution)):
            yield _finding(evidence, distribution, found)
        if unlisted := _unlisted(distribution):
            complaint = f"lacks {listed(unlisted)}, which the wheel holds"
            found = _Disagreement("import-names", unlisted, complaint, "list it, or leave it out")
            yield _finding(evidence, distribution, found)


def _finding(evidence: Evidence, distribution: Distribution, found: _Disagreement) -> Finding:
    path = distribution.project_file
    line = evidence.tree.line_of(path, found.key)
    return Finding(
        rule=RULE.name,
        severity="warning",
        path=path,
        line=line,
        message=f"{found.key} {found.complaint}",
        level=found.names[0],
        distribution=distribution.path,
        notes=("Installers and other tools take these names on trust, to tell which projects conflict.",),
        remedy=found.remedy,
        instances=tuple(Instance(path, name, distribution.path, line) for name in found.names),
    )


def _not_shipped(evidence: Evidence, distribution: Distribution) -> Iterator[_Disagreement]:
    metadata = distribution.metadata
    for key, names in (("import-names", metadata.import_names), ("import-namespaces", metadata.import_namespaces)):
        for name in names or ():
            if name and not evidence.shipped(distribution.path, name):
                complaint = f"lists {name}, which the wheel does not hold"
                yield _Disagreement(key, [name], complaint, "correct the name, or ship it")


def _not_exclusive(evidence: Evidence, distribution: Distribution) -> Iterator[_Disagreement]:
    for name in distribution.metadata.import_names or ():
        others = [
            other
            for other in sorted(evidence.shippers(name))
            if other != distribution.path and evidence.meet(distribution.path, other, name)
        ]
        if others:
            fillers = listed(evidence.all_shown(others))
            complaint = f"claims {name} for this project alone, but it is also filled by {fillers}"
            remedy = f"list {name} under import-namespaces, and what lies below it here"
            yield _Disagreement("import-names", [name], complaint, remedy)


def _unlisted(distribution: Distribution) -> list[str]:
    """The outermost shipped names that are neither listed nor above a listed one. Private names may go unlisted."""
    own = distribution.metadata.import_names
    if own is None:
        return []
    above = set(distribution.metadata.import_namespaces or ()).union(*(lineage(name)[:-1] for name in own))
    unlisted = set()
    for module in filter(None, map(module_name, distribution.files)):
        outermost = next((step for step in lineage(module) if step not in above), None)
        if outermost is not None and outermost not in own and _is_public(outermost):
            unlisted.add(outermost)
    return sorted(unlisted)


def _is_public(name: str) -> bool:
    last_part = name.rpartition(".")[2]
    return not last_part.startswith("_") and not is_support(last_part)


RULE = Rule(
    "import-names",
    "import-names or import-namespaces (PEP 794) disagrees with the wheel or with a sibling",
    check,
    question=Question.WHEEL_CONTENTS,
)
