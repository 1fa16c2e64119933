"""One thing to fix, and what has been tried for it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from nslint.fixes.edits import Fix
from nslint.model.findings import Finding
from nslint.rule import Repair


class ObjectionKind(Enum):
    REFUSED = auto()  # the edit cannot be made
    NEEDED = auto()  # something else depends on the file as it is
    UNCONFIRMED = auto()  # a limit kept the simulation from an answer
    DAMAGES_WHEEL = auto()
    USELESS = auto()  # the finding stays
    HARMFUL = auto()  # an import is worse off than before
    MOVES_WARNING = auto()  # a warning about another file takes the finding's place


class Objection(NamedTuple):
    kind: ObjectionKind
    reason: str
    name: str = ""  # the import name that suffers
    distributions: tuple[str, ...] = ()


class Rejection(NamedTuple):
    fix: Fix
    objection: Objection


@dataclass(eq=False)
class Task:
    """A finding, or one distribution's part of a finding that groups several."""

    finding: Finding
    repair: Repair
    path: str
    level: str
    distribution: str
    proposals: Iterator[Fix] = field(default_factory=lambda: iter(()))  # those not tried yet, best first
    fix: Fix = ()  # the one being tried; in the end, the confirmed one, if any
    rejections: list[Rejection] = field(default_factory=list)


def tasks_for(finding: Finding, repair: Repair | None) -> list[Task]:
    if repair is None:
        return []
    if repair is Repair.LEAVE_PKG_RESOURCES and finding.instances and not finding.hidden:
        outermost = {instance.distribution: instance for instance in sorted(finding.instances, reverse=True)}
        return [
            Task(finding, repair, instance.path, instance.name, instance.distribution)
            for instance in sorted(outermost.values())
        ]
    return [Task(finding, repair, finding.path, finding.level, finding.distribution)]
