"""Time whole processes, from start to exit. Needs Linux or macOS, which report a child's CPU time and memory."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

_MAXRSS_PER_MEGABYTE = 1e6 if sys.platform == "darwin" else 1e6 / 1024


class Command(NamedTuple):
    words: tuple[str, ...]
    folder: Path


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # peak resident memory


def script(name: str) -> str:
    """A command of the environment that runs the benchmark."""
    return os.path.join(sysconfig.get_path("scripts"), name)


def nslint_check(folder: Path) -> Command:
    return Command((script("nslint"), "check"), folder)


def _cost(command: Command) -> Cost:
    # An installed program has its bytecode, so the first round must be allowed to write it.
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            command.words, cwd=command.folder, env=variables, stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        complaint = errors.read().decode(errors="replace")
    # Status 1 means findings, but it is also what Python exits with on an exception.
    if process.returncode not in (0, 1) or "Traceback" in complaint:
        sys.exit(f"{' '.join(command.words)} failed in {command.folder}:\n{complaint}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / _MAXRSS_PER_MEGABYTE)


def median_costs(rounds: int, *commands: Command) -> list[Cost]:
    """The commands take turns, so that a busy machine slows all alike.

    One more round comes first and is not counted: it fills the operating system's file cache.
    """
    counted = [[_cost(command) for command in commands] for _ in range(rounds + 1)][1:]
    return [Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in zip(*counted, strict=True)]
