"""Switches for the whole suite."""

import os
import re

import pytest

# With NSLINT_TEST_TOOLS=chromium,cargo a test fails where it would be skipped for a reason that names one of those.
REQUIRED_TOOLS = [tool.strip() for tool in os.environ.get("NSLINT_TEST_TOOLS", "").split(",") if tool.strip()]


def _fail_if_a_required_tool_is_missing(report):
    if not report.skipped or hasattr(report, "wasxfail"):
        return
    _file, _line, reason = report.longrepr
    if any(re.search(rf"\b{re.escape(tool)}\b", reason, re.IGNORECASE) for tool in REQUIRED_TOOLS):
        report.outcome = "failed"
        report.longrepr = f"{reason}. NSLINT_TEST_TOOLS says that this tool is installed."


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    report = yield
    _fail_if_a_required_tool_is_missing(report)
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    report = yield
    _fail_if_a_required_tool_is_missing(report)
    return report
