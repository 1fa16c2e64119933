"""What a format needs besides the findings."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

from nslint.model.findings import Finding
from nslint.model.viewpoint import Viewpoint
from nslint.reports.relocation import shown_finding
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
    viewpoint: Viewpoint = Viewpoint()
    members: frozenset[str] | None = None  # the folders of the distributions that the report is about; None for all
    rules_run: frozenset[str] = frozenset()
    is_staged: bool = False

    def shown(self, finding: Finding) -> Finding:
        """Return a finding with its paths as seen from the checked folder. Formats get them from the root."""
        return shown_finding(finding, self.viewpoint)
