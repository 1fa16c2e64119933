"""What hatchling excludes unasked: bytecode, and the one ignore file of git and of Mercurial that it reads."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from nslint.backends.gitignore import ignore_patterns, matching
from nslint.backends.hatchling.options import HatchlingOptions
from nslint.backends.project import Project
from nslint.files.disk_tree import DiskTree
from nslint.files.git import top_of_checkout
from nslint.model.paths import ancestors, join, prefix

_ALWAYS_EXCLUDED = ("*.py[cdo]", "/dist")


class _OuterIgnoreFile(NamedTuple):
    patterns: list[str]
    way_to_root: str  # from the folder that holds the file


def standing_exclusions(project: Project, options: HatchlingOptions) -> list[str]:
    """The patterns that precede those of `exclude`."""
    patterns: list[str] = []
    if not options.boolean("ignore-vcs"):
        folder = project.folder
        if git_file := nearest_file(project, ".gitignore"):
            patterns += ignore_patterns(project.tree, git_file)
        elif outer_file := _gitignore_above_root(project.tree.root_on_disk):
            patterns += outer_file.patterns
            folder = join(outer_file.way_to_root, folder)
        if hg_file := nearest_file(project, ".hgignore"):
            patterns += _glob_sections(ignore_patterns(project.tree, hg_file))
        # hatchling drops them all if they match the project's absolute path, of which only the end is known here.
        if matching(patterns, [f"?/{folder}".removesuffix("/.")], git_file or hg_file or project.folder):
            patterns = []
    return [*_ALWAYS_EXCLUDED, *patterns]


def nearest_file(project: Project, name: str) -> str | None:
    paths = (prefix(folder) + name for folder in ancestors(project.pyproject.path))
    return next(filter(project.tree.is_file, paths), None)


def _gitignore_above_root(root: Path | None) -> _OuterIgnoreFile | None:
    """Where the checked root is a folder of a checkout, hatchling searches on, up to the top of that."""
    top = root and top_of_checkout(root)
    if root is None or top is None:
        return None
    for folder in root.parents:
        if folder.is_relative_to(top) and (folder / ".gitignore").is_file():
            patterns = ignore_patterns(DiskTree(str(folder)), ".gitignore")
            return _OuterIgnoreFile(patterns, root.relative_to(folder).as_posix())
    return None


def _glob_sections(lines: list[str]) -> list[str]:
    patterns, is_glob = [], False
    for line in lines:
        if line.strip().startswith("syntax: "):
            is_glob = line.strip() == "syntax: glob"
        elif is_glob:
            patterns.append(line)
    return patterns
