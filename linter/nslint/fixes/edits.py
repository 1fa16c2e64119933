"""What a fix does to one file, apart from how the file's text is changed."""

from __future__ import annotations

from enum import IntEnum, auto
from typing import NamedTuple

EXTEND_PATH = '__path__ = __import__("pkgutil").extend_path(__path__, __name__)'


class EditAction(IntEnum):
    """In the order in which several are applied to one file."""

    WRITE = auto()  # give a missing or blank file its text
    EXTEND = auto()  # add EXTEND_PATH, in place of `declare_namespace` if that is there
    DROP_NAMESPACE_PACKAGES = auto()  # remove that setting of setuptools
    FIND_NAMESPACES = auto()  # make setuptools' search for packages take folders without `__init__.py` too
    DELETE = auto()


class Edit(NamedTuple):
    action: EditAction
    path: str
    text: str = ""  # for WRITE
    is_executed: bool = False  # for EXTEND: a build script runs the file outside its package, with no `__path__`
    include: tuple[str, ...] = ()  # for FIND_NAMESPACES: the patterns to search for, unless the project has its own
    exclude: tuple[str, ...] = ()  # and those to add to its exclusions


Fix = tuple[Edit, ...]  # one way to remove one finding
