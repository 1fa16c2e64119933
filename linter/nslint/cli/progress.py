"""A line on the terminal that says what a long run is doing."""

from __future__ import annotations

import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

from nslint.cli.streams import encoded_for, write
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
    def __init__(self) -> None:
        self._activity = _ACTIVITIES["read"]
        self._started = time.monotonic()
        self._finished = Event()

    def begin(self, stage: str) -> None:
        self._activity = _ACTIVITIES.get(stage, stage)

    def draw_until_finished(self) -> None:
        """Only a carriage return and spaces are used, which every terminal understands."""
        width, pause = 0, _QUIET_SECONDS
        while not self._finished.wait(pause):
            line = f"nslint: {printable(self._activity)} ({time.monotonic() - self._started:.0f} s)"
            line = line[: shutil.get_terminal_size().columns - 1]
            _write("\r" + line.ljust(width))
            width, pause = max(width, len(line)), _REFRESH_SECONDS
        if width:
            _write("\r" + " " * width + "\r")

    def finish(self) -> None:
        self._finished.set()


@contextmanager
def progress_line(wanted: bool = True) -> Iterator[ProgressLine]:
    """The line is wiped when the block ends, so nothing else may be printed inside it."""
    line = ProgressLine()
    if not (wanted and sys.stderr and sys.stderr.isatty()) or os.environ.get("TERM") == "dumb":
        yield line
        return
    drawing = Thread(target=line.draw_until_finished, daemon=True)
    drawing.start()
    try:
        yield line
    finally:
        line.finish()
        drawing.join()


def _write(text: str) -> None:
    with suppress(OSError):  # a terminal that has gone is no reason to stop the check
        write(sys.stderr, encoded_for(sys.stderr, text))
