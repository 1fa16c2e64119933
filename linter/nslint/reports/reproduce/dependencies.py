"""The outside packages without which an import would fail too early, and for the wrong reason."""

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


def outside_requirements(
    trace: ModuleTrace, members: Sequence[Distribution], siblings: frozenset[str], repository: Repository
) -> list[str]:
    """What the distributions whose code runs on the way require, directly or through siblings."""
    running = {
        look.distribution
        for step in trace.steps
        for look in step.looks
        if look.outcome == "wins" and step.origin and _imports_packages(step.origin, repository)
    }
    pending = [member for member in members if member.path in running and member.backend != "installed"]
    unvisited = {normalise(member.name): member for member in members if member.backend != "installed"}
    requirements = set()
    while pending:
        for requirement in pending.pop().metadata.requires:
            name = required_name(requirement)
            if name in unvisited:
                pending.append(unvisited.pop(name))
            elif name and name not in siblings:
                requirements.add(requirement.strip())
    return sorted(requirements)


def _imports_packages(path: str, repository: Repository) -> bool:
    """Whether a file imports anything beyond the standard library. Its own submodules count, as they may."""
    try:
        nodes = list(ast.walk(parse_python(repository.tree.read(path), path)))
    except FileError:
        return True
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += ["." * node.level + (node.module or "") for node in nodes if isinstance(node, ast.ImportFrom)]
    return not standard_library(repository.python).issuperset(map(top_name, names))
