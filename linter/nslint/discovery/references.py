"""The folders that a pyproject.toml points at by path, in the notation of any tool."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nslint.files.toml import Table
from nslint.model.paths import join

# How PDM, hatch and pip spell a path that starts at the project's own folder.
_LOCAL_URL = re.compile(
    r"(?:file:///\$\{PROJECT_ROOT\}/?|\{root:uri\}/?|(?:file://)?\$\{PWD\}/?|file:(?!/))([^\s;#\[]*)"
)


def local_path(requirement: str) -> str | None:
    """The relative path in a requirement such as `core @ file:///${PROJECT_ROOT}/../core`."""
    match = _LOCAL_URL.search(requirement)
    return match[1].replace("%20", " ") if match else None


def referenced_folders(folder: str, pyproject: Table) -> Iterator[str]:
    places = [("project", "dependencies"), ("project", "optional-dependencies"), ("dependency-groups",)]
    places += [("tool", "uv", "sources"), ("tool", "pdm", "dev-dependencies")]
    places += [("tool", "poetry", key) for key in ("dependencies", "dev-dependencies", "group")]
    pending = [pyproject.peek(object, *keys) for keys in places]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            pending += value.values()
            if isinstance(path := value.get("path"), str):
                yield join(folder, path)
        elif isinstance(value, str) and (path := local_path(value)):
            yield join(folder, path)
