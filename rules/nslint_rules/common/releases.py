"""What the rules about other versions share: the words for what a sibling lacks, and the install that shows it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from nslint.analysis.starts import packages_of
from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.failures import Failure, Mix
from nslint.model.installs import Step
from nslint.model.wording import listed

if TYPE_CHECKING:
    from nslint.releases.mixed_install import Lack


def lacking_names(lacks: Sequence[Lack], most: int | None = 2) -> str:
    return listed(list(dict.fromkeys(lack.name for lack in lacks)), most)


def what_fails(lack: Lack) -> str:
    start = lack.start
    if start is None:
        return "the function with that import fails"
    if start.entry_point:
        kind = "command" if start.role == "command" else f"{start.entry_point.group} entry point"
        return f"the {kind} {start.entry_point.name} fails to load"
    return f"`import {start.module}` fails"


def main_package(evidence: Evidence, sibling: Distribution) -> str:
    """Return a sibling's main package. As the level of findings, it makes one problem of all about that sibling."""
    return next(iter(packages_of(evidence.imports.wheels, sibling)), "")


def failure_of(lack: Lack, folder: str, members: Iterable[Distribution], mix: Mix) -> Failure:
    """Return the install and the import that show a lack. For an import in a function, that is the statement."""
    problem, install = lack.problem, tuple(Step("wheel", member.path) for member in members)
    missing = problem.absence.missing if problem.absence else lack.name
    if lack.start:
        return Failure(
            kind="import", distribution=folder, module=lack.start.module, missing=missing, install=install, mix=mix
        )
    if problem.frames[-1].statement.module == lack.name:
        return Failure(kind="import", distribution=folder, module=lack.name, missing=missing, install=install, mix=mix)
    module, _, name = lack.name.rpartition(".")
    return Failure(kind="from-import", distribution=folder, module=module, missing=name, install=install, mix=mix)
