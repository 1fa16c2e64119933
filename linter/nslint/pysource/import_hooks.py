"""Code that changes what can be imported, so that a module may import though Python finds no file for it."""

from __future__ import annotations

import re
from functools import lru_cache

# Each starts with a literal, which makes a search of a long file quick.
_MAKES_MODULES = (
    re.compile(rb"modules(?:\[[^\n]*\]\s*=[^=]|\.(?:setdefault|update)\()"),
    re.compile(rb"meta_path(?:\.(?:append|insert|extend)\(|(?:\[[^\]\n]*\])?\s*\+?=[^=])"),
)
_CHANGES_OWN_PATH = re.compile(rb"__path__\s*(?:\+?=(?![^\n]*extend_path)|\.(?:append|insert|extend))")
_ADDS_PLACES = (
    re.compile(rb"sys\.(?:meta_)?path(?:_hooks)?(?:\.(?:append|insert|extend)\(|(?:\[[^\]\n]*\])?\s*\+?=[^=])"),
    re.compile(rb"addsitedir\("),
)
_NAMES_SEARCH_PLACES = re.compile(rb"\b(?:sys\.path\b|meta_path|path_hooks|addsitedir)")
_KEY_IN_SYS_MODULES = re.compile(rb"modules\[([^\n]*?)\]\s*=[^=]")
_LITERAL_ENDING = re.compile(rb"""[."']\w+["']\s*\Z""")
_QUOTED_WORD = re.compile(rb"""["'/.](\w+)(?=["'])""")
_HOOKS_REMEMBERED = 1024  # each is asked about again for every import that fails after it


def changes_imports(code: bytes, imports: bytes) -> bool:
    """Whether code adds to `sys.path`, `sys.meta_path`, `sys.modules` or its own `__path__`.

    `imports` is the part of it that holds its import statements.
    """
    if b"__path__" in code and _CHANGES_OWN_PATH.search(code):
        return True
    if b"sys." not in code and b"site" not in imports:
        return False
    return any(pattern.search(code) for pattern in (*_ADDS_PLACES, *_MAKES_MODULES))


@lru_cache(_HOOKS_REMEMBERED)
def adds_places(code: bytes) -> bool:
    """Whether code gives Python more places to look for any module."""
    return any(pattern.search(code) for pattern in _ADDS_PLACES)


def line_that_names_search_places(code: bytes) -> int | None:
    """Return the first line that so much as mentions `sys.path` or the like.

    This is the cautious test for code that runs before every import, where `adds_places` could miss an alias.
    """
    match = _NAMES_SEARCH_PLACES.search(code)
    return code.count(b"\n", 0, match.start()) + 1 if match else None


def names_import_system(line: str) -> bool:
    """Whether a start-up line mentions `sys.modules`, or any place where Python looks for modules."""
    return "sys.modules" in line or line_that_names_search_places(line.encode(errors="replace")) is not None


@lru_cache(_HOOKS_REMEMBERED)
def registers_modules(code: bytes) -> bool:
    """Whether code puts modules into `sys.modules`, by itself or through a finder."""
    return any(pattern.search(code) for pattern in _MAKES_MODULES)


def replaces_itself(code: bytes, name: str) -> bool:
    """Whether the module of this name puts something else under that name in `sys.modules`."""
    own_keys = {b"__name__", f"'{name}'".encode(), f'"{name}"'.encode()}
    return not own_keys.isdisjoint(_KEY_IN_SYS_MODULES.findall(code))


def may_make_submodule(code: bytes, name: str) -> bool:
    """Whether the code of a package may supply a module below it, whose last part is `name`, as `six` does `moves`."""
    if _CHANGES_OWN_PATH.search(code):
        return True
    if not registers_modules(code):
        return False
    keys = _KEY_IN_SYS_MODULES.findall(code)
    are_all_spelled_out = bool(keys) and b"meta_path" not in code and all(map(_LITERAL_ENDING.search, keys))
    return not are_all_spelled_out or name in quoted_words(code)


@lru_cache(_HOOKS_REMEMBERED)
def quoted_words(code: bytes) -> frozenset[str]:
    """The words that end a string of the code: `b` and `c` for `"a.b"` and `"a/c"`."""
    return frozenset(word.decode() for word in _QUOTED_WORD.findall(code))
