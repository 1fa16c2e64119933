"""The working directory that most tests of `why` stand in."""

import pytest

from tests.audit.support import site_packages, wheel_files
from tests.support.real import make_environment
from tests.support.trees import write
from tests.why.support import STEERING, real_status


class Here:
    """A working directory with a real, empty .venv."""

    def __init__(self, root):
        self.root = root
        self.python = make_environment(root / ".venv")
        self.site = site_packages(root / ".venv")

    def install(self, name, files, headers=""):
        write(self.site, wheel_files(name, files, headers))

    def real_status(self, module, **variables):
        return real_status(self.python, self.root, "-c", f"import {module}", **variables)


@pytest.fixture
def here(tmp_path, monkeypatch):
    for name in (*STEERING, "PYTHONPATH"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    return Here(tmp_path)
