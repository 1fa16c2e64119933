"""Write to standard output or standard error, which may be closed, full, or have lost their reader."""

from __future__ import annotations

import errno
import os
from typing import TextIO


def encoded_for(stream: TextIO | None, text: str) -> bytes:
    return text.encode(stream.encoding if stream else "utf-8", "backslashreplace")


def write(stream: TextIO | None, data: bytes) -> None:
    """Write and flush. A failure raises OSError here, and not again as Python exits."""
    if stream is None:
        raise OSError(errno.EBADF, "it is closed")
    rest = memoryview(data)
    try:
        while rest:  # under PYTHONUNBUFFERED, a write may take only a part
            rest = rest[stream.buffer.write(rest) :]
        stream.flush()
    except OSError as error:
        # Python flushes once more as it exits, and must find nothing to fail on.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not isinstance(error, BrokenPipeError):  # a reader such as `head` has all that it wants
            raise
