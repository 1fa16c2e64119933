"""A line on the terminal that says what a long run is doing."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

from nslint.reports.escaping import printable

_QUIET_SECONDS = 1.0  # most runs are over by then, and show nothing
_REFRESH_SECONDS = 0.2
_ACTIVITIES = {
    "read": "reading the projects",
    "search": "trying installs",
    "gate": "comparing with what is known",
    "fixes": "trying fixes",
}


class ProgressLine:
    def __init__(self, is_shown: bool) -> None:
        self.is_shown = is_shown
        self._activity = _ACTIVITIES["read"]
        self._started = time.monotonic()
        self._stopped = Event()
        self._drawing: Thread | None = None

    def begin(self, stage: str) -> None:
        self._activity = _ACTIVITIES.get(stage, stage)

    def start(self) -> None:
        if self.is_shown:
            self._stopped.clear()
            self._drawing = Thread(target=self._draw_until_stopped, daemon=True)
            self._drawing.start()

    def stop(self) -> None:
        if self._drawing:
            self._stopped.set()
            self._drawing.join()

    def _draw_until_stopped(self) -> None:
        if self._stopped.wait(self._started + _QUIET_SECONDS - time.monotonic()):
            return
        from rich.console import Console
        from rich.text import Text

        status = Console(stderr=True).status(Text(self._words()), spinner="line", refresh_per_second=5)
        with suppress(OSError), status:  # a terminal that has gone is no reason to stop the check
            while not self._stopped.wait(_REFRESH_SECONDS):
                status.update(Text(self._words()))

    def _words(self) -> str:
        return f"nslint: {printable(self._activity)} ({time.monotonic() - self._started:.0f} s)"


@contextmanager
def progress_line(wanted: bool = True) -> Iterator[ProgressLine]:
    """Around a command's long work. The line is wiped when the block ends, so nothing else may be printed inside it."""
    is_terminal = sys.stderr is not None and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    line = ProgressLine(wanted and is_terminal)
    if line.is_shown and sys.platform == "linux":  # a fork is safe only while no other thread is at work
        os.register_at_fork(before=line.stop, after_in_parent=line.start)
    line.start()
    try:
        yield line
    finally:
        line.is_shown = False
        line.stop()
