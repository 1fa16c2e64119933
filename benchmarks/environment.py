"""Time `nslint check --venv DIR` beside `pip list` on the same environment.

    python benchmarks/environment.py DIR [ROUNDS]

DIR needs its own pip. The two commands take turns, so that a busy machine slows both alike. The first round only
fills the operating system's file cache and writes bytecode, and is not counted.
"""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path


def seconds(command: list[str], statuses: tuple[int, ...]) -> float:
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, env=variables)
    if done.returncode not in statuses:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return time.perf_counter() - start


def main(folder: str, rounds: str = "11") -> None:
    python = Path(folder, "Scripts/python.exe" if os.name == "nt" else "bin/python")
    audit = [sys.executable, "-m", "nslint", "check", "--venv", folder]
    listing = [str(python), "-m", "pip", "list", "--disable-pip-version-check"]
    pairs = [(seconds(audit, (0, 1)), seconds(listing, (0,))) for _ in range(int(rounds) + 1)][1:]
    ours, pips = map(statistics.median, zip(*pairs, strict=True))
    print(
        f"nslint check --venv  {ours:.2f} s\npip list             {pips:.2f} s\nratio                {ours / pips:.2f}"
    )


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else sys.exit(__doc__)
