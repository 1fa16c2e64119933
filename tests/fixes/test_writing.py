"""`--diff`, and what `--fix` does when the disk is not as expected."""

import os
import signal
import subprocess
import sys

import pytest

from nslint.files.tree import memory_tree
from nslint.fixes.disk import Change, Checkout
from nslint.model.errors import FileError
from tests.fixes.support import fixed, snapshot
from tests.support.acme import BROKEN, HEALTHY, STRAY, found, plugin
from tests.support.trees import EXTEND_PATH, clean_environment, commit_all, git, nslint, project, write

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs modes, links and resource limits")

# One file to delete, and two to edit.
SEVERAL = (
    BROKEN
    | project("host", {"corp/__init__.py": "x = 1\n", "corp/ext/__init__.py": "y = 1"})
    | project("guest", {"corp/ext/guest.py": "z = 1\n"}, requires=["host"])
)


@pytest.mark.parametrize("folder", ["odd", "o d é" + '"\n' * (os.name != "nt")])
def test_the_diff_changes_nothing_and_git_applies_it_as_the_fix_would(tmp_path, folder):
    files = SEVERAL | plugin("odd", folder) | {f"{folder}/src/acme/__init__.py": "# Licence\n"}
    previewed, direct = (commit_all(write(tmp_path / name, files)) for name in ("previewed", "direct"))
    assert nslint(previewed, "check", "--diff", "--output", tmp_path / "patch").returncode == 1
    assert snapshot(previewed) == snapshot(direct)
    git(previewed, "apply", tmp_path / "patch")
    assert len(fixed(direct)) == 4
    assert snapshot(previewed) == snapshot(direct)


def test_the_report_and_the_status_are_of_what_is_left(tmp_path):
    done = nslint(write(tmp_path, BROKEN), "check", "--fix")
    assert (done.returncode, done.stdout) == (0, "No problems found in 3 distributions.\n")
    assert done.stderr == f"Changed 1 file:\n  - delete {STRAY}, which is empty\n"
    done = nslint(tmp_path, "check", "--diff")
    assert (done.returncode, done.stdout) == (0, "")


def test_a_fix_is_refused_where_it_cannot_be_simulated(tmp_path):
    write(tmp_path, BROKEN | {"requirements.txt": "-e libs/a\n-e libs/b\n"})
    done = nslint(tmp_path, "check", "--fix", "--env", "requirements.txt")
    assert (done.returncode, (tmp_path / STRAY).exists()) == (2, True)
    assert "cannot be used with --env" in done.stderr


def test_work_that_is_not_staged_survives(tmp_path):
    write(commit_all(write(tmp_path, BROKEN)), {STRAY: "precious = 1\n"})
    assert fixed(tmp_path, "--staged") == {}
    assert "not staged" in nslint(tmp_path, "check", "--staged", "--fix").stdout


def test_an_ignored_file_is_not_overwritten(tmp_path):
    missing = "libs/a/src/acme/a/deep/__init__.py"
    commit_all(write(tmp_path, HEALTHY | {"libs/a/src/acme/a/deep/module.py": ""}))
    write(tmp_path, {missing: "precious = 1\n", ".git/info/exclude": missing})
    assert fixed(tmp_path, "--extend-select", "missing-init") == {}


@posix_only
def test_a_file_keeps_its_mode(tmp_path):
    (write(tmp_path, SEVERAL) / "host/src/corp/__init__.py").chmod(0o750)
    assert "host/src/corp/__init__.py" in fixed(tmp_path)
    assert (tmp_path / "host/src/corp/__init__.py").stat().st_mode & 0o777 == 0o750


@posix_only
@pytest.mark.parametrize("link", [STRAY, "libs/b/src/acme"])
def test_nothing_outside_the_repository_is_touched(tmp_path, link):
    stubs = {f"libs/{name}/src/acme/__init__.py": EXTEND_PATH for name in "ac"}
    root = write(tmp_path / "root", BROKEN | stubs)
    (root / link).rename(tmp_path / "outside")
    (root / link).symlink_to(tmp_path / "outside")
    before = snapshot(tmp_path)
    nslint(root, "check", "--fix")
    assert snapshot(tmp_path) == before


