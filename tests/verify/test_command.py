import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support.cases import CASES
from tests.support.real import SCALE
from tests.support.trees import clean_environment, commit_all, nslint, project, pyproject, write
from tests.verify.support import CODE, STRAY, verdicts, verify, with_setup


def snapshot(root):
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in root.rglob("*")}


def test_confirms_a_finding_and_leaves_nothing_behind(tmp_path):
    root = commit_all(write(tmp_path / "repository", STRAY | with_setup("d")))
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    before = snapshot(root)

    done = nslint(root, "verify", "--wheels", "--no-build-isolation", TMPDIR=str(temporary))

    assert done.returncode == 0
    assert "runs this repository's build code" in done.stderr.splitlines()[0]
    assert done.stderr.count("build: a (editable)") == 1
    assert "confirmed: error[stray-init]" in done.stdout
    assert "acme.b: ModuleNotFoundError: No module named 'acme.b'" in done.stdout
    assert done.stdout.endswith("1 finding: 1 confirmed.\n4 wheels: 4 exact.\n")
    assert snapshot(root) == before
    assert not list(temporary.iterdir())


def test_a_healthy_repository_runs_nothing(tmp_path):
    write(tmp_path, with_setup("a", f"open({str(tmp_path / 'ran')!r}, 'w')"))
    assert verify(tmp_path) == (0, {"findings": [], "wheels": []})
    assert not (tmp_path / "ran").exists()


def test_refutes_a_finding_that_rests_on_a_wrong_statement(tmp_path):
    # The statement has the editable install of a expose old/, which it does not.
    files = project("a", {"acme/a.py": CODE}) | {"a/old/acme/__init__.py": "", "a/old/acme/old.py": CODE}
    stated = {"nslint.toml": '[distributions.a]\npackages = ["acme"]\nroot = "old"\n'}
    write(tmp_path, files | project("b", {"acme/b/__init__.py": CODE}) | stated)

    status, report = verify(tmp_path)

    [trial] = report["findings"][0]["trials"]
    assert (status, trial["verdict"], trial["observed"]) == (1, "refuted", "acme.b imports from its own file")
    assert trial["install"] == [["editable", "a"], ["editable", "b"]]


def test_refutes_a_victim_that_no_wheel_ships(tmp_path):
    files = project("a", {"acme/__init__.py": "", "acme/a.py": CODE}) | project("b", {"b.py": CODE})
    files |= {"b/other/acme/b.py": CODE, "nslint.toml": '[distributions.b]\npackages = ["acme.b"]\nroot = "other"\n'}

    status, report = verify(write(tmp_path, files), "--wheels")

    assert (status, verdicts(report["findings"])) == (1, ["refuted"])
    wheel = report["wheels"][1]
    assert (wheel["verdict"], wheel["missing"], wheel["unexpected"]) == ("differs", ["acme/b.py"], ["b.py"])


def test_what_does_not_build_is_not_tried(tmp_path):
    missing_readme = project("c", {"acme/c.py": CODE}, tail='readme = "gone.md"')

    status, report = verify(write(tmp_path, STRAY | missing_readme), "--wheels")

    refusal, finding = sorted(report["findings"], key=lambda result: result["rule"])
    assert (refusal["rule"], refusal["verdict"]) == ("does-not-build", "confirmed")
    assert (status, finding["verdict"], verdicts(finding["trials"])) == (0, "confirmed", ["confirmed", "not-tried"])
    assert "gone.md" in finding["trials"][1]["observed"]
    assert verdicts(report["wheels"]) == ["exact", "exact", "not-built"]


def test_status_is_2_where_nothing_builds(tmp_path):
    status, report = verify(write(tmp_path, with_setup("a", "import time; time.sleep(600)")), "--wheels", "--timeout=1")
    assert (status, verdicts(report["wheels"])) == (2, ["not-built"])
    assert "--timeout" in report["wheels"][0]["reason"]


