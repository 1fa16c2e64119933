"""The folders that a pyproject.toml points at by path, in the notation of any tool."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from nslint.files.toml import Table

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
