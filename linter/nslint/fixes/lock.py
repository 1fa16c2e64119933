"""Let one `--fix` at a time work on a checkout. The system drops the lock with its process, so none is left behind."""

from __future__ import annotations

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from nslint.files.git import top_of_checkout
from nslint.model.errors import NslintError

_MAX_WAIT_SECONDS = 120
_OPEN_TO_ALL_USERS = 0o666


@contextmanager
def locked(root: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    """Runs in different folders of one git checkout take turns too. The lock's file lies in the temporary folder."""
    root = root.resolve()
    folder = top_of_checkout(root) or root
    digest = hashlib.sha256(os.fsencode(os.path.normcase(folder))).hexdigest()
    try:
        lock = FileLock(Path(tempfile.gettempdir(), f"nslint-{digest}.lock"), mode=_OPEN_TO_ALL_USERS)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            on_wait()
            lock.acquire(timeout=_MAX_WAIT_SECONDS)
    except Timeout:
        reason = f"another `nslint check --fix` has been at work in {folder} for {_MAX_WAIT_SECONDS} seconds"
        raise NslintError(reason, "No file was changed.") from None
    except (OSError, NotImplementedError) as error:
        hint = "Set TMPDIR to a local folder that you can write to."
        raise NslintError(f"cannot lock the checkout against a second --fix: {error}", hint) from None
    try:
        yield
    finally:
        lock.release()
