"""Whether a module imports in one real environment, and if not, why: what `nslint why` shows."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from nslint.model.explanations import Explanation

SCRIPT = "__main__"  # in place of a module, for all that a script imports

# `nslint why --help` describes each.
CauseKind = Literal[
    "stray-init",
    "shadowed",
    "not-installed",
    "moved-editable",
    "outdated-install",
    "left-out-of-wheel",
    "deleted-files",
    "other-environment",
    "other-python",
    "not-on-path",
    "distribution-name",
    "misspelling",
    "not-a-package",
    "missing-name",
    "broken-module",
    "start-up",
    "not-found",
]
ChosenBy = Literal["--venv", "VIRTUAL_ENV", "CONDA_PREFIX", "UV_PROJECT_ENVIRONMENT", ".venv", "PATH"]


@dataclass(frozen=True, slots=True)
class ImportCause:
    kind: CauseKind
    message: str
    path: str | None = None  # the file or folder to look at
    remedy: str = ""
    command: str | None = None  # that carries the remedy out, from the working directory


@dataclass(frozen=True, slots=True)
class ImportLine:
    """An import statement that runs on the way to a failure."""

    path: str
    line: int
    module: str


@dataclass(frozen=True, slots=True)
class PythonEnvironment:
    path: str
    python: str  # its version, as `3.12`
    chosen_by: ChosenBy


@dataclass(frozen=True, slots=True, kw_only=True)
class Diagnosis:
    """Paths are relative to the working directory where they lie below it, and otherwise absolute."""

    module: str
    names: tuple[str, ...] = ()  # for `from MODULE import NAMES`
    script: str | None = None  # the file that Python is taken to be started with
    imports: bool | None  # None where only running code would tell
    origin: str | None  # the module's file, if Python finds one
    chain: tuple[ImportLine, ...]  # from the module's own import statement to the one that fails
    cause: ImportCause | None  # where it imports, what is surprising about that
    notes: tuple[str, ...]
    environment: PythonEnvironment
    trace: Explanation

    @property
    def status(self) -> int:
        """The command's exit status."""
        return 2 if self.imports is None else int(not self.imports)
