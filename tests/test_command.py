"""How the command ends when it is misused, interrupted or has nowhere to write."""

import os
import signal
import subprocess
import sys
from functools import partial

import pytest

from tests.support.acme import BROKEN, HEALTHY, found, plugin
from tests.support.trees import clean_environment, nslint, write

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


def test_a_broken_root_file_that_only_depends_on_nslint_stops_nothing(tmp_path):
    root = write(tmp_path, HEALTHY | {"pyproject.toml": '[dependency-groups]\ndev = ["nslint"\n'})
    assert found(root) == [("undetermined", "warning", "pyproject.toml")]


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
