"""Tell the user what to commit after nslint has written a file: the hook and CI see only what git has."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from nslint.files.git import GitError, run_git, top_of_checkout
from nslint.model.wording import listed
from nslint.reports.escaping import printable


def what_to_commit(written: Sequence[Path], to_edit: Sequence[Path] = ()) -> str:
    """Return a line that names the files to commit. It is empty if git has them, or they lie in no checkout."""
    files = [*(file for file in written if not _is_committed(file.resolve())), *to_edit]
    changed = [file for file in files if top_of_checkout(file.resolve().parent)]
    if not changed:
        return ""
    line = f"Commit {listed([shown(file) for file in changed])}: the hook and CI see only what git has."
    if ignored := [shown(file) for file in changed if _is_ignored(file.resolve())]:
        line += f" Git ignores {listed(ignored)}, so that takes `git add -f`."
    return line + "\n"


def shown(file: Path) -> str:
    """Return a file's path as seen from the working directory."""
    try:
        return printable(Path(os.path.relpath(file)).as_posix())
    except ValueError:  # on another drive
        return printable(str(file))


def _is_committed(file: Path) -> bool:
    try:
        return run_git(file.parent, "cat-file", "blob", f"HEAD:./{file.name}") == file.read_bytes()
    except (GitError, OSError):
        return False


def _is_ignored(file: Path) -> bool:
    listing = ("ls-files", "--others", "--ignored", "--exclude-standard")
    try:
        return bool(run_git(file.parent, "--literal-pathspecs", *listing, "--", file.name))
    except GitError:  # the file is written, and a remark on it is not worth failing for
        return False
