"""A declared pytest run, held to pytest itself: the `sys.path` that it makes, and the files that it cannot import."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

from nslint.api.load_repository import load
from nslint.api.target import Target
from nslint.environments.pytest_paths import IMPORTED_BY_PYTEST
from tests.support.acme import found, plugin
from tests.support.real import SCALE
from tests.support.trees import clean_environment, nslint_json, write

DECLARED = '[environments.tests]\ninstall = [{ mode = "editable", path = "libs/*" }]\npytest = "."\n'
MEMBERS = plugin("a") | plugin("b") | {"nslint.toml": DECLARED}
TEST = "def test_it(): pass\n"

# Runs pytest with the members' src/ at the end of sys.path, as after an editable install.
RUNNER = """
import glob, json, os, sys
import pytest

class Recorder:
    loaded = set(sys.modules)
    wrong = []
    def pytest_collection_finish(self, session):
        self.wrong += [str(item.path) for item in session.items if item.module.__file__ != str(item.path)]
    def pytest_sessionfinish(self):
        self.path = list(sys.path)

sys.dont_write_bytecode = True
sys.path += map(os.path.abspath, sorted(glob.glob("libs/*/src")))
recorder = Recorder()
try:
    status = int(pytest.main(["-q", "--collect-only", "-p", "no:cacheprovider"], [recorder]))
except Exception:
    status = 3
result = {"fails": status not in (0, 5) or bool(recorder.wrong), "path": getattr(recorder, "path", [])}
with open(sys.argv[1], "w") as file:
    json.dump(result | {"loaded": sorted(recorder.loaded)}, file)
