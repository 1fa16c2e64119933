"""`--since REF`."""

import pytest

from tests.support.acme import BROKEN, HEALTHY, STRAY, found, plugin
from tests.support.trees import commit_all, git, nslint, write


def branch_from(root, files):
    git(commit_all(write(root, files)), "branch", "-M", "main")
    git(root, "switch", "-qc", "topic")
    return root


def new(root, *arguments):
    return [path for _, _, path in found(root, "--since", "main", *arguments)]


def test_only_what_the_branch_introduced_fails(tmp_path):
    branch_from(tmp_path, BROKEN)
    assert nslint(tmp_path, "check", "--since", "main").returncode == 0
    write(tmp_path, plugin("d"))
    assert nslint(tmp_path, "check", "--since", "main").returncode == 1
    assert new(tmp_path, "--staged") == []
    assert new(commit_all(tmp_path)) == [STRAY]


def test_no_git_means_no_git(tmp_path):
    done = nslint(branch_from(tmp_path, BROKEN), "check", "--since", "main", "--no-git")
    assert done.returncode == 2
    assert "cannot be used with --no-git" in done.stderr


def test_a_later_fix_on_main_is_not_held_against_the_branch(tmp_path):
    git(branch_from(tmp_path, BROKEN), "switch", "-q", "main")
    (tmp_path / STRAY).unlink()
    git(commit_all(tmp_path), "switch", "-q", "topic")
    assert new(tmp_path) == []


@pytest.mark.parametrize(
    "moves",
    [
        {"libs": "packages"},
        {"libs/b": "libs/bee"},
        {"libs/a": "libs/ay"},
        {"libs/a": "libs/t", "libs/b": "libs/a", "libs/t": "libs/b"},
    ],
)
def test_moved_folders_are_followed(tmp_path, moves):
    branch_from(tmp_path, BROKEN)
    for old, new_place in moves.items():
        git(tmp_path, "mv", old, new_place)
    assert len(found(tmp_path)) == 1
    assert new(tmp_path) == []


def test_a_distribution_with_a_new_name_folder_and_layout_is_followed(tmp_path):
    git(branch_from(tmp_path, BROKEN), "mv", "libs/b", "libs/bee")
    git(tmp_path, "mv", "libs/bee/src", "libs/bee/lib")
    file = tmp_path / "libs/bee/pyproject.toml"
    file.write_text(file.read_text().replace("acme-b", "acme-bee").replace("src", "lib"))
    assert found(tmp_path) == [("stray-init", "error", "libs/bee/lib/acme/__init__.py")]
    assert new(tmp_path) == []


def test_a_copy_of_a_culprit_is_new(tmp_path):
    branch_from(tmp_path, BROKEN)
    assert "libs/d/src/acme/__init__.py" in new(write(tmp_path, plugin("d") | {"libs/d/src/acme/__init__.py": ""}))


def test_a_root_that_the_base_does_not_have(tmp_path):
    write(branch_from(tmp_path, {"README": ""}) / "python", BROKEN)
    assert new(tmp_path, "python") == [STRAY]


def test_both_trees_are_checked_with_todays_configuration(tmp_path):
    branch_from(tmp_path, HEALTHY | {"libs/a/src/acme/a/sub/x.py": "", "nslint.toml": "not valid then"})
    stated = '[distributions."libs/d"]\npackages = ["acme.d"]\nroot = "src"\n'
    environment = '[environments.new]\ninstall = [{ mode = "editable", path = "libs/d" }]\n'
    write(tmp_path, plugin("d") | {"nslint.toml": f'extend-select = ["missing-init"]\n{stated}{environment}'})
    assert [rule for rule, _, _ in found(tmp_path)] == ["missing-init"]
    assert new(tmp_path) == new(tmp_path, "--env", "new") == []
