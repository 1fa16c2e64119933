"""What hatchling excludes unasked: bytecode, and the one ignore file of git and of Mercurial that it reads."""

from __future__ import annotations

from nslint.backends.gitignore import ignore_patterns, matching
from nslint.backends.hatchling.options import HatchlingOptions
from nslint.backends.project import Project
from nslint.model.paths import ancestors, prefix

_ALWAYS_EXCLUDED = ("*.py[cdo]", "/dist")


def standing_exclusions(project: Project, options: HatchlingOptions) -> list[str]:
    """The patterns that precede those of `exclude`."""
    patterns: list[str] = []
    if not options.boolean("ignore-vcs"):
        if git_file := nearest_file(project, ".gitignore"):
            patterns += ignore_patterns(project.tree, git_file)
        if hg_file := nearest_file(project, ".hgignore"):
            patterns += _glob_sections(ignore_patterns(project.tree, hg_file))
        # hatchling drops them all if they match the project's absolute path, of which only the end is known here.
        if matching(patterns, [f"?/{project.folder}".removesuffix("/.")], git_file or hg_file or project.folder):
            patterns = []
    return [*_ALWAYS_EXCLUDED, *patterns]


def nearest_file(project: Project, name: str) -> str | None:
    paths = (prefix(folder) + name for folder in ancestors(project.pyproject.path))
    return next(filter(project.tree.is_file, paths), None)


def _glob_sections(lines: list[str]) -> list[str]:
    patterns, is_glob = [], False
    for line in lines:
        if line.strip().startswith("syntax: "):
            is_glob = line.strip() == "syntax: glob"
        elif is_glob:
            patterns.append(line)
    return patterns
