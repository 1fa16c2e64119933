"""Let one `--fix` at a time work on a checkout. The system drops the lock with its process, so none is left behind."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from nslint.files.git import top_of_checkout
from nslint.model.errors import NslintError

_MAX_WAIT_SECONDS = 120
_RETRY_SECONDS = 0.05


@contextmanager
def locked(root: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    """Runs in different folders of one git checkout take turns too."""
    root = root.resolve()
    folder = top_of_checkout(root) or root
    deadline = None
    while (descriptor := _try_lock(folder)) is None:
        if deadline is None:
            deadline = time.monotonic() + _MAX_WAIT_SECONDS
            on_wait()
        elif time.monotonic() > deadline:
            reason = f"another `nslint check --fix` has been at work in {folder} for {_MAX_WAIT_SECONDS} seconds"
            raise NslintError(reason, "No file was changed.")
        time.sleep(_RETRY_SECONDS)
    try:
        yield
    finally:
        os.close(descriptor)


if sys.platform == "win32":
    import hashlib
    import tempfile

    def _try_lock(folder: Path) -> int | None:
        """A folder cannot be locked here, so a temporary file that is named after it stands for it."""
        digest = hashlib.sha256(os.fsencode(os.path.normcase(folder))).hexdigest()
        file = os.path.join(tempfile.gettempdir(), f"nslint-{digest}.lock")
        try:
            return os.open(file, os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)
        except (FileExistsError, PermissionError):  # the second while the file is being deleted
            return None

else:
    import fcntl

    def _try_lock(folder: Path) -> int | None:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            return None
        except OSError:
            pass  # Some network file systems have no locks. The writer still refuses a file that has changed.
        return descriptor
