"""Distribution names, import names, and the file names that stand for them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

_SEPARATORS = re.compile(r"[-_.]+")
_LEADING_NAME = re.compile(r"\s*([A-Za-z0-9][A-Za-z0-9._-]*)")
_MODULE_FILE = re.compile(r"([^.]+)(?:\.pyc?|(?:\.(?:abi3t?(?:-[^.]+)?|(?:cpython-|cp3|pypy)[^.]+))?\.(?:so|pyd))")

MODULE_SUFFIXES = (".py", ".so", ".pyd", ".pyc")
ARCHIVE_SUFFIXES = (".whl", ".tar.gz", ".tgz", ".zip")


@lru_cache(maxsize=4096)
def normalise(name: str) -> str:
    """The form in which installers compare distribution names: `My.Dist_x` is `my-dist-x`."""
    return _SEPARATORS.sub("-", name).lower()


def underscored(name: str) -> str:
    """The form that backends put in file names: `My.Dist-x` is `my_dist_x`."""
    return _SEPARATORS.sub("_", name).lower()


@lru_cache(maxsize=4096)  # siblings repeat one another's requirements
def required_name(requirement: str) -> str:
    """The normalised name that a requirement starts with. Most name no sibling, and so need no full parse."""
    match = _LEADING_NAME.match(requirement)
    return normalise(match[1]) if match else ""


def module_stem(file_name: str) -> str | None:
    """The name under which Python imports this file, if it does: `x` for `x.py` and `x.abi3.so`."""
    match = _MODULE_FILE.fullmatch(file_name)
    return match[1] if match else None


def module_name(wheel_path: str) -> str | None:
    """The dotted name that an `import` statement reaches this file by, if one can."""
    *parts, file_name = wheel_path.split("/")
    stem = module_stem(file_name)
    if stem is None:
        return None
    if stem != "__init__":
        parts.append(stem)
    return ".".join(parts) if parts and all(map(str.isidentifier, parts)) else None


def parent_name(name: str) -> str:
    """`a.b` for `a.b.c`; empty for a top-level name."""
    return name.rpartition(".")[0]


def top_name(name: str) -> str:
    return name.partition(".")[0]


def lineage(name: str) -> list[str]:
    """The names that importing this one imports, in order: `a`, `a.b`, `a.b.c`."""
    parts = name.split(".")
    return [".".join(parts[: end + 1]) for end in range(len(parts))]


def outermost_of(names: Iterable[str]) -> list[str]:
    """Return the dotted names that lie below none of the others, sorted."""
    distinct = set(names)
    return sorted(name for name in distinct if distinct.isdisjoint(lineage(name)[:-1]))


def importable_names(wheel_paths: Iterable[str]) -> set[str]:
    """Return the import names of these files, and of all packages above them."""
    return {step for path in wheel_paths if (name := module_name(path)) for step in lineage(name)}


def is_at_or_below(name: str, level: str) -> bool:
    return name == level or name.startswith(level + ".")
