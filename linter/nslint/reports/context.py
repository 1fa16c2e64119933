"""What a format needs besides the findings."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

from nslint.repository import Repository


class DocumentedRule(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def summary(self) -> str: ...

    @property
    def opt_in(self) -> bool: ...

    def page(self) -> str:
        """The rule's documentation, as Markdown."""


class Context(NamedTuple):
    repository: Repository
    rules: Mapping[str, DocumentedRule]
    root: Path  # the folder that the tree's paths are relative to
    verbose: bool = False
    color: bool = False
    version: str = ""
