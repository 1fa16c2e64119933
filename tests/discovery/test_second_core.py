"""A large repository is read by two processes, and that changes nothing in the report."""

import os
import sys

import pytest

from nslint.files.second_core import start_on_second_core
from tests.support.acme import STRAY, plugin
from tests.support.trees import nslint_json, write

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="only Linux with two cores forks"
)


def test_one_core_gives_the_same_report(tmp_path):
    files = plugin("b") | {STRAY: "", "broken/pyproject.toml": "[project"}
    for number in range(100):
        package = f"libs/p{number}/src/acme/p{number}"
        files |= plugin(f"p{number}") | {f"{package}/m{each}.py": "import os\n" for each in range(10)}
        files[f"{package}/m0.py"] = "import acme.b\n" * (number % 10 == 0)
    on_two = nslint_json(write(tmp_path, files), "check")
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        on_one = nslint_json(tmp_path, "check")
    finally:
        os.sched_setaffinity(0, cores)
    assert on_two == on_one
    rules = [finding["rule"] for finding in on_two["findings"]]
    assert rules == ["stray-init", "undetermined", *["undeclared-sibling"] * 10]


def test_the_tasks_of_a_copy_that_dies_are_done_all_the_same(monkeypatch):
    monkeypatch.setattr("threading.active_count", lambda: 1)  # the test runner's own threads take no part
    parent, (reading, writing) = os.getpid(), os.pipe()

    def work(task):
        if os.getpid() != parent:
            os.write(writing, b".")
            os._exit(1)
        return task.upper()

    results = start_on_second_core(work, ["a", "b", "c"])
    os.read(reading, 1)
    assert results() == {"a": "A", "b": "B", "c": "C"}
