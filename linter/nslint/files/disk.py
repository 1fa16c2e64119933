"""Read one file from the disk, refusing what would hang or exhaust the run."""

from __future__ import annotations

import os
import stat

from nslint.model.errors import FileError
from nslint.model.limits import MAX_FILE_BYTES, MAX_LIST_BYTES


def size_limit(path: str) -> int:
    """A lock lists every download of every dependency, and only small parts of it are parsed."""
    return MAX_LIST_BYTES if path.endswith("uv.lock") else MAX_FILE_BYTES


def too_large(path: str, limit: int = MAX_FILE_BYTES) -> FileError:
    return FileError(path, f"the file is larger than {limit // 2**20} MiB, which is the limit")


def read_file(location: str | os.PathLike[str], path: str, limit: int = MAX_FILE_BYTES) -> bytes:
    """The contents at `location`, which messages call `path`."""
    try:
        status = os.stat(location)
        if not stat.S_ISREG(status.st_mode):
            raise FileError(path, "it is not a regular file")
        if status.st_size > limit:
            raise too_large(path, limit)
        with open(location, "rb", buffering=0) as file:
            return file.read()
    except OSError as error:
        raise FileError(path, f"the file cannot be read: {error.strerror}") from None
