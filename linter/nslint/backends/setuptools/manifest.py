"""What `include_package_data` adds: the files that MANIFEST.in, or a version control plugin, puts in an sdist."""

from __future__ import annotations

from collections.abc import Collection
from fnmatch import fnmatchcase

from nslint.backends.project import Project
from nslint.backends.setuptools.finding import refuse_long
from nslint.backends.setuptools.options import Options
from nslint.model.errors import FileError
from nslint.model.limits import MAX_MANIFEST_WORDS
from nslint.model.names import required_name
from nslint.model.paths import is_within, join, relative

_VERSION_CONTROL_PLUGINS = ("setuptools-scm", "setuptools-git")


def manifest_choice(
    project: Project, options: Options, candidates: Collection[str], defaults: Collection[str]
) -> list[str]:
    """Those of the candidates that the manifest lists. It starts with `defaults`, the files that are built anyway."""
    names = {relative(path, project.folder): path for path in candidates if is_within(path, project.folder)}
    everything = _lists_tracked_files(project, options)
    listed = {name for name, path in names.items() if everything or path in defaults}
    for action, *words in _commands(project):
        patterns = _patterns(action, words)
        fitting = {name for name in names if any(_matches(name, pattern) for pattern in patterns)}
        listed = listed | fitting if action.endswith(("include", "graft")) else listed - fitting
    return [names[name] for name in sorted(listed) if not name.startswith("build/")]


def _lists_tracked_files(project: Project, options: Options) -> bool:
    requirements = project.pyproject.table("build-system").strings("requires") or []
    if isinstance(given := options.value("setup_requires"), (list, tuple)):
        requirements = [*requirements, *(each for each in given if isinstance(each, str))]
    return project.tree.from_git and any(required_name(each) in _VERSION_CONTROL_PLUGINS for each in requirements)


def _commands(project: Project) -> list[list[str]]:
    path = project.path("MANIFEST.in")
    if not project.tree.is_file(path):
        return []
    # setuptools takes a byte order mark for a part of the first word, and so skips that line.
    lines = project.tree.read(path).decode(errors="replace").splitlines()
    text = "\n".join(line.partition("#")[0].strip() for line in lines if not line.lstrip().startswith("#"))
    commands = [line.split() for line in text.replace("\\\n", "").splitlines() if line.strip()]
    if sum(map(len, commands)) > MAX_MANIFEST_WORDS:
        raise FileError(path, f"the file has more than {MAX_MANIFEST_WORDS:,} words, which is nslint's limit")
    refuse_long((word for words in commands for word in words), path, 1)
    return commands


def _patterns(action: str, words: list[str]) -> list[str]:
    """A command as patterns for whole paths. One that is malformed has none: setuptools warns and goes on."""
    if action == "include":
        return [join(word).replace("**", "*") for word in words]
    if action == "exclude":
        return [join(word) for word in words]
    if action in ("global-include", "global-exclude"):
        return [join("**", word) for word in words]
    if action in ("recursive-include", "recursive-exclude"):
        return [join(words[0], "**", word) for word in words[1:]]
    if action in ("graft", "prune") and len(words) == 1:
        return [join(words[0].replace("**", "*") if action == "graft" else words[0], "**", "*")]
    return []


def _matches(path: str, pattern: str) -> bool:
    """Whether a whole path fits a pattern in which `**` stands for any number of folders."""
    names = path.split("/")
    reached = {0}
    for part in pattern.split("/"):
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {index + 1 for index in reached if index < len(names) and fnmatchcase(names[index], part)}
        if not reached:
            return False
    return len(names) in reached
