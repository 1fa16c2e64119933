"""A backend must see in the copy what it would see in the checkout."""

import os
import shutil

import pytest

from tests.support.real import build
from tests.support.trees import commit_all, git, nslint, project, pyproject, write
from tests.verify.support import CODE, verdicts, verify, with_setup

# A backend with no requirements, which ships one module and logs the environment that it ran in.
BACKEND = """
import os, sys, zipfile

def build_wheel(directory, config_settings=None, metadata_directory=None):
    name = os.path.basename(os.getcwd())
    with open(os.environ["LOG"], "a") as log:
        print(sys.prefix, file=log)
    with zipfile.ZipFile(f"{directory}/{name}-1-py3-none-any.whl", "w") as wheel:
        wheel.write(f"{name}.py")
    return f"{name}-1-py3-none-any.whl"
"""


def test_history_ignore_files_and_files_above_the_root_are_there(tmp_path):
    describes = "import subprocess\nassert subprocess.check_output(['git', 'describe', '--tags']).strip() == b'v1'"
    files = with_setup("a", f"{describes}\nopen('../../LICENSE')") | project("b", {"b/x.py": CODE, "b/forced.py": CODE})
    write(tmp_path / "python", files)
    commit_all(write(tmp_path, {"LICENSE": "", ".gitignore": "ignored.py\n"}))
    git(tmp_path, "tag", "v1")
    write(tmp_path, {"python/b/src/b/untracked.py": CODE, "python/b/src/b/ignored.py": CODE})

    status, report = verify(tmp_path, "python", "--wheels")

    assert (status, verdicts(report["wheels"])) == (0, ["exact", "exact"])


@pytest.mark.parametrize("has_git", [True, False])
def test_a_pattern_that_matches_the_temporary_folder_changes_nothing(tmp_path, has_git):
    """hatchling drops all patterns if one matches the project's absolute path."""
    is_clean = "import subprocess\nassert not subprocess.check_output(['git', 'status', '--porcelain', '-uno'])"
    files = project("b", {"b/x.py": CODE, "b/local.py": CODE}) | with_setup("a", is_clean if has_git else "")
    root = write(tmp_path / "repository", files)
    if has_git:
        commit_all(root)  # before it is ignored
    write(root, {".gitignore": "local.py\nscratch*/"})
    if has_git:
        commit_all(root)
    scratch = tmp_path / "scratch [1]"
    scratch.mkdir()
    status, report = verify(root, "--wheels", TMPDIR=str(scratch))
    assert (status, verdicts(report["wheels"])) == (0, ["exact", "exact"])


def test_a_checkout_around_the_temporary_folder_changes_nothing(tmp_path):
    around = commit_all(write(tmp_path / "around", {".gitignore": "x.py\n", ".hgignore": "syntax: glob\nx.py\n"}))
    by_poetry = {"a/pyproject.toml": pyproject("a", "poetry"), "a/a/__init__.py": "", "a/a/x.py": CODE}
    root = write(tmp_path / "repository", by_poetry | project("b", {"b/x.py": CODE}))
    status, report = verify(root, "--wheels", TMPDIR=str(around))
    assert (status, verdicts(report["wheels"])) == (0, ["exact", "exact"])


def test_a_tracked_file_that_git_would_ignore_still_ships_with_poetry(tmp_path):
    write(tmp_path, {"pyproject.toml": pyproject("a", "poetry"), "a/__init__.py": "", "a/forced.py": CODE})
    git(tmp_path, "init")
    git(tmp_path, "add", "--all")
    write(tmp_path, {".gitignore": "forced.py\n"})
    assert verdicts(verify(tmp_path, "--wheels")[1]["wheels"]) == ["exact"]


@pytest.mark.skipif(os.name == "nt", reason="makes links")
def test_a_build_cannot_write_to_the_checkout_through_a_link(tmp_path):
    write(tmp_path, with_setup("a", "open('data/made.txt', 'w')") | {"shared/kept.txt": ""})
    (tmp_path / "a/data").symlink_to(tmp_path / "shared")
    assert verdicts(verify(tmp_path, "--wheels")[1]["wheels"]) == ["exact"]
    assert os.listdir(tmp_path / "shared") == ["kept.txt"]


def test_a_project_does_not_find_the_leftovers_of_one_inside_it(tmp_path):
    outer = pyproject("outer", "setuptools", tail='[tool.setuptools.packages.find]\ninclude = ["Inner*"]')
    write(tmp_path, {"z/pyproject.toml": outer} | {f"z/{path}": text for path, text in with_setup("Inner").items()})
    assert verdicts(verify(tmp_path, "--wheels")[1]["wheels"]) == ["exact", "exact"]


@pytest.mark.parametrize("installer", ["uv", "pip"])
def test_projects_with_equal_requirements_share_an_isolated_environment(tmp_path, installer):
    index, log = tmp_path / "index", tmp_path / "log"
    build(write(tmp_path, project("tiny", {"tiny.py": BACKEND})) / "tiny", index)
    files = {"nslint.toml": "".join(f'[distributions.{name}]\npackages = ["{name}"]\n' for name in "abc")}
    for name, requirement in {"a": "tiny", "b": "tiny", "c": "tiny>=1"}.items():
        system = f'[build-system]\nrequires = ["{requirement}"]\nbuild-backend = "tiny"\n'
        files |= {f"{name}/pyproject.toml": f'{system}[project]\nname = "{name}"\n', f"{name}/{name}.py": CODE}
    folders = [folder for folder in os.get_exec_path() if installer == "uv" or not shutil.which("uv", path=folder)]
    variables = {"UV_OFFLINE": "1", "UV_NO_CACHE": "1", "PIP_NO_INDEX": "1", "LOG": str(log)}
    variables |= {"UV_FIND_LINKS": str(index), "PIP_FIND_LINKS": str(index), "PATH": os.pathsep.join(folders)}

    done = nslint(write(tmp_path / "repository", files), "verify", "--wheels", **variables)

    assert "3 wheels: 3 exact." in done.stdout
    environments = log.read_text().splitlines()
    assert (len(environments), len(set(environments))) == (3, 2)
