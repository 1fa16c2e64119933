import copy
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.cases import CASES

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="recording forks")

CASE = min(CASES, key=lambda case: len(case["plans"]))


def record(file, *arguments):
    command = [sys.executable, "-m", "tests.conformance.record", file, *arguments]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)


def saved(folder, *cases):
    file = folder / "cases.jsonl"
    file.write_text("".join(json.dumps(case) + "\n" for case in cases))
    return file


def test_check_shows_what_changed_and_writes_nothing(tmp_path):
    stale = copy.deepcopy(CASE)
    folder, wheel = next(iter(stale["wheels"].items()))
    wheel["files"].append("gone.py")
    name, origin = next(iter(stale["plans"][0]["imports"].items()))
    stale["plans"][0]["imports"][name] = "elsewhere.py"
    file = saved(tmp_path, stale)

    done = record(file, "--check")

    versions, in_wheel, imported, total = done.stdout.splitlines()
    assert "hatchling" in versions
    assert in_wheel == f"{CASE['id']}: gone.py in the wheel of {folder}: present -> absent"
    assert f"import {name} with" in imported and imported.endswith(f"elsewhere.py -> {origin or 'fails'}")
    assert (total, done.returncode) == ("1 of 1 cases changed.", 1)
    assert json.loads(file.read_text()) == stale


def test_a_new_case_is_recorded_and_the_others_are_left(tmp_path):
    new = {key: value for key, value in CASE.items() if key not in ("wheels", "plans")}
    other = {"id": "other"}
    file = saved(tmp_path, other, new)

    done = record(file, "--id", CASE["id"])

    assert done.returncode == 0, done.stderr
    assert [json.loads(line) for line in file.read_text().splitlines()] == [other, CASE]


def test_a_case_that_no_longer_builds_keeps_its_recording(tmp_path):
    broken = {**CASE, "distributions": ["a"], "files": {"a/setup.py": "raise SystemExit('no longer')"}}
    file = saved(tmp_path, broken)

    done = record(file)

    assert "cannot be recorded: no longer" in done.stdout
    assert done.returncode == 1
    assert json.loads(file.read_text()) == broken
