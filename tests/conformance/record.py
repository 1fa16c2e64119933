"""Record the conformance cases again with the installed backends, and show what changed."""

import argparse
import json
import os
import platform
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

from tests.conformance.recording import record

_TOOLS = ("setuptools", "hatchling", "editables", "poetry-core", "flit-core", "pdm-backend", "uv-build", "uv")


def changes(old, new):
    if "plans" not in old:
        yield f"new, with {len(new['plans'])} plans"
        return
    before, after = _facts(old), _facts(new)
    for fact in {**before, **after}:
        was, now = before.get(fact, "absent"), after.get(fact, "absent")
        if was != now:
            yield f"{fact}: {was} -> {now}"


def _facts(case):
    facts = {}
    for folder, wheel in case["wheels"].items():
        facts[f"name of the wheel of {folder}"] = wheel["name"]
        facts |= {f"{file} in the wheel of {folder}": "present" for file in wheel["files"]}
    for plan in case["plans"]:
        installed = ", ".join(f"{folder} ({mode})" for mode, folder in plan["install"])
        facts |= {f"import {name} with {installed}": origin or "fails" for name, origin in plan["imports"].items()}
    return facts


def _attempt(case):
    """The case to keep, and what to say of it. One that no longer builds keeps its old recording."""
    try:
        recorded = record(case)
    except subprocess.CalledProcessError as error:
        last_lines = (error.output or b"").decode(errors="replace").strip().splitlines()[-1:]
        return case, [f"cannot be recorded: {''.join(last_lines) or error}"]
    return recorded, list(changes(case, recorded))


def _parser():
    parser = argparse.ArgumentParser(prog="python -m tests.conformance.record", description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(Path(__file__).parent.glob("*.jsonl")))
    parser.add_argument("--id", action="append", default=[], help="only this case; may be repeated")
    parser.add_argument("--check", action="store_true", help="write nothing, and exit with status 1 on a change")
    return parser


def _read(file, parser):
    try:
        return [json.loads(line) for line in file.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    except (OSError, ValueError) as error:
        parser.error(f"{file}: {error}")


def main():
    parser = _parser()
    arguments = parser.parse_args()
    cases = {file: _read(file, parser) for file in arguments.files}
    places = [(file, index, case) for file in cases for index, case in enumerate(cases[file])]
    if unknown := set(arguments.id) - {case["id"] for *_, case in places}:
        parser.error(f"there is no case {min(unknown)}")
    chosen = [(file, index, case) for file, index, case in places if case["id"] in arguments.id or not arguments.id]

    # poetry-core writes its `.pth` lines in the order of a set.
    os.environ["PYTHONHASHSEED"] = "0"
    warnings.simplefilter("ignore")  # those of the backends are passed on to this process, and would bury the changes
    print(f"Python {platform.python_version()},", ", ".join(f"{tool} {version(tool)}" for tool in _TOOLS), flush=True)
    changed, failed = 0, False
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        attempts = pool.map(_attempt, [case for *_, case in chosen])
        for (file, index, case), (kept, remarks) in zip(chosen, attempts, strict=True):
            cases[file][index] = kept
            changed += bool(remarks)
            failed |= kept is case
            for remark in remarks:
                print(f"{case['id']}: {remark}", flush=True)
    print(f"{changed} of {len(chosen)} cases changed.")
    if not arguments.check:
        for file, kept in cases.items():
            file.write_text("".join(json.dumps(case) + "\n" for case in kept), encoding="utf-8", newline="\n")
    return int(failed or (arguments.check and changed > 0))


if __name__ == "__main__":
    sys.exit(main())
