"""What following an import can run into. An import works, or has a `Problem`: one that fails, or that is unknown."""

from enum import Enum, auto
from typing import Literal, NamedTuple

from nslint.pysource.actions import Import, Raise, VersionLookup

ProblemKind = Literal[
    "absent",  # there is no such module
    "no-name",  # `from A import b` finds neither a name nor a module b
    "cycle",  # the same, because A is still being imported, and has not got as far as b
    "relative",  # the statement climbs out of its package
    "no-pkg-resources",  # the module declares a namespace with it
    "no-metadata",  # the module asks for the version of a distribution that is not installed
    "raises",  # the module has a `raise` that runs
    "unreadable",  # the module's file cannot be read or parsed
]
ERRORS: dict[ProblemKind, str] = {
    "absent": "ModuleNotFoundError",
    "no-name": "ImportError",
    "cycle": "ImportError",
    "relative": "ImportError",
    "no-pkg-resources": "ModuleNotFoundError",
    "no-metadata": "PackageNotFoundError",
    "raises": "RuntimeError",
    "unreadable": "SyntaxError",
}


class Cause(Enum):
    """The ways in which a module can be absent."""

    SIBLING = auto()  # a sibling ships it, and the requirements do not bring that sibling
    OUTSIDE = auto()  # it is an outside package that only an extra, or only a sibling, requires
    LEFT_OUT = auto()  # its source exists, or a RECORD lists it, and the install has not got the file
    IGNORED = auto()  # git ignores the source file, so the backend leaves it out even once it is generated
    NEIGHBOUR = auto()  # it is shipped inside a package, and imported as if it stood at the top
    BY_PATH = auto()  # it is imported by its path in the checkout, such as `src.tax`, and shipped under another name
    NOWHERE = auto()


class Absence(NamedTuple):
    """Why an install lacks a module."""

    cause: Cause
    name: str  # the module that was asked for
    missing: str  # the outermost part of that name that is not there, which Python's error names
    owner: str | None = None  # the folder of the distribution that ships it, holds its package, or requires it
    source: str = ""  # for LEFT_OUT, the file or folder; for IGNORED, the `.gitignore`
    real_name: str = ""  # for NEIGHBOUR and BY_PATH, the name under which it is shipped; for OUTSIDE, the requirement
    doubt: str = ""  # a sentence on what may bring the module all the same
    condition: str = ""  # a sentence on the extra or the marker under which it is brought

    @property
    def is_explained(self) -> bool:
        """Whether it is known where the module is, so that no code is likely to make it as it runs."""
        return self.cause not in (Cause.NOWHERE, Cause.NEIGHBOUR, Cause.OUTSIDE)


class Unknown(NamedTuple):
    """Why it cannot be told whether an import works."""

    reason: str
    is_likely_to_work: bool = False  # the files show how it is meant to
    empty_wheel: str = ""  # the folder of the distribution that has the module's source, and ships nothing


class Frame(NamedTuple):
    """A module that is being imported, and the statement that it has got to."""

    importer: str
    path: str
    statement: Import
    distribution: str  # the folder of the one that ships the importer, where that is known


class Problem(NamedTuple):
    kind: ProblemKind
    module: str  # in full, though one of its parents may be what is absent. For a name, with the name after a dot
    frames: tuple[Frame, ...]  # from the first module that was imported to the statement that has the problem
    unknown: Unknown | None = None  # without this, it fails
    absence: Absence | None = None
    action: Raise | VersionLookup | None = None  # what fails inside the module
    holder: str = ""  # for a name, the file that lacks it
    holder_distribution: str = ""  # and the folder of the distribution that ships that file
    cycle: str = ""  # the first, by name, of the modules that import one another
    raised_as: str = ""  # the error that a handler raises in its place
    optional_sibling: str = ""  # the folder of a sibling that only an extra brings, if it fails even beside that one

    @property
    def error(self) -> str:
        """The name of the exception's class."""
        own = self.action.error if isinstance(self.action, Raise) else None
        return self.raised_as or own or ERRORS["no-name" if self._is_taken_as_name else self.kind]

    @property
    def _is_taken_as_name(self) -> bool:
        """`from acme import mail` raises a plain ImportError, even where `mail` is an absent module."""
        if self.absence is None or not self.frames:
            return False
        statement, last = self.frames[-1].statement, self.absence.missing.rpartition(".")[2]
        return "." in self.absence.missing and last in statement.names and last not in statement.module.split(".")
