"""What a distribution is for, which decides how much a fault in its packaging matters."""

from typing import Literal, NamedTuple

Role = Literal[
    "library",  # people install it
    "application",  # it runs from its folder or its image
    "managed",  # another system installs it, from a manifest of its own
    "metapackage",  # it has no code of its own, as a development root has none
    "sample",
]

# What somebody may rely on, besides the code as it lies in the folder.
Artifact = Literal[
    "wheel",  # the files that its build backend chooses
    "editable install",  # it gives what the wheel ships
    "requirements",  # those in the wheel's metadata
    "entry points",  # they are how it is started, or how a host finds it
    "release",  # strangers build it from its sdist, import any of its modules, and install it beside anything
]

FEWEST_FOR_HABIT = 3  # so many projects that do the same do it on purpose


class Purpose(NamedTuple):
    role: Role
    evidence: str  # a clause: "it has a Dockerfile"
    relied_on: frozenset[Artifact]
    is_presumed: bool = False  # it is a library only because nothing shows that it is anything else
    is_certain: bool = False  # a setting says so, or it has been built or installed

    @property
    def is_for_strangers(self) -> bool:
        """Whether people install it who have nothing else of the repository."""
        return self.role != "application" and "requirements" in self.relied_on
