import os
import subprocess
import sys

import pytest

from nslint.files.atomic_write import write_atomically
from nslint.model.errors import NslintError
from tests.support.trees import write

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs modes, links and resource limits")


def test_the_mode_is_kept_and_a_new_file_gets_the_usual_one(tmp_path):
    write(tmp_path, {"old": "old", "usual": ""})
    (tmp_path / "old").chmod(0o750)
    for name in ("old", "new"):
        write_atomically(tmp_path / name, b"written")
        assert (tmp_path / name).read_bytes() == b"written"
    modes = {file.name: file.stat().st_mode & 0o777 for file in tmp_path.iterdir()}
    assert modes == {"old": 0o750, "new": modes["usual"], "usual": modes["usual"]}


def test_a_link_inside_the_root_stays_a_link(tmp_path):
    (write(tmp_path, {"target": "old"}) / "link").symlink_to("target")
    write_atomically(tmp_path / "link", b"new", tmp_path)
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "target").read_bytes() == b"new"


@pytest.mark.parametrize("path", ["file", "folder/kept", "folder/new", "dangling", "../outside/kept"])
def test_nothing_is_written_outside_the_root(tmp_path, path):
    root = write(tmp_path, {"root/x": "", "outside/kept": "kept"}) / "root"
    for link, target in {"file": "../outside/kept", "folder": "../outside", "dangling": "../outside/new"}.items():
        (root / link).symlink_to(target)
    with pytest.raises(NslintError, match="outside the repository"):
        write_atomically(root / path, b"new", root)
    assert {file.name: file.read_text() for file in (tmp_path / "outside").iterdir()} == {"kept": "kept"}


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(tmp_path / "pipe", b"through")
        assert reader.read() == b"through"


@pytest.mark.parametrize(
    ("mishap", "complaint"),
    [
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))", "the file cannot be written: File too large"),
        ("sys.addaudithook(lambda event, _: event == 'os.rename' and signal.raise_signal(2))", "KeyboardInterrupt"),
    ],
    ids=["no room", "ctrl-c"],
)
def test_a_failed_write_leaves_everything_as_it_was(tmp_path, mishap, complaint):
    write(tmp_path, {"file": "old"})
    script = (
        "import pathlib, resource, signal, sys; from nslint.files.atomic_write import write_atomically\n"
        "signal.signal(2, signal.default_int_handler)\n"
        f"{mishap}\nwrite_atomically(pathlib.Path('file'), b'x' * 100)"
    )
    assert (
        complaint in subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True).stderr
    )
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"file": "old"}