def test_an_admitted_doubt_is_no_refutation(tmp_path):
    setup = "import json, setuptools\nsetuptools.setup(name='a', py_modules=json.loads(input.__name__ and '[\"m\"]'))"
    status, report = verify(write(tmp_path, {"a/setup.py": setup, "a/m.py": CODE}), "--wheels")
    assert (status, verdicts(report["findings"]), verdicts(report["wheels"])) == (0, ["not-tried"], ["undetermined"])


def test_findings_without_a_witness(tmp_path):
    script = project("a", {"a/__init__.py": CODE, "tests/test_a.py": CODE}, tail='[project.scripts]\na = "a.cli:main"')
    status, report = verify(write(tmp_path, script))
    found = {finding["rule"]: finding["verdict"] for finding in report["findings"]}
    assert (status, found) == (0, {"broken-entry-point": "confirmed", "stray-top-level": "confirmed"})


def test_a_declared_environment_brings_its_python_path(tmp_path):
    environment = '[environments.dev]\ninstall = [{ mode = "path", path = "b" }]\npython-path = ["tools"]\n'
    files = project("b", {"acme/b.py": CODE}) | {"tools/acme/__init__.py": "", "nslint.toml": environment}
    status, report = verify(write(tmp_path, files))
    assert (status, verdicts(report["findings"])) == (0, ["confirmed"])


def test_the_editables_finder_is_started(tmp_path):
    exact = pyproject("b", tail='[tool.hatch.build]\npackages = ["acme"]\ndev-mode-exact = true')
    files = {"b/pyproject.toml": exact, "b/acme/__init__.py": "", "b/acme/b.py": CODE}
    status, report = verify(write(tmp_path, project("a", {"acme/a.py": CODE}) | files))
    trials = [trial for finding in report["findings"] for trial in finding["trials"]]
    assert "acme.b" in [trial["module"] for trial in trials]
    assert (status, set(verdicts(trials))) == (0, {"confirmed"})


def test_pip_keeps_the_order_of_wheels(tmp_path):
    for name in "ab":
        write(tmp_path, project(name, {"acme/both.py": f"def {name}(): ...\n"}, name=f"acme-{name}"))
    without_uv = os.pathsep.join(folder for folder in os.get_exec_path() if not shutil.which("uv", path=folder))
    status, report = verify(tmp_path, PATH=without_uv)
    trials = [trial for finding in report["findings"] for trial in finding["trials"]]
    assert (status, verdicts(trials)) == (0, ["confirmed", "confirmed"])


@pytest.mark.parametrize("case", CASES[:: max(len(CASES) // (3 * SCALE), 1)], ids=lambda case: case["id"])
def test_agrees_with_the_recorded_installs(tmp_path, case):
    status, report = verify(write(tmp_path, case["files"]), "--wheels")
    assert status == 0
    assert set(verdicts(report["wheels"])) == {"exact"}
    assert all(trial["verdict"] == "confirmed" for finding in report["findings"] for trial in finding["trials"])


@pytest.mark.parametrize("arguments", [["--jobs", "0"], ["missing"], ["x.whl"], ["--target-python", "3.9"]])
def test_bad_usage(tmp_path, arguments):
    done = nslint(write(tmp_path, STRAY), "verify", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert "error" in done.stderr


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_ends_the_builds_and_deletes_the_copies(tmp_path, stop):
    mark, temporary = tmp_path / "pid", tmp_path / "temporary"
    temporary.mkdir()
    hang = f"import os, time\nos.symlink(str(os.getpid()), {str(mark)!r})\ntime.sleep(600)"
    root = write(tmp_path / "repository", with_setup("a", hang))
    with subprocess.Popen(
        [sys.executable, "-m", "nslint", "verify", root, "--wheels", "--no-build-isolation"],
        env=clean_environment(TMPDIR=str(temporary)),
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
    ) as process:
        while not mark.is_symlink():
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(stop)
        assert b"Traceback" not in process.communicate()[1]

    assert process.returncode == 130
    assert not list(temporary.iterdir())
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path.readlink(mark).name), 0)