"""


def real_run(root):
    result = root.parent / "result.json"
    variables = clean_environment(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", PYTEST_ADDOPTS="")
    subprocess.run([sys.executable, "-I", "-c", RUNNER, result], cwd=root, env=variables, capture_output=True)
    return json.loads(result.read_text())


def assert_matches_pytest(tmp_path, files):
    root = write(tmp_path.resolve() / "repository", MEMBERS | files)
    environment = load(Target(root, env="tests")).repository.only_environment
    real = real_run(root)
    assert bool(environment.pytest.clashes) == real["fails"], (files, environment.pytest.clashes)
    if not real["fails"]:
        inside = [Path(entry).relative_to(root).as_posix() for entry in real["path"] if entry.startswith(str(root))]
        predicted = [*environment.python_path, "libs/a/src", "libs/b/src", *environment.appended_path]
        assert list(dict.fromkeys(predicted)) == list(dict.fromkeys(inside)), files
    return environment.pytest


SUITE = {
    "conftest.py": "",
    "tests/test_top.py": TEST,
    "tests/unit/test_unit.py": TEST,
    "checks/pack/__init__.py": "",
    "checks/pack/inner_test.py": TEST,
    "other/check_it.py": TEST,
    "legacy/old/test_old.py": TEST,
    "legacy/test_older.py": TEST,
    "build/test_built.py": TEST,
    "lib/x.py": "",
    "my lib/x.py": "",
}


@pytest.mark.parametrize(
    "settings",
    [
        {"pytest.ini": "[pytest]\r\npythonpath = lib 'my lib'\r\npython_files = check_*.py unit/test_*.py"},
        {"pytest.ini": "[pytest]\naddopts = --ignore=legacy --ignore tests/unit --import-mode=append"},
        {"pytest.ini": "[pytest]\naddopts = --ignore-glob=*/old -o pythonpath=lib --noconftest"},
        {"tox.ini": "[pytest]\ntestpaths = other/check_it.py legacy/*\nnorecursedirs = legacy/old"},
        {"pytest.ini": "[pytest]\naddopts = --no-header tests --keep-duplicates legacy"},
        {"pytest.toml": '[pytest]\ntestpaths = ["legacy"]\naddopts = ["-q", "tests", "-k", "other"]'},
        {"pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["lib", "."]\ntestpaths = ["tests", "check*"]'},
        {"pyproject.toml": '[tool.pytest]\npythonpath = ["lib"]\naddopts = ["--import-mode", "importlib"]'},
        {"pyproject.toml": "[tool.ruff]", "setup.cfg": "[tool:pytest]\nnorecursedirs = tests/unit legacy"},
        {"pytest.ini": "", "conftest.py": 'collect_ignore = ["legacy"]\ncollect_ignore_glob = ["*/unit"]'},
    ],
    ids=lambda settings: " ".join(settings.values()),
)
def test_sys_path_is_pytests(tmp_path, settings):
    assert not assert_matches_pytest(tmp_path, SUITE | settings).clashes


def random_suite(generator):
    mode = generator.choice(["prepend", "append", "importlib"])
    namespaces = generator.random() < 0.3
    files = {"pytest.ini": f"[pytest]\naddopts = --import-mode={mode}\nconsider_namespace_packages = {namespaces}\n"}
    if generator.random() < 0.25:
        files["conftest.py"] = ""
    for member in "ab":
        homes = ["tests", "tests", "tests", f"tests_{member}", "tests/unit", "tests/logging", "test"]
        home = generator.choice([*homes, f"src/acme/{member}/tests"])
        folder = f"libs/{member}/{home}"
        files[f"{folder}/test_{generator.choice([member, 'same'])}.py"] = TEST
        for name in ("__init__.py", "conftest.py"):
            if generator.random() < 0.5:
                files[f"{folder}/{name}"] = ""
    return files


@pytest.mark.parametrize("seed", range(16 * SCALE))
def test_a_clash_is_predicted_where_pytest_has_one(tmp_path, seed):
    assert_matches_pytest(tmp_path, random_suite(random.Random(seed)))


def test_pytest_has_imported_the_modules_that_are_said_to_be_taken(tmp_path):
    assert IMPORTED_BY_PYTEST.issubset(real_run(write(tmp_path / "empty", {"pytest.ini": ""}))["loaded"])


TWO_PACKAGES = {f"libs/{member}/tests/{name}": TEST for member in "ab" for name in ("__init__.py", f"test_{member}.py")}
TWO_FILES = {f"libs/{member}/tests/test_api.py": TEST for member in "ab"}


@pytest.mark.parametrize(
    ("files", "culprit"), [(TWO_PACKAGES, "libs/b/tests/__init__.py"), (TWO_FILES, "libs/b/tests/test_api.py")]
)
def test_a_clash_is_an_error_only_where_the_run_is_declared(tmp_path, files, culprit):
    root = write(tmp_path, MEMBERS | files | {"pytest.ini": ""})
    assert found(root) == found(root, "--env", "tests") == [("pytest-clash", "error", culprit)]
    for member in "ab":
        (finding,) = nslint_json(root / "libs" / member, "check")["findings"]
        assert finding["environments"] == ["tests"]
    assert found(write(root, {"nslint.toml": DECLARED.replace('"."', '"libs/a"')})) == []
    assert found(write(root, {"nslint.toml": ""})) == []


def test_a_clash_is_a_warning_where_code_decides_what_is_collected(tmp_path):
    files = MEMBERS | TWO_FILES | {"conftest.py": "import os\ncollect_ignore = os.environ['SKIP'].split()\n"}
    assert found(write(tmp_path, files)) == [("pytest-clash", "warning", "libs/b/tests/test_api.py")]


@pytest.mark.parametrize(
    ("mode", "rule"), [("prepend", "stray-init"), ("append", "stray-init"), ("importlib", "pytest-clash")]
)
def test_a_test_package_that_takes_the_name_of_the_namespace(tmp_path, mode, rule):
    files = {"libs/a/tests/acme/__init__.py": "", "libs/a/tests/acme/test_it.py": "import acme.b\n"}
    root = write(tmp_path / "repository", MEMBERS | files | {"pytest.ini": f"[pytest]\naddopts = --import-mode={mode}"})
    assert real_run(root)["fails"]
    assert found(root) == [(rule, "error", "libs/a/tests/acme/__init__.py")]
