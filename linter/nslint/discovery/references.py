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
_OF_DEPLOYMENT = r"(?i)shared|layer|lambda|runtime|deploy|prod"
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
    return {name for _, names in _dependency_groups(pyproject) for name in names}


def deployment_requirements(pyproject: Table) -> set[str]:
    """What stands in a dependency group whose name says that the deployment supplies it, as a layer does."""
    groups = _dependency_groups(pyproject)
    return {name for group, names in groups if re.search(_OF_DEPLOYMENT, group) for name in names}


def _dependency_groups(pyproject: Table) -> Iterator[tuple[str, set[str]]]:
    """Yield a project's dependency groups, in the notation of any tool, each with the normalised names in it."""
    groups: list[tuple[str, object]] = [("dev", pyproject.peek(list, "tool", "uv", "dev-dependencies"))]
    groups += (pyproject.peek(dict, "dependency-groups") or {}).items()
    groups += (pyproject.peek(dict, "tool", "pdm", "dev-dependencies") or {}).items()
    groups.append(("dev", pyproject.peek(dict, "tool", "poetry", "dev-dependencies")))
    for name in pyproject.peek(dict, "tool", "poetry", "group") or ():
        groups.append((name, pyproject.peek(dict, "tool", "poetry", "group", name, "dependencies")))
    for name, entries in groups:
        if isinstance(entries, (list, dict)):
            yield name, {required_name(entry) for entry in entries if isinstance(entry, str)}
