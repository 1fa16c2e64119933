"""The ways in which a module can be absent."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from nslint.model.distribution import Distribution


class Cause(Enum):
    SIBLING = auto()  # a sibling ships it, and the requirements do not bring that sibling
    LEFT_OUT = auto()  # the source file exists, and its distribution's wheel leaves it out
    IGNORED = auto()  # git ignores the source file, so the backend leaves it out even once it is generated
    NEIGHBOUR = auto()  # it is shipped inside a package, and imported as if it stood at the top
    BY_PATH = auto()  # it is imported by its path in the checkout, such as `src.tax`, and shipped under another name
    ABOVE_TOP = auto()  # the dots of a relative import climb out of the top-level package
    NOWHERE = auto()


class Absence(NamedTuple):
    cause: Cause
    name: str  # the module that was asked for
    missing: str  # the outermost part of that name that is not there, which Python's error names
    owner: Distribution | None = None  # the distribution that ships it, or in whose package it would lie
    source: str = ""  # for LEFT_OUT, the file or folder; for IGNORED, the `.gitignore`
    real_name: str = ""  # for NEIGHBOUR and BY_PATH, the name under which it is shipped

    @property
    def is_excluded(self) -> bool:
        """Whether a setting leaves the source out on purpose."""
        excluded = self.owner.selection.excluded if self.owner else ()
        return self.source in excluded or any(path.startswith(f"{self.source}/") for path in excluded)