@posix_only
def test_a_linked_file_is_edited_once_and_stays_a_link(tmp_path):
    write(tmp_path, HEALTHY | {"stub.py": "# Shared\n", "nslint.toml": "namespaces.acme.style = 'pkgutil'"})
    for name in "abc":
        (tmp_path / f"libs/{name}/src/acme/__init__.py").symlink_to("../../../../stub.py")
    assert fixed(tmp_path) == {"stub.py": b"# Shared\n" + EXTEND_PATH.encode()}
    assert found(tmp_path) == []


@posix_only
@pytest.mark.parametrize(
    "links",
    [
        {"libs/a/src/acme/a/rates/__init__.py": STRAY},
        {"libs/a/src/acme/a/vendored": "libs/b/src/acme"},
        {"libs/a/src/acme/a/blank.py": STRAY},
        {STRAY: "empty.py", "libs/a/src/acme/a/rates/__init__.py": STRAY},
    ],
    ids=["as a package's file", "through a folder", "as a module", "by way of the stray link"],
)
def test_a_file_that_another_wheel_has_through_a_link_stays_in_it(tmp_path, links):
    write(tmp_path, BROKEN | {"empty.py": "", "libs/a/src/acme/a/rates/eu.py": ""})
    for link, target in links.items():
        (tmp_path / link).unlink(missing_ok=True)
        (tmp_path / link).symlink_to(os.path.relpath(tmp_path / target, (tmp_path / link).parent))
    assert None not in fixed(tmp_path).values()
    if "libs/a/src/acme/a/blank.py" in links:
        assert (tmp_path / STRAY).read_text() == ""


@posix_only
def test_links_that_are_strays_themselves_go_with_their_file_and_are_listed(tmp_path):
    link = "libs/a/src/acme/__init__.py"
    (write(tmp_path, BROKEN) / link).symlink_to("../../../b/src/acme/__init__.py")
    listed = nslint(tmp_path, "check", "--fix").stderr.splitlines()
    assert listed == ["Changed 2 files:", *(f"  - delete {path}, which is empty" for path in (link, STRAY))]


def test_every_change_is_listed(tmp_path):
    strays = {f"libs/p{number}/src/acme/__init__.py": "" for number in range(12)}
    for number in range(12):
        write(tmp_path, plugin(f"p{number}"))
    listed = nslint(write(tmp_path, strays), "check", "--fix").stderr
    assert [path for path in strays if path not in listed] == []


@pytest.mark.parametrize("state", ["committed", "changed", "no commit", "no git"])
def test_deleted_text_that_no_commit_has_is_shown(tmp_path, state):
    notes = "# Why rounding differs:\r\n#\tsee the audit. \x1b[2J\r\n"
    write(tmp_path, HEALTHY | {STRAY: notes if state == "committed" else "# Licence\n"})
    if state != "no git":
        git(tmp_path, "init", "-q")
    if state in ("committed", "changed"):
        commit_all(tmp_path)
    said = nslint(write(tmp_path, {STRAY: notes}), "check", "--fix").stderr
    assert not (tmp_path / STRAY).exists()
    assert ("  | # Why rounding differs:\n  | #   see the audit. \\x1b[2J\n" in said) == (state != "committed")


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root can give files away")
@pytest.mark.parametrize("mishap", ["pass", "on('os.remove', 1, lambda: signal.raise_signal(signal.SIGINT))"])
def test_root_leaves_every_file_to_its_owner(tmp_path, mishap):
    write(tmp_path, SEVERAL | {"libs/a/src/acme/a/deep/x.py": "", "nslint.toml": "extend-select = ['missing-init']"})
    for path in tmp_path.rglob("*"):
        os.chown(path, 1234, 5678)
    fix_with(tmp_path, mishap)
    assert (tmp_path / "libs/a/src/acme/a/deep/__init__.py").exists() == (mishap == "pass")
    assert {(path.stat().st_uid, path.stat().st_gid) for path in tmp_path.rglob("*")} == {(1234, 5678)}


def fix_with(root, mishap):
    """Run `--fix` after the statement `mishap`, in which `on(event, nth, action)` waits for an audit event."""
    script = f"""
import itertools, os, resource, signal, subprocess, sys
from nslint.cli import main
def on(wanted, nth, action, count=itertools.count(1)):
    sys.addaudithook(lambda event, _: event == wanted and next(count) == nth and action())
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
{mishap}
sys.exit(main(["check", "--fix", "--no-git"]))
"""
    done = subprocess.run([sys.executable, "-Bc", script], cwd=root, env=clean_environment(), capture_output=True)
    assert b"Traceback" not in done.stderr
    return done


