from __future__ import annotations

from collections.abc import Iterator

from nslint.engine import Evidence
from nslint.imports.stdlib import standard_library
from nslint.model.distribution import Distribution, EntryPoint
from nslint.model.findings import Finding
from nslint.model.names import lineage, required_name, top_name
from nslint.model.paths import join
from nslint.search.graph import each_of
from nslint_rules.common.wheels import shipped

NAME = "broken-entry-point"
SUMMARY = "An entry point names a module that neither its distribution nor that one's dependencies ship"


def check(evidence: Evidence) -> Iterator[Finding]:
    for distribution in evidence.authored:
        missing: dict[str, EntryPoint] = {}
        for entry_point in distribution.metadata.entry_points:
            if _is_missing(evidence, distribution, entry_point):
                missing.setdefault(entry_point.module, entry_point)
        for module, entry_point in missing.items():
            kind = "command" if entry_point.group.endswith("_scripts") else f"{entry_point.group} entry point"
            yield Finding(
                rule=NAME,
                severity="error",
                path=entry_point.path,
                line=evidence.repository.tree.line_of(entry_point.path, module),
                message=f"the {kind} {entry_point.name} names {module}, which the wheel does not hold",
                level=module,
                distribution=distribution.path,
                notes=("It installs without complaint, and fails with ModuleNotFoundError when it is used.",),
                remedy="correct the module's name, ship the module, or remove the entry point",
            )


def _is_missing(evidence: Evidence, distribution: Distribution, entry_point: EntryPoint) -> bool:
    module, graph = entry_point.module, evidence.survey.graph
    if not all(map(str.isidentifier, module.split("."))):
        return False  # some groups hold values that are no modules
    if top_name(module) in standard_library(evidence.repository.python):
        return False
    if _has_folder_or_module(evidence, distribution, module):
        return False
    plan = [graph.members[index] for index in each_of(graph.closure[graph.index[distribution.path]])]
    if distribution.doubts or any(_has_folder_or_module(evidence, each, module) for each in plan):
        return False
    if any(_is_closed(evidence, each, name) for name in lineage(module)[:-1] for each in plan if not each.doubts):
        return True
    # An undetermined or outside dependency could ship it, also one that only an extra brings.
    if any(each.doubts for each in plan):
        return False
    has_outsiders = distribution.metadata.has_extras or any(
        not each.metadata.requires_known or any(required_name(r) not in graph.by_name for r in each.metadata.requires)
        for each in plan
    )
    return not has_outsiders and not any(shipped(evidence, each, module) for each in graph.members)


def _has_folder_or_module(evidence: Evidence, distribution: Distribution, name: str) -> bool:
    """A folder of data is a namespace package too, though a reader may not know that the wheel holds it."""
    if shipped(evidence, distribution, name):
        return True
    tree = evidence.repository.tree
    folders = [join(root, *name.split(".")) for root in distribution.source_roots]
    return any(tree.is_dir(each) and not any(path.endswith(".py") for path in tree.walk(each)) for each in folders)


def _is_closed(evidence: Evidence, distribution: Distribution, name: str) -> bool:
    """Whether a name is this distribution's alone, so that no outsider can add a module below it."""
    entry = shipped(evidence, distribution, name)
    if entry is None or entry.origin is None or name in evidence.namespaces or name in evidence.shared_levels:
        return False
    return evidence.survey.sources.effect(entry.origin) == "plain"
