"""Write a file so that it is either all there or as it was."""

from __future__ import annotations

import os
import stat
from contextlib import suppress
from pathlib import Path

from nslint.model.errors import NslintError


def write_atomically(file: Path, content: bytes, root: Path | None = None) -> None:
    """A link stays a link, and its target is written. With `root`, that target has to lie inside it."""
    target = Path(os.path.realpath(file))
    if root is not None and not target.is_relative_to(os.path.realpath(root)):
        raise NslintError(f"{file}: not written, because it leads outside the repository, to {target}")
    try:
        try:
            mode = os.stat(file).st_mode
        except FileNotFoundError:
            mode = None
        if mode is None or stat.S_ISREG(mode):
            _replace(target, content, mode)
        elif root is None:
            file.write_bytes(content)  # a device or a pipe, such as /dev/stdout, must not be replaced
        else:
            raise NslintError(f"{file}: not written, because it is not a regular file")
    except OSError as error:
        raise NslintError(f"{file}: the file cannot be written: {error.strerror}") from None


def spare_beside(file: Path) -> Path:
    """A free name in the same folder, from which a rename is atomic."""
    return file.with_name(f".nslint-{os.urandom(8).hex()}.tmp")


def write_draft(draft: Path, content: bytes, mode: int | None) -> None:
    with open(draft, "xb") as stream:
        if mode is not None:
            os.chmod(draft, stat.S_IMODE(mode))
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())


def _replace(target: Path, content: bytes, mode: int | None) -> None:
    draft = spare_beside(target)
    try:
        write_draft(draft, content, mode)
        os.replace(draft, target)
    finally:
        with suppress(OSError):
            os.unlink(draft)
