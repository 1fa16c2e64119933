"""Whether to use colour, decided in CPython's own order."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import IO

_ENABLE_VIRTUAL_TERMINAL_PROCESSING = 0x0004


def wants_color(flag: str, stream: IO[str] | None, environ: Mapping[str, str]) -> bool:
    """`flag` is `auto`, `always` or `never`. `stream` is None for output that goes to a file."""
    if flag == "never" or (flag == "auto" and environ.get("NO_COLOR")):
        return False
    shows_color = stream is not None and stream.isatty() and _enable_escapes(stream)
    return flag == "always" or bool(environ.get("FORCE_COLOR")) or (shows_color and environ.get("TERM") != "dumb")


def _enable_escapes(terminal: IO[str]) -> bool:
    """The old console host of Windows prints escape codes as text unless it is asked, and before Windows 10 always."""
    if sys.platform != "win32":
        return True
    import ctypes
    import msvcrt
    from ctypes import wintypes

    console, mode = wintypes.HANDLE(msvcrt.get_osfhandle(terminal.fileno())), wintypes.DWORD()
    kernel = ctypes.windll.kernel32
    is_console = kernel.GetConsoleMode(console, ctypes.byref(mode))  # `NUL`, too, claims to be a terminal
    return bool(is_console and kernel.SetConsoleMode(console, mode.value | _ENABLE_VIRTUAL_TERMINAL_PROCESSING))
