"""Time `nslint check --venv DIR` and `nslint why` beside `pip list` on the same environment.

    python benchmarks/environment.py DIR [ROUNDS [MODULE...]]

DIR needs its own pip. `why` is asked about each MODULE: by default pip's own command line, whose imports it follows,
and a name that nothing provides, for which it tries every cause. It also reads the repository that you run this in.

The commands take turns, so that a busy machine slows all alike. The first round only fills the operating system's
file cache and writes bytecode, and is not counted.
"""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

DEFAULT_MODULES = ("pip._internal.commands.list", "no_such_module")
PIP_LIST = "pip list"


def seconds(command: list[str], statuses: tuple[int, ...]) -> float:
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, env=variables)
    if done.returncode not in statuses:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr or done.stdout}")
    return time.perf_counter() - start


def main(folder: str, rounds: str = "11", *modules: str) -> None:
    python = Path(folder, "Scripts/python.exe" if os.name == "nt" else "bin/python")
    nslint = [sys.executable, "-m", "nslint"]
    commands = {
        PIP_LIST: [str(python), "-m", "pip", "list", "--disable-pip-version-check"],
        "nslint check --venv": [*nslint, "check", "--venv", folder],
        **{f"nslint why {name}": [*nslint, "why", name, "--venv", folder] for name in modules or DEFAULT_MODULES},
    }
    times: dict[str, list[float]] = {label: [] for label in commands}
    for _ in range(int(rounds) + 1):
        for label, command in commands.items():
            times[label].append(seconds(command, (0,) if label == PIP_LIST else (0, 1)))
    medians = {label: statistics.median(measured[1:]) for label, measured in times.items()}
    print("| command | seconds | ratio to pip list |\n| --- | --- | --- |")
    for label, median in medians.items():
        print(f"| `{label}` | {median:.2f} | {median / medians[PIP_LIST]:.2f} |")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 1 else sys.exit(__doc__)
