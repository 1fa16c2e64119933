"""hatchling's patterns: its own options, and the one ignore file of git and of Mercurial that it reads."""

from __future__ import annotations

from collections.abc import Collection

from nslint.backends.gitignore import matching, nearest_file
from nslint.backends.hatchling.options import Options
from nslint.backends.project import Project
from nslint.model.errors import FileError

_ALWAYS_EXCLUDED = ("*.py[cdo]", "/dist")


def matched_by(options: Options, key: str, paths: Collection[str], before: Collection[str] = ()) -> set[str]:
    """The paths that an option's patterns select, where those of `before` come first in the list."""
    try:
        return matching([*before, *(options.strings(key) or ())], paths)
    except ValueError as error:
        raise options.home(key).error(
            key, f"or an ignore file holds a pattern that hatchling refuses: {error}"
        ) from None


def standing_exclusions(project: Project, options: Options) -> list[str]:
    """The patterns that precede those of `exclude`."""
    if options.boolean("ignore-vcs"):
        return list(_ALWAYS_EXCLUDED)
    git_file, hg_file = (nearest_file(project.tree, project.folder, name) for name in (".gitignore", ".hgignore"))
    patterns = _lines(project, git_file) + _glob_sections(_lines(project, hg_file))
    try:
        # hatchling drops them all if they match the project's absolute path, of which only the end is known here.
        ignores_project = matching(patterns, [f"\0/{project.folder}".removesuffix("/.")])
    except ValueError as error:
        raise FileError(git_file or hg_file or project.folder, f"hatchling refuses a pattern: {error}") from None
    return [*_ALWAYS_EXCLUDED, *(() if ignores_project else patterns)]


def _lines(project: Project, path: str | None) -> list[str]:
    # Unlike git, hatchling takes a byte order mark for a part of the first pattern.
    return project.tree.read(path).decode(errors="replace").splitlines() if path else []


def _glob_sections(lines: list[str]) -> list[str]:
    patterns, is_glob = [], False
    for line in lines:
        if line.strip().startswith("syntax: "):
            is_glob = line.strip() == "syntax: glob"
        elif is_glob:
            patterns.append(line)
    return patterns
