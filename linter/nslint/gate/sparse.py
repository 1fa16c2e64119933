"""A sparse checkout lacks files that git has, so a finding that is absent from it need not be mended."""

from __future__ import annotations

import os
from pathlib import Path

from nslint.files.git import records, run_git

_SKIPPED = "S "  # how `git ls-files -t` marks a file that need not be on the disk
_CHECKED_SUFFIXES = (".py", ".toml", ".cfg")


def file_left_out(root: Path) -> str | None:
    """One of the files that a check would read, and that git's sparse checkout keeps off the disk."""
    entries = records(run_git(root.resolve(), "ls-files", "-z", "-t"))
    skipped = (entry.removeprefix(_SKIPPED) for entry in entries if entry.startswith(_SKIPPED))
    return next(
        (path for path in skipped if path.endswith(_CHECKED_SUFFIXES) and not os.path.lexists(root / path)), None
    )
