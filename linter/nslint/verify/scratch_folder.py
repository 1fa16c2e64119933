"""Keep the place of the temporary folder from changing what a build or an install does."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from nslint.backends.gitignore import matching
from nslint.model.errors import FileError

# The ignore files that hatchling reads, each with what must precede a pattern that is added to it.
_IGNORE_FILES = {".gitignore": "", ".hgignore": "syntax: glob\n"}


def fence_in(scratch: Path) -> None:
    """Put empty settings files into `scratch`, so that hatchling's and uv's upward search for them ends there."""
    for name in (*_IGNORE_FILES, "uv.toml"):
        (scratch / name).touch()


def keep_ignore_files_in_force(root: Path, folders: Iterable[str]) -> set[Path]:
    """Exempt the copied projects from patterns that match only a folder above the copy. Returns the changed files.

    hatchling drops all its ignore patterns if one matches the project's absolute path, as `tmp/` or `var/` may.
    """
    changed = set()
    for folder in folders:
        project = root / folder
        for name, heading in _IGNORE_FILES.items():
            file = next((parent / name for parent in (project, *project.parents) if (parent / name).is_file()), None)
            if file and _matches(file, project.as_posix()) and not _matches(file, f"?/{folder}".removesuffix("/.")):
                exemption = re.sub(r"([\\*?\[\] ])", r"\\\1", project.as_posix().lstrip("/"))
                patterns = file.read_bytes()
                file.unlink()  # it may be a link that leads out of the copy
                file.write_bytes(patterns + f"\n{heading}!/{exemption}\n".encode(errors="replace"))
                changed.add(file)
    return changed


def _matches(ignore_file: Path, path: str) -> bool:
    patterns = ignore_file.read_text(encoding="utf-8", errors="replace").splitlines()
    try:
        return bool(matching(patterns, [path], ignore_file.name))
    except FileError:  # the backend refuses such a file wherever it lies
        return False
