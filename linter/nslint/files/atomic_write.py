"""Write a file so that it keeps its form, and is either all there or as it was."""

from __future__ import annotations

import codecs
import os
import re
import shutil
import signal
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from nslint.model.errors import NslintError

_SPARE_NAME = re.compile(r"\.nslint-[0-9a-f]{16}\.tmp")
_TERMINATING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


def rewritten(source: bytes, change: Callable[[str], str]) -> bytes:
    """Change UTF-8 text, and keep its BOM and its CRLF: tomlkit ends each line that it adds with `\\n`."""
    line_end = "\r\n" if 0 < source.count(b"\r\n") == source.count(b"\n") else "\n"
    text = change(source.decode("utf-8-sig").replace(line_end, "\n"))
    return text.replace("\n", line_end).encode("utf-8-sig" if source.startswith(codecs.BOM_UTF8) else "utf-8")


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
            _replace(target, content)
        elif root is None:
            file.write_bytes(content)  # a device or a pipe, such as /dev/stdout, must not be replaced
        else:
            raise NslintError(f"{file}: not written, because it is not a regular file")
    except OSError as error:
        raise NslintError(f"{file}: the file cannot be written: {error.strerror}") from None


def spare_beside(file: Path) -> Path:
    """A free name in the same folder, from which a rename is atomic."""
    return file.with_name(f".nslint-{os.urandom(8).hex()}.tmp")


def is_spare(file_name: str) -> bool:
    """Whether `spare_beside` made this name."""
    return _SPARE_NAME.fullmatch(file_name) is not None


@contextmanager
def termination_deferred() -> Iterator[None]:
    """A request to terminate takes effect only after the block. Python would stop at once, and run no clean-up."""
    received: list[int] = []
    try:
        with ExitStack() as handlers:
            with suppress(ValueError):  # only the main thread can set a handler
                for number in _TERMINATING_SIGNALS:
                    previous = signal.signal(number, lambda number, frame: received.append(number))
                    handlers.callback(signal.signal, number, previous or signal.SIG_DFL)
            yield
    finally:
        for number in received:
            signal.raise_signal(number)


def copy_owner(model: Path, file: Path) -> None:
    """Give a file the user and the group of another, as far as this process may. A link is not followed."""
    if sys.platform != "win32":
        owner = model.lstat()
        for user, group in ((-1, owner.st_gid), (owner.st_uid, -1)):
            with suppress(OSError):  # only root can give a file away, and some file systems have no owners
                os.lchown(file, user, group)


def write_draft(draft: Path, content: bytes, target: Path) -> None:
    """Write what is to replace `target`, with its owner and permissions. What root adds goes to the folder's owner."""
    with open(draft, "xb") as stream:
        if target.exists():
            copy_owner(target, draft)
            shutil.copystat(target, draft)
            os.utime(draft)  # of all that was copied, only the time is to be new
        elif sys.platform != "win32" and os.geteuid() == 0:
            copy_owner(target.parent, draft)
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())


@termination_deferred()
def _replace(target: Path, content: bytes) -> None:
    draft = spare_beside(target)
    try:
        write_draft(draft, content, target)
        os.replace(draft, target)
    finally:
        with suppress(OSError):
            os.unlink(draft)
