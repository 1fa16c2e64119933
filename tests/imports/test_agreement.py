"""`check`, `check --venv` and `why` say what the interpreter does, after a real build and a real install."""

import random
import subprocess
import sys
from typing import NamedTuple

import pytest
from hatchling.builders.wheel import WheelBuilder
from uv import find_uv_bin

import nslint
from tests.imports.scenarios import MISTAKES, WEB, WORKS, WORKS_AT_RUN_TIME, Scenario
from tests.support.real import SCALE
from tests.support.trees import project, write

SEEDS = pytest.mark.parametrize("seed", range(SCALE))
# The text of `__init__.py` and of `api.py`, by which the package comes to run `page.py`.
WAYS_IN = (
    ("from . import page\n", ""),
    ("import acme.web.api\n", "from .page import *\n"),
    ("from .api import *\n", "__all__ = []\nimport os, acme.web.page as page\n"),
)
OUTSIDE = {"fastjson": [], "client": ["fastjson"], "plain": []}


class Verdicts(NamedTuple):
    interpreter: subprocess.CompletedProcess
    check: nslint.Report
    venv: nslint.Report
    why: nslint.Diagnosis


def build_wheels(root, out):
    for folder in root.iterdir():
        list(WheelBuilder(str(folder)).build(directory=str(out), versions=["standard"]))


def uv(*arguments):
    subprocess.run([find_uv_bin(), *arguments, "-q", "--no-config", "--no-cache"], check=True)


@pytest.fixture(scope="session")
def index(tmp_path_factory):
    root, wheels = tmp_path_factory.mktemp("outside"), tmp_path_factory.mktemp("index")
    for name, requires in OUTSIDE.items():
        write(root, project(name, {f"{name}/__init__.py": ""}, requires))
    build_wheels(root, wheels)
    return wheels


def repository(scenario, rng):
    """The seed chooses how the package gets to the code, and how the files are saved."""
    init, api = rng.choice(WAYS_IN)
    sources = {"acme/web/__init__.py": init, "acme/web/api.py": api, "acme/web/page.py": scenario.code}
    files = project("web", sources, ["acme-core", *scenario.requires], "acme-web", scenario.settings)
    files |= project("core", {"acme/core/__init__.py": "RATE = 1\n"}, name="acme-core")
    files |= project("mail", {"acme/mail/__init__.py": "import fastjson\n"}, ["fastjson"], "acme-mail")
    mark, line_end = rng.choice([("", "\n"), ("\ufeff", "\n"), ("", "\r\n")])
    return {
        path: mark + text.replace("\n", line_end) if path.endswith(".py") else text
        for path, text in (files | scenario.files).items()
    }


@pytest.fixture
def ask(index, tmp_path, monkeypatch, request):
    def verdicts(scenario, statement="import acme.web"):
        root = write(tmp_path / "repository", repository(scenario, random.Random(request.node.name)))
        venv = tmp_path / "venv"
        build_wheels(root, tmp_path / "wheels")
        uv("venv", "-p", sys.executable, venv)
        [wheel] = (tmp_path / "wheels").glob("acme_web-*")
        uv("pip", "install", "-p", venv, "--no-index", "-f", index, "-f", wheel.parent, wheel)
        python = venv / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
        monkeypatch.chdir(tmp_path)
        monkeypatch.delenv("PYTHONPATH", raising=False)
        return Verdicts(
            subprocess.run([python, "-B", "-c", statement], capture_output=True, text=True),
            nslint.check(root),
            nslint.check(venv=venv),
            nslint.why(statement, venv=venv),
        )

    return verdicts


def rules(findings):
    return [finding.rule for finding in findings]


@SEEDS
@pytest.mark.parametrize(("rule", "name"), [(rule, name) for rule, named in MISTAKES.items() for name in named])
def test_all_report_a_mistake(ask, rule, name, seed):
    interpreter, check, venv, why = ask(MISTAKES[rule][name])
    assert interpreter.returncode == 1
    assert rules(check.findings) == rules(check.errors) == [rule]
    assert len(venv.errors) == 1
    assert why.imports is False
    last = why.chain[-1]
    assert f'{last.path.rpartition("/")[2]}", line {last.line}' in interpreter.stderr
    assert check.errors[0].path.startswith(WEB) and check.errors[0].line == last.line


@SEEDS
@pytest.mark.parametrize("name", WORKS)
def test_all_pass_a_look_alike(ask, name, seed):
    interpreter, check, venv, why = ask(WORKS[name])
    assert interpreter.stderr == ""
    assert (check.findings, check.unjudged) == ((), ())
    assert (venv.findings, venv.unjudged) == ((), ())
    assert why.imports is True


@SEEDS
@pytest.mark.parametrize("name", WORKS_AT_RUN_TIME)
def test_what_only_running_shows_is_counted_and_is_no_finding(ask, name, seed):
    interpreter, check, venv, why = ask(WORKS_AT_RUN_TIME[name])
    assert interpreter.stderr == ""
    assert check.findings == venv.findings == ()
    assert [unjudged.path for unjudged in check.unjudged] == [f"{WEB}/page.py"]
    assert why.imports is not False


@SEEDS
def test_a_cycle_that_fails_in_only_one_order(ask, seed):
    modules = {"first": "FIRST = 1\nfrom .second import SECOND\n", "second": "from .first import FIRST\nSECOND = 1\n"}
    scenario = Scenario("def main(): ...\n", {f"{WEB}/{name}.py": text for name, text in modules.items()})
    interpreter, check, venv, why = ask(scenario, "import acme.web.second")
    assert "circular import" in interpreter.stderr
    assert rules(check.findings) == rules(venv.findings) == ["import-cycle"]
    assert why.imports is False


@SEEDS
@pytest.mark.parametrize(("attribute", "works"), [("main", True), ("Main", False)])
def test_the_attribute_of_an_entry_point(ask, attribute, works, seed):
    scenario = Scenario("def main(): ...\n", settings=f'[project.scripts]\nweb = "acme.web.page:{attribute}"')
    interpreter, check, venv, why = ask(scenario, f"from acme.web.page import {attribute}")
    assert (interpreter.returncode == 0) is why.imports is works
    assert rules(check.errors) == rules(venv.errors) == ([] if works else ["broken-entry-point"])


@SEEDS
def test_an_empty_package_none_of_whose_modules_import(ask, seed):
    files = {f"{WEB}/__init__.py": "", f"{WEB}/api.py": ""}
    interpreter, check, venv, why = ask(Scenario("import acme.mail\ndef main(): ...\n", files), "import acme.web.page")
    assert "No module named 'acme.mail'" in interpreter.stderr
    assert (rules(check.errors), len(venv.errors), why.imports) == (["undeclared-sibling"], 1, False)


@SEEDS
@pytest.mark.parametrize(
    "code", ["import os\nif os.sep:\n    from . import first\n", "def load():\n    from . import first\nload()\n"]
)
def test_a_cycle_that_an_import_which_may_not_run_enters_first(ask, code, seed):
    modules = {"first": "FIRST = 1\nfrom .second import SECOND\n", "second": "from .first import FIRST\nSECOND = 1\n"}
    files = {f"{WEB}/{name}.py": text for name, text in modules.items()}
    interpreter, check, venv, why = ask(Scenario(code, files), "import acme.web.second")
    assert interpreter.stderr == ""
    assert check.findings == venv.findings == ()
    assert [unjudged.module for unjudged in check.unjudged] == ["acme.web.second.SECOND"]
    assert why.imports is not False
