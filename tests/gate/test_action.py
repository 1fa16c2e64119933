"""The GitHub Action's script, run as the runner would run it."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from pre_commit.yaml import yaml_load

from tests.support.acme import BROKEN, HEALTHY, STRAY
from tests.support.trees import clean_environment, commit_all, write

ACTION = yaml_load((Path(__file__).parents[2] / "action.yml").read_text(encoding="utf-8"))

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs bash")


def run_check_step(workspace, **given):
    """The finished process, and the job summary."""
    inputs = {
        name: given.get(name.replace("-", "_"), described["default"]) for name, described in ACTION["inputs"].items()
    }
    values = {f"${{{{ inputs.{name} }}}}": value for name, value in inputs.items()}
    values["${{ steps.install.outputs.command }}"] = shutil.which("nslint", path=sysconfig.get_path("scripts"))
    step = ACTION["runs"]["steps"][-1]
    summary = write(workspace, {"summary.md": ""}) / "summary.md"
    variables = {name: values[expression] for name, expression in step["env"].items()}
    environment = clean_environment(GITHUB_STEP_SUMMARY=str(summary), GITHUB_WORKSPACE=str(workspace), **variables)
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    done = subprocess.run(command, cwd=workspace, env=environment, capture_output=True, text=True)
    return done, summary.read_text(encoding="utf-8")


def test_no_expression_is_pasted_into_a_script():
    assert [step["name"] for step in ACTION["runs"]["steps"] if "${{" in step["run"]] == []


def test_a_healthy_repository_passes(tmp_path):
    assert run_check_step(write(tmp_path, HEALTHY))[0].returncode == 0


def test_a_finding_fails_with_an_annotation_a_summary_and_sarif(tmp_path):
    write(tmp_path / "my python", BROKEN)
    done, summary = run_check_step(commit_all(tmp_path), path="my python", sarif_file="out put.sarif")
    assert done.returncode == 1
    assert done.stdout.startswith(f"::error file=my python/{STRAY},")
    assert "stray-init" in summary
    assert json.loads((tmp_path / "out put.sarif").read_text())["runs"][0]["results"][0]["ruleId"] == "stray-init"


@pytest.mark.parametrize("inputs", [{"since": "HEAD"}, {"args": "--strict\n--exclude */b\n"}])
def test_inputs_reach_the_command(tmp_path, inputs):
    assert run_check_step(commit_all(write(tmp_path, BROKEN)), **inputs)[0].returncode == 0


@pytest.mark.parametrize("name", ["path", "since", "releases", "baseline", "args"])
def test_an_input_stays_text(tmp_path, name):
    done, summary = run_check_step(commit_all(write(tmp_path, BROKEN)), **{name: '"; touch ran; "$(touch ran)'})
    assert (done.returncode, summary) == (2, "")
    assert not (tmp_path / "ran").exists()
