"""The version that a project's files state, also where the backend takes it from a module."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from packaging.version import Version

from nslint.backends.project import SETUP_FILES
from nslint.files.toml import Table
from nslint.files.tree import Tree
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.paths import basename, is_within, join, relative
from nslint.repository import Repository

_ASSIGNMENT = re.compile(
    rb"""(?m)(?:^[ \t]*|[(,][ \t]*)(?:__version__|VERSION|version)(?:[ \t]*:[ \t]*[\w.\[\]]+)?[ \t]*=[ \t]*"""
    rb"""(?:__version__[ \t]*=[ \t]*)?(?:["'](\d[^"'\s]*)["']|(\d+\.[\w.+!-]+)\r?$)|\A(\d+\.[\w.+!-]+)\s*\Z"""
)
_VERSION_FILES = ("_version.py", "version.py", "__about__.py", "__version__.py", "__init__.py")
_FROM_TAGS = re.compile(r"scm|vcs|dynamic.version|git.version|versioningit|versioneer")


@lru_cache(maxsize=4096)
def parsed_version(text: str | None) -> Version | None:
    """Parse a version. None if it is invalid, or a placeholder such as `0.0.0+develop` that a release fills in."""
    try:
        version = Version(text or "")
    except ValueError:
        return None
    return version if any(version.release) else None


def assigned_version(source: bytes) -> str | None:
    """Return the first version that a module, `setup.py` or `setup.cfg` assigns, or all that `VERSION` holds."""
    match = _ASSIGNMENT.search(source.removeprefix(b"\xef\xbb\xbf"))
    return match[match.lastindex or 0].decode(errors="replace") if match else None


def version_in_pyproject(pyproject: Table) -> str | None:
    return pyproject.peek(str, "project", "version") or pyproject.peek(str, "tool", "poetry", "version")


def takes_version_from_tags(pyproject: Table) -> bool:
    if pyproject.peek(str, "project", "version"):
        return False
    plugins = str(pyproject.peek(dict, "build-system")) + str(pyproject.peek(str, "tool", "pdm", "version", "source"))
    return bool(_FROM_TAGS.search(plugins.lower()))


def named_version_file(pyproject: Table) -> str | None:
    """Return the file from which pyproject.toml takes the version, relative to the project's folder."""
    file = pyproject.peek(object, "tool", "setuptools", "dynamic", "version", "file")
    for path in (
        *(file if isinstance(file, list) else [file]),
        *(pyproject.peek(str, "tool", tool, "version", "path") for tool in ("hatch", "pdm")),
    ):
        if isinstance(path, str):
            return path
    return None


def version_file(repository: Repository, distribution: Distribution) -> str | None:
    """Return the file that has the version in place of the project file, relative to the project's folder."""
    tree, pyproject = repository.tree, repository.pyprojects.get(distribution.path) or Table({}, "")
    if version_in_pyproject(pyproject) or takes_version_from_tags(pyproject):
        return None
    if named := named_version_file(pyproject):
        return named
    known = distribution.metadata.version
    if known and any(_version_in(tree, join(distribution.path, file)) == known for file in SETUP_FILES):
        return None
    for source in _possible_version_files(distribution):
        stated = _version_in(tree, source) if is_within(source, distribution.path) else None
        if stated and known in (None, stated):
            return relative(source, distribution.path)
    return None


def _possible_version_files(distribution: Distribution) -> Iterator[str]:
    """Yield the files that may state a project's version: those that its setup.py reads, then its own modules."""
    for needed in distribution.script_inputs:
        if "version" in basename(needed.file).lower() or basename(needed.file) in _VERSION_FILES:
            yield needed.file
    # A file below the outermost package may give the version of something else, such as a vendored library.
    modules = [file for file in distribution.files if file.endswith(".py")]
    depth = min((file.count("/") for file in modules if basename(file) != "__init__.py"), default=99)
    files = [file for file in modules if basename(file) in _VERSION_FILES and file.count("/") <= depth]
    for file in sorted(files, key=lambda file: (_VERSION_FILES.index(basename(file)), file)):
        yield distribution.files[file]


def current_version(repository: Repository, distribution: Distribution) -> Version | None:
    """Return the version that today's files state, or None where only the release will tell."""
    if takes_version_from_tags(repository.pyprojects.get(distribution.path) or Table({}, "")):
        return None
    if not distribution.metadata.version and (file := version_file(repository, distribution)):
        return parsed_version(_version_in(repository.tree, join(distribution.path, file)))
    return parsed_version(distribution.metadata.version)


def _version_in(tree: Tree, path: str) -> str | None:
    try:
        return assigned_version(tree.read(path))
    except FileError:
        return None
