"""What an `__init__.py` holds decides whether it is stray, and how much is lost when it does not run."""

import os
import subprocess
import sys

import pytest

from tests.support.acme import HEALTHY, STRAY, found
from tests.support.cases import CASES
from tests.support.trees import EXTEND_PATH, nslint_json, project, write


def test_an_annotation_alone_does_not_set_the_path(tmp_path):
    assert found(write(tmp_path, HEALTHY | {STRAY: "__path__: list[str]\n"})) == [("stray-init", "error", STRAY)]


@pytest.mark.parametrize(
    ("statement", "severity"),
    [
        ("from acme.b.version import __version__, VERSION_INFO", "warning"),
        ("from importlib.metadata import PackageNotFoundError, version", "warning"),
        ("from acme.b.version import Client, connect", "error"),
        ("__getattr__ = lambda name: 1", "error"),
    ],
)
def test_losing_more_than_the_version_is_an_error(tmp_path, statement, severity):
    stubs = {f"libs/{name}/src/acme/__init__.py": EXTEND_PATH for name in "abc"}
    version = {"libs/b/src/acme/b/version.py": "__version__ = VERSION_INFO = Client = connect = 1\n"}
    findings = found(write(tmp_path, HEALTHY | stubs | version | {STRAY: EXTEND_PATH + statement}))
    assert {row[1] for row in findings} == {severity}


@pytest.mark.parametrize("flags", [("--select", "namespace-style"), ("--ignore", "stray-init")])
def test_namespace_style_speaks_where_the_rule_before_it_does_not_run(tmp_path, flags):
    root = write(tmp_path, HEALTHY | {STRAY: "", "nslint.toml": 'namespaces.acme.style = "native"'})
    assert found(root, *flags) == [("namespace-style", "error", STRAY)]
    assert found(root) == [("stray-init", "error", STRAY)]


def test_a_finding_points_at_the_whole_name(tmp_path):
    scripts = '[project.scripts]\nx = "a.cli2:main"\ny = "a.cli:main"'
    root = write(tmp_path, project("a", {"a/__init__.py": "", "a/cli2.py": "main = print\n"}, tail=scripts))
    [finding] = nslint_json(root, "check")["findings"]
    assert (root / finding["path"]).read_text().splitlines()[finding["line"] - 1] == 'y = "a.cli:main"'


@pytest.mark.parametrize(("name", "rule"), [("g138", "editable-differs"), ("g024", "module-shadows-namespace")])
def test_the_rule_that_speaks_fits_the_cause(tmp_path, name, rule):
    [case] = [candidate for candidate in CASES if candidate["id"] == name]
    findings = nslint_json(write(tmp_path, case["files"]), "check")["findings"]
    [finding] = [found for found in findings if found["rule"] == rule and found["path"].endswith("__init__.py")]
    assert "rename the file" not in finding["fix"]


EXTENDS = "import pkgutil, sys\ndef share({}):\n    {}\n"
BY_NAME = EXTENDS.format("name", "sys.modules[name].__path__ = pkgutil.extend_path(sys.modules[name].__path__, name)")
IN_PLACE = EXTENDS.format("path, name", "path[:] = pkgutil.extend_path(path, name)")
LISTS_ONLY = EXTENDS.format("path, name", "print(list(pkgutil.iter_modules(path)))")


@pytest.mark.parametrize(
    ("init", "helper", "is_extended"),
    [
        (
            EXTENDS.format("", "global __path__; __path__ = pkgutil.extend_path(__path__, __name__)") + "share()",
            "",
            True,
        ),
        (BY_NAME + "def start():\n    share(__name__)\nstart()", "", True),
        ("from ._paths import share\nshare(__name__)", BY_NAME, True),
        ("import acme._paths\nacme._paths.share(__path__, __name__)", IN_PLACE, True),
        ("from . import _paths as paths\npaths.share(__path__, __name__)", IN_PLACE, True),
        (
            "import pkgutil\n__spec__.submodule_search_locations.extend(pkgutil.extend_path(__path__, __name__))",
            "",
            True,
        ),
        (BY_NAME, "", False),
        (LISTS_ONLY + "share(__path__, __name__)", "", False),
        ("from ._paths import share\nshare(__path__, __name__)", LISTS_ONLY, False),
    ],
)
def test_a_helper_that_extends_the_path_hides_nothing(tmp_path, init, helper, is_extended):
    root = write(tmp_path, HEALTHY | {STRAY: init, "libs/b/src/acme/_paths.py": helper})
    search_path = os.pathsep.join(str(root / "libs" / name / "src") for name in "abc")
    command = [sys.executable, "-B", "-c", "import acme.a"]
    imported = subprocess.run(command, env=os.environ | {"PYTHONPATH": search_path}, capture_output=True)
    assert (imported.returncode == 0) is is_extended
    findings = found(root)
    assert any(severity == "error" for _, severity, _ in findings) is not is_extended
    assert (("undetermined", "warning", STRAY) in findings) is is_extended
