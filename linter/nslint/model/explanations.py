"""How Python would import a name, step by step: what `explain` shows."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from nslint.model.installs import Plan


@dataclass(frozen=True, slots=True)
class PathEntry:
    place: str  # a folder, `site-packages`, `<standard library>`, or a finder's placeholder
    distribution: str | None  # whose install put it there
    added_by: str  # a `.pth` file's name, `PYTHONPATH`, or empty for what is always there


@dataclass(frozen=True, slots=True)
class Look:
    """One place that holds the name. Places that hold nothing of it are only counted."""

    place: str  # the folder or file found
    distribution: str | None
    found: Literal["package", "module", "portion"]
    outcome: Literal["wins", "joins", "hidden"]
    finder: str = ""  # the import finder that offers it, if it is not on the search path


@dataclass(frozen=True, slots=True)
class ImportStep:
    name: str
    result: Literal["package", "namespace", "module", "stdlib", "missing", "raises"]
    origin: str | None  # the file that runs
    search_locations: tuple[str, ...]  # its `__path__`
    searched: tuple[str, ...]  # the search path: `sys.path`, or the parent's `__path__`
    looks: tuple[Look, ...]
    reason: str  # one sentence on why it came out this way


@dataclass(frozen=True, slots=True)
class ModuleTrace:
    module: str
    origin: str | None  # None where it does not import, or is a namespace package
    steps: tuple[ImportStep, ...]  # one for each part of the dotted name, up to the first that fails


@dataclass(frozen=True, slots=True)
class Explanation:
    plan: Plan
    sys_path: tuple[PathEntry, ...]
    meta_path: tuple[str, ...]
    modules: tuple[ModuleTrace, ...]


@dataclass(frozen=True, slots=True)
class Remarks:
    """What `explain` knows of one module besides its trace."""

    cause: str | None = None  # why no installed distribution has it
    caveat: str | None = None  # what the trace leaves out, where that would change the answer
    # Where the modules' own code changes the outcome of the search: the verdict, and the sentence that gives it.
    imports: bool | None = None
    conclusion: str | None = None
