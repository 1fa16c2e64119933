"""A pytest plugin that skips a test when it reaches for a program that Wine lacks."""

import shutil
import sys
from importlib import import_module

import pytest
import uv

_find_uv_bin = uv.find_uv_bin


def _skip_at_git(event, arguments):
    # On Windows, the event has the command as one string.
    if event == "subprocess.Popen" and arguments[1].startswith("git "):
        pytest.skip("needs git.exe, which Wine lacks")


def _find_uv_or_skip():
    try:
        return _find_uv_bin()
    except FileNotFoundError:
        pytest.skip("needs uv.exe, which does not start under this Wine", allow_module_level=True)


uv.find_uv_bin = _find_uv_or_skip
if not shutil.which("git"):
    sys.addaudithook(_skip_at_git)


def pytest_ignore_collect(collection_path):
    """jsonschema needs a module written in Rust, which Wine 8 cannot load for the reason that stops uv.exe."""
    if collection_path.name == "test_schema.py":
        try:
            import_module("jsonschema")
        except ImportError:
            return True
    return None
