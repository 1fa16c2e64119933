"""Record what a release prints and writes, in a folder named after its version, for test_promises.py."""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path

from tests.released import observing, scenario


def _write_json(file, value):
    file.write_text(json.dumps(value, indent=1) + "\n", encoding="utf-8")


def _write_json_lines(file, values):
    file.write_text("".join(json.dumps(value) + "\n" for value in values), encoding="utf-8")


def record(python, scratch):
    def new_repository():
        return observing.lay_out(Path(tempfile.mkdtemp(dir=scratch)), scenario.REPOSITORY)

    runs = [observing.run_command(python, new_repository(), command) for command in scenario.COMMANDS]
    flags = {command: observing.flags(python, command) for command in observing.command_names(python)}
    root = new_repository()
    api = observing.api(python, root)
    # The baseline is written under the configuration, as by someone who adopts nslint.
    for command in ("init", "check --baseline baseline.json --update-baseline"):
        if observing.run_command(python, root, command)["status"] != 0:
            sys.exit(f"nslint {command} failed")
    adopted = {
        "settings": observing.run_command(python, root, "config --format json")["json"]["settings"],
        "report": observing.run_command(python, root, "check --format json")["json"],
    }

    folder = observing.HERE / adopted["report"]["version"]
    if folder.exists():
        sys.exit(f"{folder} exists. A release is recorded once: give this one its own version.")
    folder.mkdir()
    _write_json(folder / "repository.json", scenario.REPOSITORY)
    _write_json(folder / "flags.json", flags)
    _write_json(folder / "api.json", api["names"])
    _write_json_lines(folder / "api-results.json", [api["results"]])
    _write_json_lines(folder / "runs.jsonl", runs)
    _write_json_lines(folder / "adopted.json", [adopted])
    for name in ("nslint.toml", "baseline.json"):
        shutil.copyfile(root / name, folder / name)
    return folder


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.released.record", description=__doc__)
    parser.add_argument(
        "python",
        nargs="?",
        type=Path,
        default=Path(sys.executable),
        help="the interpreter of an environment that has the release, hatchling and editables (default: this one)",
    )
    python = parser.parse_args().python.absolute()
    with tempfile.TemporaryDirectory() as scratch:
        print(f"Recorded {record(python, scratch)}")


if __name__ == "__main__":
    main()
