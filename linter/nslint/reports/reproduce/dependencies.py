"""What the code that runs during an import needs. Without it the import would fail early, and for the wrong reason."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import NamedTuple

from nslint.importsystem.stdlib import standard_library
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.explanations import ImportStep, ModuleTrace
from nslint.model.names import normalise, required_name, top_name
from nslint.pysource.parsing import parse_python
from nslint.repository import Repository


class Needs(NamedTuple):
    members: Sequence[Distribution] = ()  # those whose code imports packages, and the siblings that they require
    requirements: Sequence[str] = ()  # what these require from outside the repository
    not_run: Sequence[ImportStep] = ()  # code that cannot be run, since only a build would reveal its needs


def needs_of(
    trace: ModuleTrace, members: Sequence[Distribution], siblings: frozenset[str], repository: Repository
) -> Needs:
    steps = [step for step in trace.steps if step.origin and _imports_packages(step.origin, repository)]
    running = {look.distribution for step in steps for look in step.looks if look.outcome == "wins"}
    needed = [member for member in members if member.path in running]
    others = {normalise(member.name): member for member in members if member.path not in running}
    for member in needed:  # grows as it goes
        needed += [others.pop(name) for name in map(required_name, member.metadata.requires) if name in others]
    fresh = [member.metadata for member in needed if not member.is_installed]
    if not all(metadata.requires_known for metadata in fresh):
        return Needs(not_run=steps)
    requirements = {requirement.strip() for metadata in fresh for requirement in metadata.requires}
    return Needs(
        needed, sorted(each for each in requirements if (name := required_name(each)) and name not in siblings)
    )


def _imports_packages(path: str, repository: Repository) -> bool:
    """Whether a file imports anything beyond the standard library. Its own submodules count, as they may."""
    try:
        nodes = list(ast.walk(parse_python(repository.tree.read(path), path)))
    except FileError:
        return True
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += ["." * node.level + (node.module or "") for node in nodes if isinstance(node, ast.ImportFrom)]
    return not standard_library(repository.python).issuperset(map(top_name, names))
