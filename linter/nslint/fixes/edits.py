"""What a fix does to one file, apart from how the file's text is changed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

EXTEND_PATH = '__path__ = __import__("pkgutil").extend_path(__path__, __name__)'

# `extend` adds EXTEND_PATH, in place of `declare_namespace` if that is there. `write` gives a missing or blank file its
# text. `switch` makes setuptools' search for packages take folders without `__init__.py` too.
Action = Literal["delete", "extend", "write", "switch"]


class Edit(NamedTuple):
    action: Action
    path: str
    text: str = ""  # for `write`
    include: tuple[str, ...] = ()  # for `switch`: the patterns to search for, unless the project has its own
    exclude: tuple[str, ...] = ()  # and those to add to its exclusions


Fix = tuple[Edit, ...]  # one way to remove one finding

# Makes an `extend` or a `switch` in a file's contents. FileError where it cannot.
Editor = Callable[[Edit, bytes], bytes]