@pytest.fixture(scope="module")
def wholly_fixed(tmp_path_factory):
    root = write(tmp_path_factory.mktemp("fixed"), SEVERAL)
    assert len(fixed(root)) == 3
    return snapshot(root)


@posix_only
@pytest.mark.parametrize(
    ("mishap", "status"),
    [
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))", 2),
        ("on('os.rename', 2, lambda: signal.raise_signal(signal.SIGINT))", 130),
        ("on('os.remove', 1, lambda: signal.raise_signal(signal.SIGINT))", 130),
        ("on('os.rename', 2, lambda: os.mkdir('.'))", 2),
    ],
    ids=["no room", "ctrl-c between edits", "ctrl-c at the deletion", "a failing rename"],
)
def test_a_fix_that_is_cut_short_changes_nothing(tmp_path, mishap, status):
    before = snapshot(write(tmp_path, SEVERAL))
    assert (fix_with(tmp_path, mishap).returncode, snapshot(tmp_path)) == (status, before)


@posix_only
@pytest.mark.parametrize(("name", "event"), [("SIGTERM", "os.rename"), ("SIGHUP", "shutil.copyfile")])
def test_a_terminated_run_first_finishes_its_fix(tmp_path, wholly_fixed, name, event):
    done = fix_with(write(tmp_path, SEVERAL), f"on('{event}', 2, lambda: signal.raise_signal(signal.{name}))")
    assert (done.returncode, snapshot(tmp_path)) == (-getattr(signal, name), wholly_fixed)


@posix_only
def test_the_next_run_clears_up_after_one_that_was_killed(tmp_path, wholly_fixed):
    fix_with(write(tmp_path, SEVERAL), "on('os.rename', 1, lambda: signal.raise_signal(signal.SIGKILL))")
    assert any(path.endswith(".tmp") for path in snapshot(tmp_path))
    assert "which an interrupted --fix left" in nslint(tmp_path, "check", "--fix").stderr
    assert snapshot(tmp_path) == wholly_fixed


@posix_only
def test_a_second_run_waits_for_the_first_and_finds_nothing_to_do(tmp_path, wholly_fixed):
    mishap = """
import atexit
def start_another():
    other = subprocess.Popen([sys.executable, "-m", "nslint", "check", "--fix"], stderr=subprocess.PIPE)
    print(other.stderr.readline().decode(), end="", file=sys.stderr)
    atexit.register(lambda: print("status", other.wait(), other.stderr.read(), file=sys.stderr))
on('os.rename', 2, start_another)
"""
    done = fix_with(write(tmp_path, SEVERAL), mishap)
    assert done.stderr.startswith(b"Waiting for another")
    assert done.stderr.endswith(b"status 0 b''\n")
    assert (done.returncode, snapshot(tmp_path)) == (0, wholly_fixed)


@posix_only
def test_what_an_editor_saves_meanwhile_survives(tmp_path):
    before = snapshot(write(tmp_path, SEVERAL))
    done = fix_with(tmp_path, f"on('os.rename', 1, lambda: open({STRAY!r}, 'wb', 0).write(b'new = 1'))")
    assert (done.returncode, snapshot(tmp_path)) == (2, before | {STRAY: b"new = 1"})


@pytest.mark.parametrize("path", ["../outside.py", "a/../../outside.py", ".git/config", "ABSOLUTE"])
def test_the_writer_refuses_a_path_outside_the_root(tmp_path, path):
    root = write(tmp_path / "root", {"a/x.py": "", ".git/HEAD": ""})
    path = path.replace("ABSOLUTE", (tmp_path / "outside.py").as_posix())
    before = snapshot(tmp_path)
    with pytest.raises(FileError, match="outside"):
        Checkout(root, memory_tree({})).apply([Change(path, None, b"", "100644")])
    assert (snapshot(tmp_path), os.listdir(root / ".git")) == (before, ["HEAD"])


@pytest.mark.parametrize("place", [".", "python"])
def test_the_diff_of_a_subfolder_applies_there_and_at_the_top(tmp_path, place):
    root = write(tmp_path / "top/python", BROKEN)
    commit_all(root.parent)
    nslint(root, "check", "--diff", "--output", tmp_path / "patch")
    git(root.parent / place, "apply", tmp_path / "patch")
    assert not (root / STRAY).exists()
