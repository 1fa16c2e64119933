"""The benchmarks run, and on trees that hold the faults that they are meant to."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import nslint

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
