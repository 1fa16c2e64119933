"""The folders and the projects that a pyproject.toml points at, in the notation of any tool."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from nslint.files.toml import Table
from nslint.model.names import normalise, required_name

POETRY_PLACES = tuple(("tool", "poetry", key) for key in ("dependencies", "dev-dependencies", "group"))
_ALL_PLACES = (
    ("project", "dependencies"),
    ("project", "optional-dependencies"),
    ("dependency-groups",),
    ("tool", "uv", "sources"),
    ("tool", "pdm", "dev-dependencies"),
    *POETRY_PLACES,
)

# How PDM, hatch and pip spell a path that starts at the project's own folder.
_LOCAL_URL = re.compile(
    r"(?:file:///\$\{PROJECT_ROOT\}/?|\{root:uri\}/?|(?:file://)?\$\{PWD\}/?|file:(?!/))([^\s;#\[]*)"
)
_PATH_KEY = re.compile(r"""path(?<![\w-]path)["']?\s*=""")


def local_path(requirement: str) -> str | None:
    """The relative path in a requirement such as `core @ file:///${PROJECT_ROOT}/../core`."""
    match = _LOCAL_URL.search(requirement)
    return match[1].replace("%20", " ") if match else None


def paths_in(pyproject: Table, places: Iterable[tuple[str, ...]] = _ALL_PLACES) -> Iterator[str]:
    """The paths in these tables and lists of dependencies, as they are written."""
    text = pyproject.text
    if not ("file:" in text or "{root:uri}" in text or _PATH_KEY.search(text)):
        return  # as for most files, which a look at the text spares the walk
    pending = [pyproject.peek(object, *keys) for keys in places]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            pending += value.values()
            if isinstance(path := value.get("path"), str):
                yield path
        elif isinstance(value, str) and (path := local_path(value)):
            yield path


def locally_required(pyproject: Table) -> set[str]:
    """The normalised names that a pyproject.toml requires and takes from the repository."""
    sources = set(map(normalise, pyproject.peek(dict, "tool", "uv", "sources") or ()))
    required = pyproject.peek(list, "project", "dependencies") or ()
    names = sources.intersection(required_name(text) for text in required if isinstance(text, str))
    poetry = pyproject.peek(dict, "tool", "poetry", "dependencies") or {}
    return names | {normalise(name) for name, value in poetry.items() if isinstance(value, dict) and "path" in value}


def development_requirements(pyproject: Table) -> set[str]:
    """The normalised names in a project's dependency groups, in the notation of any tool."""
    groups: list[object] = [pyproject.peek(list, "tool", "uv", "dev-dependencies")]
    groups += (pyproject.peek(dict, "dependency-groups") or {}).values()
    groups += (pyproject.peek(dict, "tool", "pdm", "dev-dependencies") or {}).values()
    groups.append(pyproject.peek(dict, "tool", "poetry", "dev-dependencies"))
    for group in pyproject.peek(dict, "tool", "poetry", "group") or ():
        groups.append(pyproject.peek(dict, "tool", "poetry", "group", group, "dependencies"))
    entries = (entry for group in groups if isinstance(group, (list, dict)) for entry in group)
    return {required_name(entry) for entry in entries if isinstance(entry, str)}
