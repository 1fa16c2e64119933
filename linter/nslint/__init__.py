"""A linter for Python namespace packages. docs/api.md describes what programs may rely on: the names in `__all__`."""

TYPE_CHECKING = False  # not from `typing`: under `python -m nslint`, the working directory is still on sys.path here

if TYPE_CHECKING:
    from nslint.api.public import DistributionInfo, check, explain, list_distributions, why
    from nslint.model.diagnoses import Diagnosis, ImportCause, ImportLine, PythonEnvironment
    from nslint.model.errors import NslintError
    from nslint.model.explanations import Explanation, ImportStep, Look, ModuleTrace, PathEntry
    from nslint.model.failures import Breakage, Failure
    from nslint.model.findings import Claim, Finding, Instance, Report, Severity, Unjudged
    from nslint.model.installs import Mode, Plan, Step
else:
    # Loaded on first use, because the command starts here too, and needs only some of it.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        homes = (
            "model.errors",
            "model.installs",
            "model.failures",
            "model.findings",
            "model.explanations",
            "model.diagnoses",
            "api.public",
        )
        return next(vars(home)[name] for module in homes if name in vars(home := import_module(f"nslint.{module}")))

    def __dir__() -> list[str]:
        return [*globals(), *__all__]


__version__ = "0.3.0"

__all__ = [
    "Breakage",
    "Claim",
    "Diagnosis",
    "DistributionInfo",
    "Explanation",
    "Failure",
    "Finding",
    "ImportCause",
    "ImportLine",
    "ImportStep",
    "Instance",
    "Look",
    "Mode",
    "ModuleTrace",
    "NslintError",
    "PathEntry",
    "Plan",
    "PythonEnvironment",
    "Report",
    "Severity",
    "Step",
    "Unjudged",
    "check",
    "explain",
    "list_distributions",
    "why",
]
