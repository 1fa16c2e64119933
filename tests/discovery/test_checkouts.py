"""What a git checkout holds beside its own files."""

import os

import pytest

from nslint.files.snapshots import index_tree
from nslint.files.working_tree import working_tree
from tests.support.trees import commit_all, git, write

needs_links = pytest.mark.skipif(os.name == "nt", reason="making a link takes a privilege on Windows")


def test_worktree_of_another_branch_is_left_out_and_a_clone_is_not(tmp_path):
    commit_all(write(tmp_path, {"a.py": ""}))
    git(tmp_path, "worktree", "add", "-q", "trees/topic", "-b", "topic")
    commit_all(write(tmp_path / "other", {"b.py": ""}))
    expected = ["a.py", "other/b.py"]
    assert working_tree(tmp_path).walk(".") == working_tree(tmp_path, use_git=False).walk(".") == expected
    git(tmp_path, "add", "-A")
    assert working_tree(tmp_path).walk(".") == index_tree(tmp_path).walk(".") == expected
    assert working_tree(tmp_path / "trees/topic").walk(".") == ["a.py"]


@needs_links
@pytest.mark.parametrize(("text", "expected"), [("x = 2\n", b"x = 2\n"), ("target.py", b"x = 1\n")])
def test_plain_file_where_git_tracks_a_link(tmp_path, text, expected):
    write(tmp_path, {"target.py": "x = 1\n"})
    (tmp_path / "link.py").symlink_to("target.py")
    commit_all(tmp_path)
    (tmp_path / "link.py").unlink()
    assert working_tree(write(tmp_path, {"link.py": text})).read("link.py") == expected


@needs_links
def test_folder_where_git_tracks_a_link(tmp_path):
    write(tmp_path, {"target/a.py": ""})
    (tmp_path / "link").symlink_to("target")
    commit_all(tmp_path)
    (tmp_path / "link").unlink()
    assert working_tree(write(tmp_path, {"link/b.py": ""})).walk(".") == ["link/b.py", "target/a.py"]
