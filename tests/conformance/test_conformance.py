"""nslint's predictions against the recorded real installs: every wheel, every plan, every verdict."""

import pytest

import nslint
from tests.support.cases import CASES
from tests.support.trees import write
from tests.support.verdicts import mismatches


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_recorded_case(tmp_path, case):
    write(tmp_path, case["files"])

    listed = {each.path: each.files for each in nslint.list_distributions(tmp_path)}
    for folder, wheel in case["wheels"].items():
        assert sorted(name for name in listed[folder] if name.endswith(".py")) == sorted(wheel["files"])

    for plan in case["plans"]:
        traces = nslint.explain(*plan["imports"], path=tmp_path, install=plan["install"], target_python="3.11").modules
        # A recording knows an origin only where the file says ORIGIN.
        origins = {trace.module: trace.origin if trace.origin in case["modules"] else None for trace in traces}
        assert origins == plan["imports"], plan["install"]

    assert list(mismatches(case, nslint.check(tmp_path, target_python="3.11").findings)) == []
