"""nslint's predictions against real installs: every wheel, every plan, every verdict."""

import os

import pytest

import nslint
from tests.conformance.recording import record
from tests.support.cases import CASES
from tests.support.monorepos import random_case
from tests.support.real import SCALE
from tests.support.shortcuts import search_as
from tests.support.trees import write
from tests.support.verdicts import mismatches


def assert_conforms(case, root, **options):
    write(root, case["files"])

    listed = {member.path: member.files for member in nslint.list_distributions(root)}
    for folder, wheel in case["wheels"].items():
        assert sorted(name for name in listed[folder] if name.endswith(".py")) == sorted(wheel["files"])

    for plan in case["plans"]:
        traces = nslint.explain(*plan["imports"], path=root, install=plan["install"], **options).modules
        # A recording knows an origin only where the file says ORIGIN.
        origins = {trace.module: trace.origin if trace.origin in case["modules"] else None for trace in traces}
        assert origins == plan["imports"], plan["install"]

    assert list(mismatches(case, nslint.check(root, **options).findings)) == []


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_recorded_case(tmp_path, monkeypatch, case):
    assert_conforms(case, tmp_path, target_python="3.11")
    search_as("as if large", monkeypatch)
    assert list(mismatches(case, nslint.check(tmp_path, target_python="3.11").findings)) == []


@pytest.mark.skipif(not hasattr(os, "fork"), reason="recording forks")
@pytest.mark.filterwarnings("ignore::pyproject_hooks.BuildBackendWarning")
@pytest.mark.parametrize("seed", range(2 * SCALE))
def test_random_monorepo(tmp_path, seed):
    assert_conforms(record(random_case(seed, most=min(2 + seed // 2, 4))), tmp_path)  # the quick ones are pairs
