"""The benchmarks run, and on trees that hold the faults that they are meant to."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import nslint
from nslint.model.names import lineage
from tests.support import trees
from tests.support.trees import project, write

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"


def run(script, *arguments):
    command = [sys.executable, BENCHMARKS / script, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    ("shape", "rules"),
    [
        ("healthy", []),
        ("one-stray", ["stray-init"]),
        ("chain", ["stray-init"]),
        ("pkgutil", ["mixed-styles"]),
        ("all-stray", ["order-dependent"] * 6),
        ("editable-list", ["stray-init"]),
        ("data-files", ["unshipped-data"] * 6),
    ],
)
def test_generated_shapes(tmp_path, shape, rules):
    run("generate.py", tmp_path / "tree", "--distributions", "6", "--shape", shape)
    report = nslint.check(tmp_path / "tree")
    assert (report.checked, [finding.rule for finding in report.findings]) == (6, rules)


@pytest.mark.skipif(not hasattr(os, "wait4"), reason="measures with wait4")
def test_scaling_prints_a_table():
    table = run("speed.py", "scaling", "--distributions", "2", "--rounds", "1", "--shape", "chain")
    heading, _, row = table.splitlines()
    assert "20 distributions" in heading
    assert row.startswith("| chain |") and row.endswith(" MB |")


def test_every_kind_of_mistake_is_planted_in_a_copy_and_reported(tmp_path):
    core = {"acme/core/__init__.py": "", "acme/core/rates.py": "def rate(): ...\n"}
    web = {
        "acme/web/__init__.py": "from .page import show\ndef start(): ...\n",
        "acme/web/page.py": "from acme.core.rates import rate\ndef show(): ...\n",
    }
    command = '[project.scripts]\nweb = "acme.web.page:show"'
    write(tmp_path, project("core", core, name="acme-core") | project("web", web, ["acme-core"], "acme-web", command))
    table = run("planted.py", "--count", "1", tmp_path)
    assert "| all | 11 | 11 | 10 | 2 | 0 |" in table  # requiring the sibling would make a cycle, so that is a warning
    assert nslint.check(tmp_path).findings == ()


def test_a_healthy_check_loads_nothing_that_only_rarer_runs_need(tmp_path):
    """Most of a small check's time goes to imports."""
    run("generate.py", tmp_path / "healthy", "--distributions", "3", "--shape", "healthy")
    log = trees.nslint(tmp_path / "healthy", "check", PYTHONVERBOSE="1").stderr
    loaded = {package for name in re.findall(r"^import '(.*)' #", log, re.MULTILINE) for package in lineage(name)}
    assert {"nslint.backends.setuptools", "nslint.analysis.follower"} <= loaded
    libraries = {"libcst", "tomlkit", "rich", "jinja2", "pathspec", "packaging.requirements", "multiprocessing"}
    own = {"fixes", "gate", "releases", "installed", "diagnosis", "verify", "reports.reproduce", "search.suspects"}
    own |= {"backends.scripts", "backends.setuptools.script.statements"}
    assert loaded & {*libraries, *(f"nslint.{name}" for name in own)} == set()
