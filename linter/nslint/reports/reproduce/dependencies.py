"""What the code that runs during an import needs. Without it the import would fail early, and for the wrong reason."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from nslint.importsystem.stdlib import standard_library
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.explanations import ImportStep, ModuleTrace
from nslint.model.names import required_name, top_name
from nslint.pysource.actions import imports_anywhere
from nslint.pysource.parsing import parse_python
from nslint.repository import Repository
from nslint.requirements.clean_install import Requirements


class Needs(NamedTuple):
    members: Sequence[Distribution] = ()  # those whose code imports packages, and the siblings that they require
    requirements: Sequence[str] = ()  # what these require from outside the repository
    not_run: Sequence[ImportStep] = ()  # code that cannot be run, since only a build would reveal its needs


def needs_of(
    trace: ModuleTrace,
    members: Sequence[Distribution],
    siblings: frozenset[str],
    repository: Repository,
    requirements: Requirements,
) -> Needs:
    steps = [step for step in trace.steps if step.origin and _imports_packages(step.origin, repository)]
    needed = _members_that_run(steps, members, requirements)
    stated: set[str] = set()
    for member in needed:
        if member.is_installed:
            continue
        if not member.metadata.requires_known:
            return Needs(not_run=steps)
        stated.update(text.strip() for text in member.metadata.requires)
    outside = (text for text in stated if (name := required_name(text)) and name not in siblings)
    return Needs(needed, sorted(outside))


def _members_that_run(
    steps: Sequence[ImportStep], members: Sequence[Distribution], requirements: Requirements
) -> list[Distribution]:
    """Return the members whose files run in these steps, and then those that they require."""
    winners = {look.distribution for step in steps for look in step.looks if look.outcome == "wins"}
    running = [member for member in members if member.path in winners]
    brought = requirements.clean_install(member.path for member in running).members
    return running + [member for member in members if member.path in brought and member.path not in winners]


def _imports_packages(path: str, repository: Repository) -> bool:
    """Whether a file imports anything beyond the standard library. Its own submodules count, as they may."""
    try:
        imports = imports_anywhere(parse_python(repository.tree.read(path), path))
    except FileError:
        return True
    return not standard_library(repository.python).issuperset(top_name(statement.written) for statement, _ in imports)
