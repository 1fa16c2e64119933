import json
import subprocess
import sys

import pytest

from nslint.model.errors import NslintError
from nslint.model.settings import NamedEnvironment
from tests.environments.support import environments_of, part
from tests.support.trees import clean_environment, write

PARTS = {**part("libs/a", ["core"]), **part("libs/b"), **part("core"), **part("libs/demo")}


def environment(root, files=None, **described):
    return environments_of(write(root, PARTS | (files or {})), environments=described)


def test_later_installs_win_and_dependencies_come_as_wheels(tmp_path):
    environments = environment(tmp_path, ci=NamedEnvironment(install=(("editable", "libs/*"), ("path", "./libs/b/"))))
    assert environments.configured == ("ci",)
    assert environments["ci"].plan == (("wheel", "core"), ("editable", "libs/a"), ("path", "libs/b"))


def test_extends(tmp_path):
    environments = environment(
        tmp_path,
        {"requirements.txt": "-e libs/a\n-e core", "tools/x.py": ""},
        base=NamedEnvironment(extends="requirements.txt", python_path=("tools",)),
        dev=NamedEnvironment(extends="base", install=(("wheel", "libs/demo"),), working_directory="."),
    )
    assert environments["dev"].plan == (("editable", "core"), ("editable", "libs/a"), ("wheel", "libs/demo"))
    assert environments["dev"].python_path == (".", "tools")


@pytest.mark.parametrize(
    ("described", "message"),
    [
        ({"dev": NamedEnvironment()}, "no environment named 'dev2'; did you mean 'dev'?"),
        ({}, "declares none"),
        ({"dev2": NamedEnvironment(install=(("wheel", "lib/*"),))}, "matches no distribution's folder"),
        ({"dev2": NamedEnvironment(python_path=("../x",))}, "not a folder of the repository"),
        ({"dev2": NamedEnvironment(extends="b"), "b": NamedEnvironment(extends="dev2")}, "in a circle"),
    ],
)
def test_mistake_is_named(tmp_path, described, message):
    with pytest.raises(NslintError, match=message):
        environment(tmp_path, **described).named("dev2")


PROBE = "import json, pathlib, sys\ndef test_path():\n    pathlib.Path('path.json').write_text(json.dumps(sys.path))\n"
SUITE = {
    "conftest.py": "",
    "tests/test_probe.py": PROBE,
    "tests/unit/test_unit.py": "",
    "checks/pack/__init__.py": "",
    "checks/pack/inner_test.py": "",
    "other/check_it.py": "",
    "build/test_built.py": "",
    "lib/x.py": "",
    "my lib/x.py": "",
}


@pytest.mark.parametrize(
    "settings",
    [
        {"pytest.ini": ""},
        {"pytest.ini": "[pytest]\rpythonpath = lib 'my lib'\rpython_files = check_*.py test_*.py"},
        {"pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["lib", "."]\ntestpaths = ["tests", "check*"]'},
        {"pyproject.toml": '[tool.pytest]\npythonpath = ["lib"]\naddopts = ["--import-mode", "importlib"]'},
        {"pyproject.toml": "[tool.ruff]", "setup.cfg": "[tool:pytest]\npythonpath =\n  lib\nnorecursedirs = unit"},
    ],
)
def test_front_of_sys_path_is_pytests(tmp_path, settings):
    predicted = environment(tmp_path, SUITE | settings, test=NamedEnvironment(pytest="."))["test"].python_path
    variables = clean_environment(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    subprocess.run([sys.executable, "-I", "-m", "pytest", "-q"], cwd=tmp_path, env=variables, check=True)
    real = [entry for entry in json.loads((tmp_path / "path.json").read_text()) if entry.startswith(str(tmp_path))]
    assert [str(tmp_path / folder) for folder in predicted] == list(dict.fromkeys(real))
