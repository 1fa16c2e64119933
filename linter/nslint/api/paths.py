"""Sort the paths that a user gives into archives, and the folders and files of a repository."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from nslint.api.find_root import holds_a_project
from nslint.model.errors import NslintError
from nslint.model.names import ARCHIVE_SUFFIXES


class GivenPaths(NamedTuple):
    archives: list[Path]
    sources: list[Path]  # folders and files; empty where only archives are given


def sort_paths(paths: Sequence[Path]) -> GivenPaths:
    """Sort paths into archives and sources. With no path, the working directory is meant."""
    archives, sources = [], []
    for path in _expanded(paths or [Path()]):
        if _is_archive(path):
            archives.append(path)
        elif inside := _archives_in(path):
            archives.extend(inside)
        else:
            sources.append(path)
    if archives:
        sources = [path for path in sources if not _lies_among_archives(path)]
    return GivenPaths(archives, sources)


def archives_at(paths: Sequence[Path]) -> list[Path]:
    """What `--with` names: archives, folders of them, and patterns."""
    given = sort_paths(paths) if paths else GivenPaths([], [])
    return [*given.archives, *given.sources]  # the reader refuses the sources by name


def _expanded(paths: Iterable[Path]) -> list[Path]:
    """Expand patterns, which the shells of Windows pass on as they are. A name that exists is no pattern."""
    expanded = []
    for path in paths:
        if os.path.lexists(path) or set(str(path)).isdisjoint("*?["):
            expanded.append(path)
        elif matches := sorted(glob.glob(str(path), recursive=True)):
            expanded.extend(map(Path, matches))
        else:
            raise NslintError(f"{path}: no file or folder matches this pattern")
    return expanded


def _is_archive(path: Path) -> bool:
    return path.name.lower().endswith(ARCHIVE_SUFFIXES) and not path.is_dir()


def _archives_in(folder: Path) -> list[Path]:
    """The wheels and sdists of a folder such as `dist`. None of a repository that merely has one lying about."""
    archives = sorted(filter(_is_archive, folder.iterdir())) if folder.is_dir() else []
    is_built = any(path.name.lower().endswith((".whl", ".tar.gz")) for path in archives)
    return archives if is_built and not holds_a_project(folder) else []


def _lies_among_archives(path: Path) -> bool:
    """Whether a file lies beside archives, as a signature does, which `dist/*` matches too."""
    return path.is_file() and bool(_archives_in(path.parent))
