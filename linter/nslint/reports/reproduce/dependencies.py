"""The packages without which an import would fail too early, and for the wrong reason."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from nslint.files.python import parse_python
from nslint.imports.stdlib import standard_library
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.explanations import ModuleTrace
from nslint.model.names import normalise, required_name, top_name
from nslint.repository import Repository


def needed_on_the_way(
    trace: ModuleTrace, members: Sequence[Distribution], repository: Repository
) -> list[Distribution]:
    """The distributions whose code imports packages while the import runs, and the members that they require."""
    running = {
        look.distribution
        for step in trace.steps
        for look in step.looks
        if look.outcome == "wins" and step.origin and _imports_packages(step.origin, repository)
    }
    needed = [member for member in members if member.path in running]
    others = {normalise(member.name): member for member in members if member.path not in running}
    for member in needed:  # grows as it goes
        needed += [others.pop(name) for name in map(required_name, member.metadata.requires) if name in others]
    return needed


def outside_requirements(needed: Sequence[Distribution], siblings: frozenset[str]) -> list[str]:
    requirements = {
        each.strip() for member in needed if member.backend != "installed" for each in member.metadata.requires
    }
    return sorted(each for each in requirements if (name := required_name(each)) and name not in siblings)


def _imports_packages(path: str, repository: Repository) -> bool:
    """Whether a file imports anything beyond the standard library. Its own submodules count, as they may."""
    try:
        nodes = list(ast.walk(parse_python(repository.tree.read(path), path)))
    except FileError:
        return True
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += ["." * node.level + (node.module or "") for node in nodes if isinstance(node, ast.ImportFrom)]
    return not standard_library(repository.python).issuperset(map(top_name, names))
