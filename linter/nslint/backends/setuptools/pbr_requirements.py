"""The requirements files that pbr turns into metadata."""

from __future__ import annotations

import re
from collections.abc import Iterable

from nslint.backends.project import Project
from nslint.backends.setuptools.referenced_files import DYNAMIC
from nslint.backends.setuptools.script.values import UnknownValue
from nslint.model.errors import FileError
from nslint.model.paths import leaves_tree

REQUIREMENTS = ("requirements.txt", "tools/pip-requires")
TEST_REQUIREMENTS = ("test-requirements.txt", "tools/test-requires")

_INDEX_OPTION = r"-i|-f\s|--index-url|--extra-index-url|--find-links"
_URL = r"[A-Za-z][A-Za-z\d+.-]*:"
_EGG = r"egg=([^&\s]+?)(?:-(\d+\.\d+\.\d+))?(?:&|$)"


def requirements_in(project: Project, names: Iterable[str]) -> list[str | UnknownValue]:
    """The requirements of the first of these files that is there, with those of the files that it includes."""
    paths = [path for path in map(project.path, names) if _may_exist(project, path)][:1]
    requirements: list[str | UnknownValue] = []
    for path in paths:  # which grows by the included files
        try:
            lines = project.tree.read(path).decode().splitlines()  # pbr stumbles over a BOM
        except (FileError, UnicodeDecodeError):
            requirements.append(DYNAMIC)
            continue
        for line in lines:
            if line.startswith("-r"):
                included = project.path(line.partition(" ")[2])  # from the project's folder, unlike pip
                if included not in paths and _may_exist(project, included):
                    paths.append(included)
            elif requirement := _requirement(line.strip()):
                requirements.append(requirement)
    return requirements


def _may_exist(project: Project, path: str) -> bool:
    return leaves_tree(path) or project.tree.is_file(path) or path in project.tree.unlisted


def _requirement(line: str) -> str | UnknownValue:
    """What a line requires. Empty for a comment, and for an option that names an index."""
    if re.match(_INDEX_OPTION, line):
        return ""
    line = re.sub(r"^-e\s+", "", line)
    if not re.match(_URL, line):
        return line.partition("#")[0].strip()
    egg = re.match(_EGG, line.partition("#")[2])
    if egg is None:
        return DYNAMIC if "#" in line else ""
    return f"{egg[1]}>={egg[2]}" if egg[2] else egg[1]
