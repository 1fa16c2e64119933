from __future__ import annotations

from collections.abc import Iterator

from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.findings import Finding
from nslint.model.names import module_name
from nslint.model.paths import parent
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
    """Source folder -> import name."""
    tree = evidence.tree
    shared = evidence.shared_levels.keys() | evidence.namespaces.keys()
    pending = [
        (parent(source), name)
        for path, source in distribution.files.items()
        if path.endswith("/__init__.py") and (name := module_name(path)) and name not in shared
    ]
    bare = {}
    while pending:
        folder, name = pending.pop()
        for part in filter(str.isidentifier, tree.listdir(folder).folders):
            child, child_name = f"{folder}/{part}", f"{name}.{part}"
            if (
                child_name in shared
                or evidence.source_module(child, "__init__")
                or tree.is_file(f"{child}/pyproject.toml")
            ):
                continue
            modules = (path for path in tree.walk(child) if path.endswith(".py"))
            if any(
                module_name(path[len(folder) + 1 :]) and path not in distribution.selection.excluded for path in modules
            ):
                bare[child] = child_name
                pending.append((child, child_name))
    return bare


RULE = Rule(
    "missing-init",
    "A folder of modules inside a distribution's own regular package has no __init__.py",
    check,
    repair=Repair.ADD_INIT,
    opt_in=True,
)
