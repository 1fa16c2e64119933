"""A repository as a check has seen it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from nslint.model.findings import Finding
from nslint.model.settings import Namespace, Settings
from nslint.repository import Repository
from nslint.search.faults import Fault
from nslint.search.survey import Survey


class State(NamedTuple):
    repository: Repository
    settings: Settings
    survey: Survey
    faults: Mapping[str, Fault]  # by culprit, whichever rules are selected
    namespaces: Mapping[str, Namespace]  # declared, or known to be shared
    findings: Sequence[Finding]  # shown or not


class Focus(NamedTuple):
    """As much of a check as some edits can affect."""

    names: Collection[str] | None  # the import names to survey, with all below them; None for all
    rules: Collection[str]


Recheck = Callable[[Repository, Focus], State]
