"""All that the rest of nslint knows of a rule. Each module of `nslint_rules` declares one."""

import sys
from collections.abc import Callable, Iterable
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from nslint.evidence import Evidence
from nslint.model.faults import FaultKind
from nslint.model.findings import Finding


class Repair(Enum):
    """The kind of edit that `--fix` tries for a rule's findings. Only a simulation says whether it works."""

    SHARE_LEVEL = auto()  # delete the culprit `__init__.py`, or have it call `extend_path`
    MATCH_STYLE = auto()  # the same, or add the file, also where it has no victim
    SHIP_PACKAGES = auto()  # have setuptools find the packages that the wheel lacks
    ADD_INIT = auto()  # add an empty `__init__.py`
    LEAVE_PKG_RESOURCES = auto()  # like SHARE_LEVEL, and drop `namespace_packages`


class Question(Enum):
    """What `verify` asks about a rule's findings, besides the claims and the failure that they carry."""

    WHEEL_CONTENTS = auto()  # does the real wheel hold, under the finding's level, what was predicted?


class Rule(NamedTuple):
    name: str
    summary: str
    check: Callable[[Evidence], Iterable[Finding]]
    speaks_for: tuple[FaultKind, ...] = ()
    repair: Repair | None = None
    question: Question | None = None
    opt_in: bool = False
    reads_imports: bool = False  # it asks `Evidence.imports`, which then runs beside the search
    reads_history: bool = False  # a check without `--releases` or `--since` says nothing of what it would find
    # Where another rule reports the same file at the same level, the report says it once, in that rule's words.
    gives_way: bool = False

    def page(self) -> str:
        """The rule's documentation: the Markdown file of its name, beside its module."""
        module_file = sys.modules[self.check.__module__].__file__ or ""
        return Path(module_file).with_name(f"{self.name}.md").read_text(encoding="utf-8")
