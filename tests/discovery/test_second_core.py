"""A large repository is read by two processes, and that changes nothing in the report."""

import os
import subprocess
import sys
from textwrap import dedent

import pytest

from tests.support.acme import STRAY, plugin
from tests.support.trees import nslint_json, write

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="only Linux with two cores forks"
)


def large_repository():
    files = plugin("b") | {STRAY: "", "broken/pyproject.toml": "[project"}
    for number in range(100):
        package = f"libs/p{number}/src/acme/p{number}"
        files |= plugin(f"p{number}") | {f"{package}/m{index}.py": "import os\n" for index in range(10)}
        files[f"{package}/m0.py"] = "import acme.b\n" * (number % 10 == 0)
    return files


def test_one_core_gives_the_same_report(tmp_path):
    on_two = nslint_json(write(tmp_path, large_repository()), "check")
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        on_one = nslint_json(tmp_path, "check")
    finally:
        os.sched_setaffinity(0, cores)
    assert on_two == on_one
    rules = [finding["rule"] for finding in on_two["findings"]]
    assert sorted(rules) == ["does-not-build", "stray-init", "undeclared-sibling"]
    assert len(on_two["findings"][-1]["instances"]) == 10


def test_a_program_that_calls_the_api_is_not_forked(tmp_path):
    write(tmp_path, large_repository())
    program = "import os, nslint; os.register_at_fork(before=lambda: print('fork')); print(nslint.check('.').checked)"
    assert python(program, tmp_path) == "102\n"


def test_the_command_forks_on_a_terminal_too(tmp_path):
    write(tmp_path, large_repository())
    program = """
        import os, sys
        from nslint.__main__ import run
        os.dup2(os.openpty()[1], 2)
        os.environ["TERM"] = "xterm"
        os.register_at_fork(after_in_child=lambda: os.write(1, b"forked\\n"))
        sys.argv[1:] = ["check"]
        run()
    """
    assert python(program, tmp_path).startswith("forked\nforked\n")


def test_the_tasks_of_a_copy_that_dies_are_done_all_the_same(tmp_path):
    program = """
        import os
        from nslint.files.second_core import second_core_allowed, start_on_second_core
        parent, (reading, writing) = os.getpid(), os.pipe()

        def work(task):
            if os.getpid() != parent:
                os.read(reading, 1)
                os._exit(1)
            return task.upper()

        with second_core_allowed():
            results = start_on_second_core(work, ["a", "b", "c"])
            os.write(writing, b".")
            print(results())
    """
    assert python(program, tmp_path) == "{'a': 'A', 'b': 'B', 'c': 'C'}\n"


def test_the_copy_ends_when_nslint_is_killed(tmp_path):
    program = """
        import os
        from nslint.files.second_core import second_core_allowed, start_on_second_core
        with second_core_allowed():
            print(start_on_second_core(str.upper, ["a"]) is not None, flush=True)
            os.kill(os.getpid(), 9)
    """
    assert python(program, tmp_path) == "True\n"  # the output ends only when the copy does


def python(program, folder):
    ran = subprocess.run(
        [sys.executable, "-c", dedent(program)], cwd=folder, capture_output=True, text=True, timeout=120
    )
    assert ran.stderr == ""
    return ran.stdout
