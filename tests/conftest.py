"""Switches for the whole suite."""

import os
import re
from pathlib import Path

import pytest

# With NSLINT_TEST_TOOLS=chromium,cargo a test fails where it would be skipped for a reason that names one of those.
REQUIRED_TOOLS = [tool.strip() for tool in os.environ.get("NSLINT_TEST_TOOLS", "").split(",") if tool.strip()]

# `-m quick`: the recorded installs, and from each part of nslint those files that seldom build or install anything.
QUICK = {
    "": ("api", "command"),
    "audit": ("any_python", "inventory"),
    "backends": ("hooks", "lines", "metadata", "pins", "selection", "setuptools", "version_files"),
    "config": ("schema", "settings"),
    "conformance": ("conformance",),
    "discovery": ("checkouts", "other_layouts", "projects"),
    "environments": ("configured", "poetry_and_pdm", "requirements", "uv_lock"),
    "fixes": ("going_native", "readers", "searches", "writing"),
    "gate": ("any_change", "earlier_versions", "snapshots", "writing"),
    "imports": ("against_importlib",),
    "reports": ("explain", "incomplete", "list_and_rule", "text", "tree"),
    "rules": (
        "blame",
        "entry_points",
        "imports",
        "init_contents",
        "meeting",
        "new_plugins",
        "quiet",
        "roles",
        "seam",
        "wheels",
    ),
    "search": ("remembered_outcomes", "untidy"),
    "verify": ("probe",),
    "why": ("answers", "questions", "which_python"),
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    here = Path(__file__).parent
    files = {here / folder / f"test_{name}.py" for folder, names in QUICK.items() for name in names}
    if missing := sorted(str(file) for file in files if not file.is_file()):
        raise pytest.UsageError(f"QUICK in {__file__} lists files that do not exist: {', '.join(missing)}")
    for item in items:
        if item.path in files:
            item.add_marker(pytest.mark.quick)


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
