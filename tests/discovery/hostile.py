"""Run the command under caps on memory and time, on a hostile project beside a known fault."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.trees import clean_environment, project, write

resource = pytest.importorskip("resource", reason="caps, FIFOs and modes need POSIX")

STRAY = "stray/src/acme/__init__.py"
FAULT = project("stray", {"acme/__init__.py": "", "acme/stray.py": ""}) | project("victim", {"acme/victim.py": ""})
MEMORY_BYTES = 1024**3
CPU_SECONDS = 20


def _cap():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))


def without_privilege():
    """What to put before a command so that file modes bind it, as they do not bind root."""
    if os.geteuid():
        return []
    start = ["setpriv", "--bounding-set", "-dac_override,-dac_read_search"]
    if not shutil.which(start[0]) or subprocess.run([*start, "true"], capture_output=True).returncode:
        pytest.skip("root can read every folder")
    return start


def capped(root, *arguments, before=(), statuses=(0, 1)):
    command = [*before, sys.executable, "-m", "nslint", *arguments]
    done = subprocess.run(command, cwd=root, env=clean_environment(), capture_output=True, preexec_fn=_cap, timeout=300)
    assert b"Traceback" not in done.stderr, done.stderr.decode(errors="replace")
    assert done.returncode in statuses, done.stderr.decode(errors="replace")
    return done


def repository(tmp_path, files=None):
    return write(tmp_path / "repository", FAULT | (files or {}))


def doubts(root, before=()):
    """Path -> message of the `undetermined` findings, having seen that the known fault is the only error."""
    findings = json.loads(capped(root, "check", "--format", "json", before=before).stdout)["findings"]
    assert [finding["path"] for finding in findings if finding["severity"] == "error"] == [STRAY], findings
    messages = {}
    for finding in findings:
        if finding["rule"] == "undetermined":
            messages[finding["path"]] = " ".join(
                [messages.get(finding["path"], ""), finding["message"], *finding["notes"]]
            )
    return messages


def assert_causes(found, expected):
    assert found.keys() == expected.keys(), found
    for path, cause in expected.items():
        assert cause in found[path], (path, found[path])
