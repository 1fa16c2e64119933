"""Whether a repository's CI jobs, or the scripts that they may call, release any package."""

from __future__ import annotations

import re

from nslint.discovery import signs
from nslint.files.tree import Tree
from nslint.model.paths import ROOT

_CI_FOLDERS = (".github/workflows", ".circleci", ".buildkite", ".gitlab/ci", ".woodpecker", ".azure-pipelines")
_CI_FILES = (
    *(".gitlab-ci.yml", "jenkinsfile*", "*azure-pipelines*.y*ml", "bitbucket-pipelines.yml"),
    *(".travis.yml", ".drone.yml", ".woodpecker.y*ml", ".taskcluster.yml", "cloudbuild*.y*ml", "buildspec*.y*ml"),
)
# What a job may call, or a maintainer run by hand.
_TASK_FOLDERS = (".github/actions", ".github/scripts", "scripts", "tools", "ci", ".ci")
_TASK_FILES = ("*makefile", "*justfile", "taskfile.y*ml", "*mise.toml", "noxfile.py", "tasks.py", "tox.ini", "*.sh")
_TASK_SUFFIXES = (".sh", ".py", ".yml", ".yaml", ".ps1")

_RUNS_COMMANDS = r"\b(?:run|script|commands?|args):|\bsh\b"
# Whoever builds an archive to hand out, or names a tool that uploads one, has releases.
_BUILDS_OR_UPLOADS = (
    r"(?i)\btwine\b|pypi[-_ ](?:publish|release|upload|token|api|password)|(?:publish|release|upload)[-_ a-z]{0,20}pypi"
    r"|\b(?:uv|poetry|hatch|flit|pdm|maturin|rye|pants)(?: +--\S+(?: +\S+)?)?[ -](?:publish|build|upload)\b|-m build\b"
    r"|\b(?:bdist_wheel|sdist|cibuildwheel|maturin-action|jupyter.releaser|pyproject-build)\b|provider: *pypi"
    r"|python-semantic-release|python-package@"
)
# A step that leaves a release to another repository's workflow, to an action or to a task may release anything.
_HANDS_OVER = (
    r"(?im)^include:|^(?!.*(?:docker|image|container|helm|charm|snap|npm|pages|docs|results|report))[ \t]*(?:- +)?(?:"
    r"uses: *\w\S*(?:publish|release\S{0,80}\.ya?ml)"
    r"|(?:run: *)?(?:make|just|task|mise|poe|tox|nox|invoke|\S{1,200}\.(?:sh|py))\b.*(?:release|publish)"
    r"|(?:run: *)?\S*(?:release|publish)\S{0,80}\.(?:sh|py)\b)"
)


def jobs_release(tree: Tree) -> bool | None:
    """Whether a job may release a package. None where no job runs a command, so that CI shows nothing."""
    in_folders = (path for folder in _CI_FOLDERS for path in tree.walk(folder))
    runs_commands = False
    for path in (*signs.files_like(tree, ROOT, _CI_FILES), *in_folders):
        text = signs.without_comments(tree, path)
        if re.search(_BUILDS_OR_UPLOADS, text) or re.search(_HANDS_OVER, text):
            return True
        runs_commands = runs_commands or re.search(_RUNS_COMMANDS, text) is not None
    return False if runs_commands else None


def tasks_release(tree: Tree) -> bool:
    """Whether a task file or a script builds or uploads a package."""
    scripts = (path for folder in _TASK_FOLDERS for path in tree.walk(folder) if path.endswith(_TASK_SUFFIXES))
    tasks = (signs.without_comments(tree, path) for path in (*signs.files_like(tree, ROOT, _TASK_FILES), *scripts))
    return any(re.search(_BUILDS_OR_UPLOADS, text) for text in tasks)
