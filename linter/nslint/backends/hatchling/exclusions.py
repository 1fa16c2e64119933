"""What hatchling excludes unasked: bytecode, and the one ignore file of git and of Mercurial that it reads."""

from __future__ import annotations

import os
from typing import NamedTuple

from nslint.backends.gitignore import ignore_patterns, matching
from nslint.backends.hatchling.options import HatchlingOptions
from nslint.backends.project import Project
from nslint.files.disk_tree import DiskTree
from nslint.model.paths import ancestors, join, prefix

_ALWAYS_EXCLUDED = ("*.py[cdo]", "/dist")


class _IgnoreFile(NamedTuple):
    lines: list[str]
    way_to_project: str  # from the root, or from the folder above it that holds the file
    path: str = ""  # if it is in the tree


def standing_exclusions(project: Project, options: HatchlingOptions) -> list[str]:
    """The patterns that precede those of `exclude`."""
    if options.boolean("ignore-vcs"):
        return list(_ALWAYS_EXCLUDED)
    of_git, of_hg = _ignore_file(project, ".gitignore", ".git"), _ignore_file(project, ".hgignore", ".hg")
    patterns = [*of_git.lines, *_glob_sections(of_hg.lines)]
    # hatchling drops them all if they match the project's absolute path, of which only the end is known here.
    folder = max(of_git.way_to_project, of_hg.way_to_project, key=len)
    if matching(patterns, [f"?/{folder}".removesuffix("/.")], of_git.path or of_hg.path or project.folder):
        patterns = []
    return [*_ALWAYS_EXCLUDED, *patterns]


def nearest_file(project: Project, name: str) -> str | None:
    paths = (prefix(folder) + name for folder in ancestors(project.pyproject.path))
    return next(filter(project.tree.is_file, paths), None)


def _ignore_file(project: Project, name: str, boundary: str) -> _IgnoreFile:
    """hatchling searches upwards, also past the checked root, and gives up in the folder that holds `boundary`."""
    if path := nearest_file(project, name):
        return _IgnoreFile(ignore_patterns(project.tree, path), project.folder, path)
    folder = root = project.tree.root_on_disk
    while root and folder and folder != folder.parent and not os.path.exists(os.path.join(folder, boundary)):
        folder = folder.parent
        if os.path.isfile(os.path.join(folder, name)):
            way_to_project = join(root.relative_to(folder).as_posix(), project.folder)
            return _IgnoreFile(ignore_patterns(DiskTree(str(folder)), name), way_to_project)
    return _IgnoreFile([], project.folder)


def _glob_sections(lines: list[str]) -> list[str]:
    patterns, is_glob = [], False
    for line in lines:
        if line.strip().startswith("syntax: "):
            is_glob = line.strip() == "syntax: glob"
        elif is_glob:
            patterns.append(line)
    return patterns
