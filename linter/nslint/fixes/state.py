"""A repository as a check has seen it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from nslint.model.findings import Finding
from nslint.model.names import lineage
from nslint.model.settings import Namespace, Settings
from nslint.repository import Repository
from nslint.search.faults import Fault
from nslint.search.survey import Survey


@dataclass(frozen=True)
class State:
    repository: Repository
    settings: Settings
    survey: Survey
    faults: Mapping[str, Fault]  # by culprit, whichever rules are selected
    namespaces: Mapping[str, Namespace]  # declared, or known to be shared
    findings: Sequence[Finding]  # shown or not

    @cached_property
    def findings_under(self) -> Counter[str]:
        """How many findings lie at or below each name."""
        return Counter(name for finding in self.findings for name in lineage(finding.level))


class Focus(NamedTuple):
    """As much of a check as some edits can affect."""

    names: Collection[str] | None  # the import names to survey, with all below them; None for all
    rules: Collection[str]


Recheck = Callable[[Repository, Focus], State]
