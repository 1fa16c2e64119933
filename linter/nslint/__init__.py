"""A linter for Python namespace packages. docs/api.md describes what programs may rely on: the names in `__all__`."""

from nslint.api.public import DistributionInfo, check, explain, list_distributions
from nslint.model.errors import NslintError
from nslint.model.explanations import Explanation, ImportStep, Look, ModuleTrace, PathEntry
from nslint.model.findings import Claim, Finding, Report

__version__ = "0.1.0"

__all__ = [
    "Claim",
    "DistributionInfo",
    "Explanation",
    "Finding",
    "ImportStep",
    "Look",
    "ModuleTrace",
    "NslintError",
    "PathEntry",
    "Report",
    "check",
    "explain",
    "list_distributions",
]
