"""Locating a module gives what importing it would, though the packages above it cannot run."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from nslint.verify import probe
from tests.support.trees import EXTEND_PATH, write

OTHER = "os.path.join(os.path.dirname(__file__), '..', '..', 'second', 'acme')"
DECLARE = "__import__('pkg_resources').declare_namespace(__name__)\n"
INITS = {
    "plain": ("", "fails"),
    "only reads": ("import pkgutil\nNAMES = list(pkgutil.iter_modules(__path__))\n", "fails"),
    "never called": (f"import os\ndef extend():\n    __path__.append({OTHER})\n", "fails"),
    "declares": (DECLARE, "fails"),
    "extends": (EXTEND_PATH, "found"),
    "renamed": ("from pkgutil import extend_path as e\n__path__ = e(__path__, __name__)\n", "found"),
    "star": ("from pkgutil import *\n__path__ = extend_path(__path__, __name__)\n", "found"),
    "falls back": (f"try:\n    {DECLARE}except ImportError:\n    {EXTEND_PATH}", "found"),
    "appends": (f"import os\nother = {OTHER}\n__path__.append(other)\n", "found"),
    "in a function": (f"import os\ndef extend():\n    __path__.append({OTHER})\nextend()\n", "found"),
    "through globals": (f"import os\nglobals()['__path__'] = [{OTHER}]\n", "found"),
    "through setattr": (f"import os, sys\nsetattr(sys.modules[__name__], '__path__', [{OTHER}])\n", "found"),
}


def python(root, *arguments):
    """Without site-packages, and so without pkg_resources."""
    variables = {**os.environ, "PYTHONPATH": os.pathsep.join(str(root / name) for name in ("first", "second"))}
    return subprocess.run([sys.executable, "-SBc", *arguments], cwd=root, env=variables, capture_output=True)


def locate(root, init):
    write(root, {"first/acme/__init__.py": init, "second/acme/b.py": "raise SystemExit(9)", "in": '["acme.b"]'})
    python(root, Path(probe.__file__).read_text("utf-8"), "in", "out").check_returncode()
    return json.loads((root / "out").read_text())["acme.b"]


@pytest.mark.parametrize(("init", "outcome"), INITS.values(), ids=INITS)
def test_agrees_with_a_real_import(tmp_path, init, outcome):
    assert locate(tmp_path, f"import not_installed\n{init}\nnot_installed.start()\n")[0] == outcome
    write(tmp_path, {"first/acme/__init__.py": init})
    assert python(tmp_path, "import acme.b").returncode == {"found": 9, "fails": 1}[outcome]


HELPER = f"import os, sys\ndef extend():\n    sys.modules['acme'].__path__.append({OTHER})\n"
CALLS = {
    "from acme._plugins import extend\nextend()": "found",
    "from ._plugins import extend as run\nrun()": "found",
    "from . import _plugins\n_plugins.extend()": "found",
    "from ._plugins import extend": "fails",
}


@pytest.mark.parametrize(("init", "outcome"), CALLS.items())
def test_runs_a_helper_module_that_sets_the_path(tmp_path, init, outcome):
    write(tmp_path, {"first/acme/_plugins.py": HELPER})
    test_agrees_with_a_real_import(tmp_path, init, outcome)


def test_says_so_where_the_path_needs_an_outside_dependency(tmp_path):
    outcome, reason = locate(tmp_path, "import not_installed\n__path__ = not_installed.folders()\n")
    assert outcome == "undecided"
    assert "not_installed" in reason
