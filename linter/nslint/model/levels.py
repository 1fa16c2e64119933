"""The import names that several distributions fill."""

from typing import Literal, NamedTuple

# `native`: a folder without `__init__.py`. `regular`: with a plain one. `module`: a single file in the level's place.
PortionKind = Literal["native", "pkgutil", "pkg_resources", "regular", "module"]


class Portion(NamedTuple):
    """One distribution's part of a level, as its source tree has it."""

    distribution: str
    kind: PortionKind
    path: str  # its `__init__.py` or module; for a native portion, its folder
    shipped: bool  # whether the wheel holds that `__init__.py` or module
    names: tuple[str, ...]  # the dotted names directly below the level that its wheel ships


class Level(NamedTuple):
    name: str
    style: PortionKind  # what most portions are
    host: str | None  # the distribution that the others require, and whose `__init__.py` holds real code
    portions: tuple[Portion, ...]
