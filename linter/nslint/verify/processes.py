"""Run builders, installers and interpreters side by side, and end them all when the user gives up."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Generic, TypeVar

from nslint.files.git import HOOK_VARIABLES

Key = TypeVar("Key")
Value = TypeVar("Value")

# These would let a child import from the checkout, or write to its git directory.
_WITHHELD = frozenset({"PYTHONPATH", "PYTHONHOME", "VIRTUAL_ENV", *HOOK_VARIABLES})


class StepFailed(Exception):
    """One build or install did not work. What needs it is not tried, and the rest goes on."""


class ExitedWithError(StepFailed):
    """The program ran to its end, and that was an error."""


class Processes:
    def __init__(self, scratch: Path, jobs: int, timeout: float) -> None:
        self.scratch = scratch  # holds all that is made, and is deleted at the end
        self._jobs = jobs
        self._timeout = timeout
        self._temporary = scratch / "leftovers"
        self._temporary.mkdir()
        self._variables = {name: value for name, value in os.environ.items() if name not in _WITHHELD}
        self._variables |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self._temporary))
        self._variables["PYTHONDONTWRITEBYTECODE"] = "1"
        self._variables["GIT_CEILING_DIRECTORIES"] = str(scratch)  # it may lie inside some other checkout
        self._lock = threading.Lock()
        self._running: set[subprocess.Popen[bytes]] = set()
        self._stopped = False

    def run(self, command: Sequence[str | Path], folder: Path, variables: Mapping[str, str] | None = None) -> str:
        """What the command printed, or StepFailed with the line of it that says most."""
        # A file and not a pipe, which a compiler's daemon would keep open.
        with tempfile.TemporaryFile(dir=self._temporary) as log:
            process = self._start(command, folder, {**self._variables, **(variables or {})}, log.fileno())
            try:
                process.wait(self._timeout)
            except subprocess.TimeoutExpired:
                _kill(process)
                process.wait()
                raise StepFailed(f"it took more than {self._timeout:g} seconds (--timeout)") from None
            finally:
                with self._lock:
                    self._running.discard(process)
            log.seek(0)
            output = log.read().decode(errors="replace")
        if process.returncode:
            raise ExitedWithError(_complaint(output) or f"it ended with status {process.returncode}")
        return output

    def in_parallel(
        self, work: Callable[[Key], Value], items: Sequence[Key], done: Callable[[Key], None]
    ) -> dict[Key, Value]:
        """The result for each item. `done` hears of each as it finishes."""
        with ThreadPoolExecutor(self._jobs) as pool:
            try:
                futures = {pool.submit(work, item): item for item in items}
                for future in as_completed(futures):
                    done(futures[future])
            except BaseException:
                pool.shutdown(wait=False, cancel_futures=True)
                self._stop()
                raise
        return {item: future.result() for future, item in futures.items()}

    def _start(
        self, command: Sequence[str | Path], folder: Path, variables: Mapping[str, str], log: int
    ) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._stopped:
                raise StepFailed("interrupted")
            try:
                process = subprocess.Popen(
                    command,
                    cwd=folder,
                    env=variables,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )
            except OSError as error:
                raise StepFailed(str(error)) from None
            self._running.add(process)
            return process

    def _stop(self) -> None:
        with self._lock:
            self._stopped = True
            for process in self._running:
                _kill(process)


class Shared(Generic[Key, Value]):
    """Values that several threads need: each is made once, by the first to ask, and so is each StepFailed."""

    def __init__(self, make: Callable[[Key], Value]) -> None:
        self._make = make
        self._locks: dict[Key, threading.Lock] = {}
        self._made: dict[Key, Value | StepFailed] = {}

    def __getitem__(self, key: Key) -> Value:
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._made:
                try:
                    self._made[key] = self._make(key)
                except StepFailed as failure:
                    self._made[key] = failure
        made = self._made[key]
        if isinstance(made, StepFailed):
            raise type(made)(str(made))
        return made


def _kill(process: subprocess.Popen[bytes]) -> None:
    """End a child together with the compilers that it started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)


def _complaint(output: str) -> str:
    """Quote output from the last line that opens with `error:` or an exception, or else just the last line."""
    lines = [line for line in output.splitlines() if line.strip()]
    starts = [index for index, line in enumerate(lines) if "error" in line.partition(" ")[0].lower()]
    return " ".join(" ".join(lines[starts[-1] if starts else -1 :]).split())[:400]
