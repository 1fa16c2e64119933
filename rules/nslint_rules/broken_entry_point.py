from __future__ import annotations

from collections.abc import Iterator

from nslint.evidence import Evidence
from nslint.imports.stdlib import standard_library
from nslint.model.distribution import Distribution, EntryPoint
from nslint.model.findings import Finding
from nslint.model.names import lineage, required_name, top_name
from nslint.model.paths import join
from nslint.rule import Question, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for distribution in evidence.authored:
        missing: dict[str, EntryPoint] = {}
        for entry_point in distribution.metadata.entry_points:
            if _is_missing(evidence, distribution, entry_point):
                missing.setdefault(entry_point.module, entry_point)
        for module, entry_point in missing.items():
            kind = "command" if entry_point.group.endswith("_scripts") else f"{entry_point.group} entry point"
            yield Finding(
                rule=RULE.name,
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
    module = entry_point.module
    if not all(map(str.isidentifier, module.split("."))):
        return False  # some groups hold values that are no modules
    if top_name(module) in standard_library(evidence.repository.python):
        return False
    if _has_folder_or_module(evidence, distribution, module):
        return False
    plan = [evidence.distributions[folder] for folder in evidence.installed_with(distribution.path)]
    if distribution.doubts or any(_has_folder_or_module(evidence, each, module) for each in plan):
        return False
    if any(_is_closed(evidence, each, name) for name in lineage(module)[:-1] for each in plan if not each.doubts):
        return True
    # An undetermined or outside dependency could ship it, also one that only an extra brings.
    if any(each.doubts for each in plan):
        return False
    has_outsiders = distribution.metadata.has_extras or any(
        not each.metadata.requires_known
        or any(not evidence.distributions_named(required_name(r)) for r in each.metadata.requires)
        for each in plan
    )
    return not has_outsiders and not evidence.shippers(module)


def _has_folder_or_module(evidence: Evidence, distribution: Distribution, name: str) -> bool:
    """A folder of data is a namespace package too, though a reader may not know that the wheel holds it."""
    if evidence.shipped(distribution.path, name):
        return True
    tree = evidence.repository.tree
    folders = [join(root, *name.split(".")) for root in distribution.source_roots]
    return any(tree.is_dir(each) and not any(path.endswith(".py") for path in tree.walk(each)) for each in folders)


def _is_closed(evidence: Evidence, distribution: Distribution, name: str) -> bool:
    """Whether a name is this distribution's alone, so that no outsider can add a module below it."""
    entry = evidence.shipped(distribution.path, name)
    if entry is None or entry.source is None or name in evidence.namespaces or name in evidence.shared_levels:
        return False
    return evidence.path_effect(entry.source) == "plain"


RULE = Rule(
    "broken-entry-point",
    "An entry point names a module that neither its distribution nor that one's dependencies ship",
    check,
    question=Question.MODULE_ABSENT,
)
