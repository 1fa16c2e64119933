"""A repository with releases of acme-core, copied for each test that changes it."""

import shutil

import pytest

from tests.releases.support import core_history


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    return core_history(tmp_path_factory.mktemp("history"))


@pytest.fixture
def root(history, tmp_path):
    return shutil.copytree(history, tmp_path / "repository")
