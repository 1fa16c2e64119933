"""What `include_package_data` adds: the files that MANIFEST.in, or a version control plugin, puts in an sdist."""

from __future__ import annotations

import fnmatch
from collections.abc import Collection

from nslint.backends.described_files import USUAL_LICENCE_FILES, described_files, licence_patterns
from nslint.backends.file_walks import glob
from nslint.backends.project import Project
from nslint.backends.releases import BackendRelease, pin_before
from nslint.backends.setuptools.find_packages import refuse_long
from nslint.backends.setuptools.options import SetupOptions, as_list
from nslint.backends.setuptools.places import LinePlace
from nslint.model.errors import FileError
from nslint.model.limits import MAX_MANIFEST_WORDS, MAX_SETUP_NAME_LENGTH
from nslint.model.names import required_name
from nslint.model.paths import is_within, join, matches_glob, relative

_VERSION_CONTROL_PLUGINS = ("setuptools-scm", "setuptools-git")
_LISTS_REFERENCED_FILES = BackendRelease("setuptools", "66.1")


def manifest_choice(
    project: Project, options: SetupOptions, candidates: Collection[str], defaults: Collection[str]
) -> list[str]:
    """The candidates as the manifest lists them: from the project's folder, and with `./` where a command has that.

    It starts with `defaults`, the files that are built anyway.
    """
    paths = {relative(path, project.folder): path for path in candidates if is_within(path, project.folder)}
    names = [name for name in paths if not name.startswith("build/")]
    everything = project.tree.from_git and has_version_control_plugin(project, options)
    defaults = {*defaults, *options.extra_files}
    listed = apply_manifest(project, names, {name for name in names if everything or paths[name] in defaults})
    return sorted(listed | always_listed(project, options).intersection(names))


def always_listed(project: Project, options: SetupOptions) -> set[str]:
    """The licence files, and those that settings take their values from. No line of MANIFEST.in takes them out."""
    given = [options.value("license_files"), options.value("license_file"), licence_patterns(project) or None]
    stated = [item for value in given for item in as_list(value)]
    patterns = stated if given != [None] * len(given) else USUAL_LICENCE_FILES
    paths = [
        path
        for pattern in patterns
        if isinstance(pattern, str) and len(pattern) <= MAX_SETUP_NAME_LENGTH
        for path in glob(project.tree, project.folder, pattern, like_shell=True)
    ]
    if not pin_before(project, _LISTS_REFERENCED_FILES):
        paths += [project.path(name) for name, _ in options.referenced]
        paths += [project.path(named.name) for named in described_files(project, "setuptools")]
    return {relative(path, project.folder) for path in paths if is_within(path, project.folder)}


def apply_manifest(project: Project, names: Collection[str], defaults: set[str]) -> set[str]:
    """Which of these paths the sdist lists, once the commands of MANIFEST.in have worked on `defaults`."""
    listed = set(defaults)
    for action, *words in _commands(project):
        for pattern in _patterns(action, words):
            if not action.endswith(("include", "graft")):
                listed -= _matching(pattern, listed)
            elif pattern.startswith("./"):
                listed |= _matching(pattern, [f"./{name}" for name in names])
            else:
                listed |= _matching(pattern, [name for name in names if name not in listed])
    return listed


def excluding_line(project: Project, name: str) -> int:
    """The line of the last command that takes this path out of the sdist."""
    for action, *words in reversed(_commands(project)):
        is_excluding = not action.endswith(("include", "graft"))
        if is_excluding and any(_matching(pattern, [name]) for pattern in _patterns(action, words)):
            return project.tree.line_of(project.path("MANIFEST.in"), f"{action} {words[0]}")
    return 1


def _matching(pattern: str, names: Collection[str]) -> set[str]:
    parts = pattern.split("/")
    # A quick first pass, in which `*` reaches across folders. Most commands match few files.
    candidates = fnmatch.filter(names, pattern.replace("**/", "*").replace("/**", "*"))
    return {name for name in candidates if matches_glob(parts, name.split("/"))}


def has_version_control_plugin(project: Project, options: SetupOptions) -> bool:
    if options.lists_git_files:
        return True
    requirements = project.pyproject.table("build-system").strings("requires") or []
    added = as_list(options.value("setup_requires"))
    requirements = [*requirements, *(requirement for requirement in added if isinstance(requirement, str))]
    return any(required_name(requirement) in _VERSION_CONTROL_PLUGINS for requirement in requirements)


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
    refuse_long((word for words in commands for word in words), LinePlace(path))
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
        return [f"{join(words[0])}/{join('**', word)}" for word in words[1:]]  # only these keep a folder `.`
    if action in ("graft", "prune") and len(words) == 1:
        return [join(words[0].replace("**", "*") if action == "graft" else words[0], "**", "*")]
    return []
