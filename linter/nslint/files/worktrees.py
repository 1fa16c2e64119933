"""Tell a linked git worktree, which holds another branch of the same repository, from a submodule or a clone."""

from __future__ import annotations

import os
from pathlib import Path

from nslint.files.disk import read_file
from nslint.files.git import top_of_checkout
from nslint.model.errors import FileError


def is_other_worktree(folder: Path) -> bool:
    """Whether the checkout at this absolute folder belongs to the same repository as the checkout around it."""
    outer = top_of_checkout(folder.parent)
    return outer is not None and _repository_of(folder) == _repository_of(outer)


def _repository_of(checkout: Path) -> str:
    """A worktree's `.git` is a file that names its own git folder, whose `commondir` names the shared one."""
    git_folder = checkout / (_path_in(checkout / ".git").removeprefix("gitdir: ") or ".git")
    return os.path.realpath(git_folder / _path_in(git_folder / "commondir"))


def _path_in(file: Path) -> str:
    try:
        return os.fsdecode(read_file(file, file.name).partition(b"\0")[0]).strip()
    except (FileError, UnicodeError):
        return ""
