"""Look into a predicted wheel."""

from __future__ import annotations

from nslint.engine import Evidence
from nslint.imports.locations import Entry, Folder
from nslint.model.distribution import Distribution
from nslint.model.paths import ROOT


def shipped(evidence: Evidence, distribution: Distribution, name: str) -> Entry | None:
    """What a distribution's wheel holds under an import name."""
    folder = name.rpartition(".")[0].replace(".", "/") or ROOT
    return Folder(evidence.survey.sources.shelf_of(distribution.files), folder).find(name)
