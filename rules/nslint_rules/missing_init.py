from __future__ import annotations

from collections.abc import Iterator

from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.findings import Finding
from nslint.model.names import module_name
from nslint.model.paths import parent, prefix, relative
from nslint.rule import Repair, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for distribution in evidence.authored:
        for folder, name in sorted(_bare_folders(evidence, distribution).items()):
            yield Finding(
                rule=RULE.name,
                severity="error",
                path=f"{folder}/__init__.py",
                message=f"{name} has no __init__.py, though it lies inside a regular package",
                level=name,
                distribution=distribution.path,
                notes=("Python imports it all the same, but find_packages(), coverage and some others skip it.",),
                remedy="add the file, empty",
            )


def _bare_folders(evidence: Evidence, distribution: Distribution) -> dict[str, str]:
    """Map each source folder that lacks its `__init__.py` to its import name."""
    pending = [
        (parent(source), name)
        for path, source in distribution.files.items()
        if path.endswith("/__init__.py") and (name := module_name(path)) and not _is_shared(evidence, name)
    ]
    bare = {}
    while pending:
        folder, name = pending.pop()
        for part in filter(str.isidentifier, evidence.tree.listdir(folder).folders):
            child, child_name = prefix(folder) + part, f"{name}.{part}"
            if not _is_shared(evidence, child_name) and _lacks_init(evidence, distribution, child):
                bare[child] = child_name
                pending.append((child, child_name))
    return bare


def _is_shared(evidence: Evidence, name: str) -> bool:
    return name in evidence.shared_levels or name in evidence.namespaces


def _lacks_init(evidence: Evidence, distribution: Distribution, folder: str) -> bool:
    if evidence.source_module(folder, "__init__") or evidence.tree.is_file(f"{folder}/pyproject.toml"):
        return False
    modules = (path for path in evidence.tree.walk(folder) if path.endswith(".py"))
    excluded = distribution.selection.excluded
    return any(module_name(relative(path, parent(folder))) and path not in excluded for path in modules)


RULE = Rule(
    "missing-init",
    "A folder of modules inside a distribution's own regular package has no __init__.py",
    check,
    repair=Repair.ADD_INIT,
    opt_in=True,
)
