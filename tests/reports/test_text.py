import os
import re
import subprocess
import sys

import pytest

from tests.reports.support import STRAY, healthy_repository, stray_at_every_level, stray_in_many, stray_repository
from tests.support.trees import clean_environment, nslint, project, write


def headlines(output):
    return [line for line in output.splitlines() if line.startswith(("error[", "warning["))]


def test_a_finding_names_file_victims_reproduction_and_fix(tmp_path):
    lines = nslint(write(tmp_path, stray_repository(9)), "check").stdout.splitlines()

    assert lines[0].startswith("error[stray-init]: ")
    assert lines[1] == f"  --> {STRAY}"
    assert "   = hidden: acme.v0, acme.v1 and 7 more (--verbose lists them)" in lines
    start = lines.index("   = reproduce: pip install --no-deps -e ./a -e ./v0")
    assert lines[start + 1] == '                python -I -c "import acme.v0"'
    assert lines[start + 2].startswith("   = fix: ")
    assert lines[-1].startswith("Found 1 error in 10 distributions.")


def test_verbose_lists_every_victim(tmp_path):
    output = nslint(write(tmp_path, stray_repository(9)), "check", "--verbose").stdout

    assert f"hidden: {', '.join(f'acme.v{number}' for number in range(8))} and acme.v8\n" in output


def test_a_clean_run_is_one_line(tmp_path):
    assert nslint(write(tmp_path, healthy_repository()), "check").stdout == "No problems found in 2 distributions.\n"


def test_errors_come_first_and_notes_last(tmp_path):
    others = {"0/setup.py": "import setuptools, made\nsetuptools.setup(name='z', packages=made.find())"} | project(
        "examples/one", {"one.py": ""}
    )
    output = nslint(write(tmp_path, stray_repository() | others), "check").stdout

    assert [line.partition(":")[0] for line in headlines(output)] == ["error[stray-init]", "warning[undetermined]"]
    assert output.rpartition("\n\n")[2].startswith("note: ")


def test_a_file_that_fix_leaves_is_not_folded_under_those_that_it_mends(tmp_path):
    needing = {"a3/hatch_build.py": "TITLE = open('src/acme/__init__.py').readline()\n"}
    output = nslint(write(tmp_path, stray_in_many(4) | needing), "check").stdout

    assert len(headlines(output)) == 2
    assert "also: the same problem in 2 more distributions" in output
    assert "They come down to 2 problems. nslint check --fix can fix 3." in output


@pytest.mark.parametrize(
    ("files", "also", "problems"),
    [
        (stray_in_many(30), "also: the same problem in 29 more distributions (", " They come down to 1 problem."),
        (stray_at_every_level(30), "also: 29 more errors of this rule (", ""),
    ],
)
def test_many_of_one_pattern_are_one_group(tmp_path, files, also, problems):
    output = nslint(write(tmp_path, files), "check").stdout

    assert len(headlines(output)) == 1
    assert also in output
    assert len(output.splitlines()) < 25
    assert re.search(rf"Found 30 errors in \d+ distributions.{problems} nslint", output)
    assert len(headlines(nslint(tmp_path, "check", "--verbose").stdout)) == 30


@pytest.mark.parametrize("files", [stray_in_many(2), stray_at_every_level(2)])
def test_a_few_findings_stand_alone(tmp_path, files):
    assert len(headlines(nslint(write(tmp_path, files), "check").stdout)) == 2


@pytest.mark.parametrize(
    ("flag", "variables", "colored"),
    [
        ("auto", {}, False),
        ("auto", {"FORCE_COLOR": "0", "TERM": "dumb"}, True),
        ("auto", {"FORCE_COLOR": ""}, False),
        ("auto", {"FORCE_COLOR": "1", "NO_COLOR": "0"}, False),
        ("always", {"NO_COLOR": "1"}, True),
        ("never", {"FORCE_COLOR": "1"}, False),
    ],
)
def test_color_in_a_pipe(tmp_path, flag, variables, colored):
    output = nslint(write(tmp_path, stray_repository()), "check", "--color", flag, **variables).stdout

    assert ("\x1b[" in output) == colored


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("terminal", "colored"), [("xterm", True), ("dumb", False)])
def test_color_in_a_terminal(tmp_path, terminal, colored):
    write(tmp_path, healthy_repository())
    ours, theirs = os.openpty()
    with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as output:
        command = [sys.executable, "-m", "nslint", "check"]
        subprocess.run(command, cwd=tmp_path, env=clean_environment(TERM=terminal), stdout=output, check=True)
        assert (b"\x1b[" in screen.read(1000)) == colored


def test_plain_text_loads_no_other_format(tmp_path):
    loaded = nslint(write(tmp_path, stray_repository()), "check", PYTHONVERBOSE="1").stderr

    assert "import 'nslint.reports.formats.text'" in loaded
    assert not [name for name in ("rich", "jinja2", "nslint.reports.formats.sarif") if f"import '{name}'" in loaded]
