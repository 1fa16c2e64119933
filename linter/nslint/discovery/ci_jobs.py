"""What a repository's CI jobs, and the scripts that they may call, show about releases of its packages."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from nslint.discovery import signs
from nslint.files.tree import Tree
from nslint.model.distribution import Distribution
from nslint.model.names import normalise
from nslint.model.paths import ROOT, basename

_CI_FOLDERS = (".github/workflows", ".circleci", ".buildkite", ".gitlab/ci", ".woodpecker", ".azure-pipelines")
_CI_FILES = (
    *(".gitlab-ci.yml", "jenkinsfile*", "*azure-pipelines*.y*ml", "bitbucket-pipelines.yml"),
    *(".travis.yml", ".drone.yml", ".woodpecker.y*ml", ".taskcluster.yml", "cloudbuild*.y*ml", "buildspec*.y*ml"),
)
# What a job may call, or a maintainer run by hand.
_TASK_FOLDERS = (".github/actions", ".github/scripts", "scripts", "ci", ".ci")
_TASK_FILES = ("*makefile", "*justfile", "taskfile.y*ml", "noxfile.py", "tasks.py", "tox.ini", "*.sh", "releas*")
_TASK_SUFFIXES = (".sh", ".py", ".yml", ".yaml", ".ps1")

# Whoever builds an archive to hand out, or names a tool that uploads one, has releases.
_RELEASES = (
    r"(?i)\btwine\b|pypi[-_ ](?:publish|release|upload|token|api|password)|(?:publish|release|upload)[-_ a-z]{0,20}pypi"
    r"|\b(?:uv|poetry|hatch|flit|pdm|maturin|rye|pants) (?:publish|build|upload)\b|-m build\b|pyproject-build"
    r"|\b(?:bdist_wheel|sdist|cibuildwheel|maturin-action|jupyter.releaser)\b|provider: *pypi"
)


class CiJobs:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    @property
    def exist(self) -> bool:
        return bool(self._job_files)

    @cached_property
    def make_releases(self) -> bool:
        return any(self._releasing_texts())

    def name_in_releases(self, distribution: Distribution) -> bool:
        """Whether a file that makes releases names it, or its folder. A job starts at the root without saying so."""
        names = map(normalise, (distribution.name, basename(distribution.path)))
        return distribution.path == ROOT or not self._words_of_releases.isdisjoint(names)

    @cached_property
    def _job_files(self) -> list[str]:
        in_folders = (path for folder in _CI_FOLDERS for path in self._tree.walk(folder))
        return [*signs.files_like(self._tree, ROOT, _CI_FILES), *in_folders]

    @cached_property
    def _words_of_releases(self) -> set[str]:
        return {normalise(word) for text in self._releasing_texts() for word in re.findall(r"\w[\w.-]*", text)}

    def _releasing_texts(self) -> Iterator[str]:
        tasks = (path for folder in _TASK_FOLDERS for path in self._tree.walk(folder) if path.endswith(_TASK_SUFFIXES))
        for path in chain(self._job_files, signs.files_like(self._tree, ROOT, _TASK_FILES), tasks):
            text = signs.without_comments(self._tree, path)
            if re.search(_RELEASES, text):
                yield text
