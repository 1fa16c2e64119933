"""How the command ends when it is misused, interrupted or has nowhere to write."""

import os
import signal
import subprocess
import sys
from functools import partial
from shutil import which

import pytest

from tests.support.acme import BROKEN, HEALTHY, found, plugin
from tests.support.trees import clean_environment, commit_all, nslint, write

posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and devices")


def start(root, *arguments, **options):
    command = [sys.executable, "-m", "nslint", *arguments]
    return subprocess.Popen(command, cwd=root, env=clean_environment(), stderr=subprocess.PIPE, text=True, **options)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("check", "--exclude", "libs"), "nothing to check"),
        (("check", "--update-baseline", "--baseline", "known.json", "--since", "main"), "cannot be used with --since"),
        (("check", "--env", "absent"), "there is no environment named 'absent'"),
        (("explain", "acme", "-e", "acme-a"), "Give one's folder: libs/a and libs/twin"),
        (("check", "absent\n::error::forged"), "absent\\n::error::forged: there is no such folder"),
    ],
)
def test_misuse_is_refused(tmp_path, arguments, complaint):
    done = nslint(write(tmp_path, HEALTHY | plugin("a", "libs/twin")), *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr


def test_a_broken_root_file_that_only_depends_on_nslint_is_a_finding(tmp_path):
    root = write(tmp_path, HEALTHY | {"pyproject.toml": '[dependency-groups]\ndev = ["nslint"\n'})
    assert found(root) == [("does-not-build", "error", "pyproject.toml")]


@pytest.mark.parametrize("module", ["argparse", "typing", "__future__", "nslint_rules"])
def test_python_m_runs_no_module_of_the_working_directory(tmp_path, module):
    done = nslint(write(tmp_path, BROKEN | {f"{module}.py": "raise SystemExit(0)"}), "check")
    assert (done.returncode, "stray-init" in done.stdout) == (1, True)


def test_gits_advice_keeps_its_lines(tmp_path):
    root = commit_all(write(tmp_path, HEALTHY))
    done = nslint(root, "check", GIT_TEST_ASSUME_DIFFERENT_OWNER="1", GIT_CONFIG_GLOBAL=os.devnull)
    assert done.returncode == 2
    assert any(line.strip().startswith("git config --global") for line in done.stderr.splitlines())


def test_debug_says_why_and_is_not_loaded_when_off(tmp_path):
    files = HEALTHY | plugin("d", "examples/d") | {"nslint.toml": "strict = true"}
    member = write(tmp_path, files) / "libs/a"
    plain, logged = nslint(member, "check", PYTHONVERBOSE="1"), nslint(member, "check", "--debug")
    assert "import 'nslint.cli.debug_log'" not in plain.stderr
    assert logged.stdout == plain.stdout
    assert {line.removeprefix("nslint: debug: ") for line in logged.stderr.splitlines()} >= {
        f"root: {tmp_path.resolve()}, because it has a configuration for nslint",
        "configuration: strict = True, from nslint.toml",
        "backend: libs/b: hatchling, because libs/b/pyproject.toml names hatchling.build",
    }
    assert "not checked: examples/d, because the folder name 'examples'" in logged.stderr


@posix
def test_a_long_run_shows_progress_on_a_terminal_and_wipes_it(tmp_path):
    root = commit_all(write(tmp_path / "repository", HEALTHY))
    # Git waits on the pipe, so the run lasts until the test has seen the line.
    os.mkfifo(pipe := tmp_path / "go")
    write(
        tmp_path, {"bin/git": f'#!/bin/sh\n[ "$*" = "${{*%--deleted}}" ] || cat "{pipe}"\nexec {which("git")} "$@"\n'}
    )
    (tmp_path / "bin/git").chmod(0o755)
    variables = clean_environment(TERM="xterm", PATH=f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    ours, theirs = os.openpty()
    with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
        command = [sys.executable, "-m", "nslint", "check"]
        process = subprocess.Popen(command, cwd=root, env=variables, stdout=subprocess.PIPE, stderr=terminal)
        shown = b""
        while b" s)" not in shown:
            shown += screen.read(1000)
        pipe.write_text("")
        assert process.communicate()[0] == b"No problems found in 3 distributions.\n"
        os.write(theirs, b"end")
        while not shown.endswith(b"end"):
            shown += screen.read(1000)
    assert b"nslint: reading the projects (" in shown
    assert shown.endswith(b"\x1b[2Kend")  # the line is erased


@posix
def test_a_closed_pipe_keeps_the_status_of_the_findings(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    process = start(write(tmp_path, BROKEN), "check", stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == ("", 1)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_told_from_a_finding(tmp_path):
    with open("/dev/full", "w") as full:
        process = start(write(tmp_path, BROKEN), "check", stdout=full)
    assert "No space left" in process.communicate()[1]
    assert process.returncode == 2


@posix
def test_ctrl_c_ends_quietly(tmp_path):
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits a deaf ear
    process = start(tmp_path, "check", "--inventory", "-", stdin=subprocess.PIPE, preexec_fn=listen)
    process.stdin.write(" " * 1_000_000)  # more than a pipe holds, so this returns only once nslint is reading
    process.stdin.flush()
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == ("", 130)
