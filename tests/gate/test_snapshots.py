"""The index and commits as trees, against real git."""

import os
import shutil

import pytest

from nslint.files.snapshots import commit_tree, index_tree
from nslint.files.working_tree import working_tree
from nslint.model.errors import FileError, NslintError
from nslint.model.limits import MAX_FILE_BYTES
from tests.support.trees import commit_all, git, write

FILES = {"a/x.py": "x = 1\r\n", "a/empty.py": "", "b/y.py": "y = 2\n", "b/sp ace é.py": "\0\n\n", "top.txt": "t"}
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs links or a shell")


@pytest.fixture
def root(tmp_path):
    root = commit_all(write(tmp_path / "repository", FILES))
    git(root, "branch", "-M", "main")
    return root


@pytest.fixture(params=["index", "commit"])
def snapshot(request):
    return index_tree if request.param == "index" else lambda root: commit_tree(root, "HEAD")


def contents(tree):
    return {path: tree.read(path).decode() for path in tree.walk(".")}


def test_changes_on_disk_do_not_count(root, snapshot):
    write(root, {"a/x.py": "changed", "a/untracked.py": ""})
    (root / "b/y.py").unlink()
    assert contents(snapshot(root)) == FILES


def test_the_index_has_what_is_staged_but_not_what_is_only_announced(root):
    write(root, {"a/x.py": "staged", "a/added.py": "", "a/announced.py": ""})
    git(root, "add", "a/x.py", "a/added.py")
    git(root, "add", "--intent-to-add", "a/announced.py")
    git(root, "rm", "-rq", "--cached", "b", "top.txt")
    assert contents(index_tree(root)) == {"a/x.py": "staged", "a/added.py": "", "a/empty.py": ""}


@pytest.mark.parametrize("hash_function", ["sha1", "sha256"])
def test_the_index_before_the_first_commit(tmp_path, hash_function):
    git(write(tmp_path, FILES), "init", "-q", f"--object-format={hash_function}")
    git(tmp_path, "add", ".")
    assert contents(index_tree(tmp_path)) == FILES


def test_the_root_may_be_a_subfolder(root, snapshot):
    assert contents(snapshot(root / "a")) == {"x.py": "x = 1\r\n", "empty.py": ""}


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_checkout_is_read_whole(root, snapshot, index):
    git(root, "sparse-checkout", "set", index, "a")
    assert not (root / "b").exists()
    assert contents(snapshot(root)) == FILES


@posix_only
def test_links_are_followed_as_in_the_working_tree(root, snapshot):
    for link, target in {"folder": "a", "b/file.py": "../a/x.py", "out": "..", "loop": "loop", "gone": "no"}.items():
        (root / link).symlink_to(target)
    tree, on_disk = snapshot(commit_all(root)), working_tree(root)
    assert tree.read("folder/x.py") == tree.read("b/file.py") == b"x = 1\r\n"
    assert (contents(tree), tree.links, tree.unlisted) == (contents(on_disk), on_disk.links, on_disk.unlisted)


def test_a_submodule_is_read_at_the_recorded_commit(root, tmp_path, snapshot):
    inner = commit_all(write(tmp_path / "inner", {"m.py": "recorded"}))
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", inner, "vendor")
    commit_all(root)
    commit_all(write(root / "vendor", {"m.py": "later"}))
    assert snapshot(root).read("vendor/m.py") == b"recorded"
    git(root, "submodule", "deinit", "-q", "-f", "vendor")
    assert not snapshot(root).walk("vendor")


def test_a_file_past_the_limit_is_refused_and_the_next_is_read(root, snapshot):
    tree = snapshot(commit_all(write(root, {"big.py": b"#" * (MAX_FILE_BYTES + 1)})))
    with pytest.raises(FileError, match="larger than 4 MiB"):
        tree.read("big.py")
    assert tree.read("top.txt") == b"t"


@posix_only
def test_no_program_that_the_repository_names_runs(root, tmp_path, snapshot):
    commit_all(write(root, {".gitattributes": "* filter=own diff=own\n"}))
    program = write(tmp_path, {"program": f"#!/bin/sh\ntouch '{tmp_path}/ran'\ncat\n"}) / "program"
    program.chmod(0o755)
    for key in ("core.fsmonitor", "filter.own.clean", "filter.own.smudge", "diff.own.textconv", "diff.external"):
        git(root, "config", key, program)
    write(root, {"a/x.py": "x = 2\r\n"})
    assert contents(snapshot(root))["a/x.py"] == FILES["a/x.py"]
    assert not (tmp_path / "ran").exists()


def diverge(root, on_main, on_topic):
    git(root, "branch", "topic")
    commit_all(write(root, on_main))
    git(root, "switch", "-q", "topic")
    commit_all(write(root, on_topic))


def test_a_ref_means_its_merge_base(root):
    diverge(root, {"main.py": ""}, {"topic.py": ""})
    assert contents(commit_tree(root, "main")) == FILES
    git(root, "merge", "--no-commit", "main")
    assert contents(commit_tree(root, "main")) == FILES | {"main.py": ""}


def test_a_merge_conflict_is_named(root):
    diverge(root, {"top.txt": "main"}, {"top.txt": "topic"})
    git(root, "merge", "main", check=False)
    with pytest.raises(NslintError, match=r"top\.txt has a merge conflict"):
        index_tree(root)


@pytest.mark.parametrize("ref", ["nowhere", "--output=written", "-h", "", "HEAD:a", "HEAD~9", "main..main"])
def test_what_is_no_commit_is_refused(root, ref):
    with pytest.raises(NslintError, match="git knows no commit"):
        commit_tree(root, ref)
    assert not git(root, "status", "--porcelain").stdout


def test_a_shallow_clone_says_how_to_get_the_history(root, tmp_path):
    diverge(root, {"main.py": ""}, {"topic.py": ""})
    git(tmp_path, "clone", "-q", "--depth=1", "--no-single-branch", root.as_uri(), "shallow")
    with pytest.raises(NslintError, match="fetch-depth: 0"):
        commit_tree(tmp_path / "shallow", "origin/main")


def test_a_shallow_clone_of_a_pull_requests_merge_needs_only_the_base(root, tmp_path):
    diverge(root, {"main.py": ""}, {"topic.py": ""})
    git(root, "merge", "--no-edit", "main")
    git(tmp_path, "clone", "-q", "--depth=1", "--no-single-branch", root.as_uri(), "shallow")
    assert contents(commit_tree(tmp_path / "shallow", "origin/main")) == FILES | {"main.py": ""}


def test_contents_that_a_partial_clone_lacks_are_not_fetched(root, tmp_path):
    commit_all(write(root, {"top.txt": "new"}))
    git(root, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--filter=blob:none", root.as_uri(), "partial")
    tree = commit_tree(tmp_path / "partial", "HEAD~1")
    assert tree.read("b/y.py") == b"y = 2\n"
    with pytest.raises(NslintError, match=r"top\.txt: git does not have"):
        tree.read("top.txt")


def test_outside_git(root, snapshot):
    with pytest.raises(NslintError, match="needs a git repository"):
        snapshot(shutil.copytree(root / "a", root.with_name("plain")))
