"""Follow each `fix:` line that spells out an edit. Real builds and installs judge what comes of it."""

import json
import shutil
import subprocess
import sysconfig
import tarfile
from pathlib import Path

import pyproject_hooks
import pytest
import tomli
from uv import find_uv_bin

from nslint.cli import main
from nslint_rules import RULES
from tests.fixes.advised import CASES
from tests.fixes.following import follow
from tests.support.real import build, make_environment
from tests.support.trees import clean_environment, project, write

pytestmark = pytest.mark.filterwarnings("ignore::pyproject_hooks.BuildBackendWarning")

# Their lines ask for a decision, such as a new name or a new home for some code, or are about no file of a project.
SPELL_OUT_NO_EDIT = {
    *("broken-install", "case-collision", "duplicate-name", "editable-differs", "file-collision", "lost-module"),
    *("missing-host-init", "module-shadows-namespace", "order-dependent", "pytest-clash", "skipped-init-code"),
    *("stdlib-shadow", "undetermined", "unused-ignore", "import-cycle"),
    *("breaks-released", "moved-module"),
    "bound-too-low",  # it needs a history, so tests/releases tries its line
    "uninstalled-member",  # only `uv sync` shows it, so the last test follows it
}

NOT_TO_BE_SHIPPED = {"docs.conf", "examples.simple", "tools.release", "acme.tax.tests.check"}

# Each statement is tried as in a fresh process: nothing that an earlier one imported is left.
PROBE = """
import json, sys
loaded, working = set(sys.modules), []
for statement in sys.argv[1:]:
    try:
        exec(statement, {})
        working.append(statement)
    except Exception:
        pass
    for name in sys.modules.keys() - loaded:
        if not name.partition(".")[0] in sys.stdlib_module_names:
            del sys.modules[name]
print(json.dumps(working))
"""


def test_every_rule_that_spells_out_an_edit_has_a_case():
    assert {case.rule for case in CASES.values()} == RULES.keys() - SPELL_OUT_NO_EDIT


def findings_of(root, rule):
    report = root.with_suffix(".json")
    main(["check", "--no-git", "--format", "json", "--output", str(report), str(root)])
    return [finding for finding in json.loads(report.read_text())["findings"] if finding["rule"] == rule]


def unpacked_sdist(folder, scratch):
    backend = tomli.loads((folder / "pyproject.toml").read_text())["build-system"]["build-backend"]
    name = pyproject_hooks.BuildBackendHookCaller(str(folder), backend).build_sdist(str(scratch))
    with tarfile.open(scratch / name) as archive:
        archive.extractall(scratch, filter="data")
    return scratch / name.removesuffix(".tar.gz")


def working_after_install(root, case, statements):
    """Install a copy of the repository into a new environment, and see which statements work there."""
    scratch = root.with_name(f"{root.name}-install")
    wheels = []
    for folder in filter(Path.is_dir, sorted(shutil.copytree(root, scratch / "copy").iterdir())):
        source = unpacked_sdist(folder, scratch) if case.mode == "sdist" else folder
        try:
            wheels.append(build(source, scratch / "wheels", "editable" if case.mode == "editable" else "wheel"))
        except (subprocess.CalledProcessError, pyproject_hooks.BackendUnavailable):
            return set()
    for name in case.outside:
        build(write(scratch, project(name, {f"{name}.py": ""})) / name, scratch / "wheels")
    python = make_environment(scratch / "venv")
    options = ["-q", "--no-index", "--no-cache", "--no-config", "--find-links", scratch / "wheels", "-p", python]
    if subprocess.run([find_uv_bin(), "pip", "install", *options, *(case.wanted or wheels)]).returncode:
        return set()
    return set(json.loads(subprocess.check_output([python, "-IBc", PROBE, *statements], env=clean_environment())))


def module_names(case):
    """Every name under which one of the case's Python files could get installed."""
    for path in case.files:
        if path.endswith(".py"):
            parts = path.removesuffix(".py").removesuffix("/__init__").split("/")[1:]
            yield from (".".join(parts[start:]) for start in range(len(parts)))


@pytest.mark.parametrize("name", CASES)
def test_the_edit_cures_the_import_and_breaks_no_other(tmp_path, name, monkeypatch):
    case = CASES[name]
    broken, mended = (write(tmp_path / state, case.files) for state in ("broken", "mended"))
    monkeypatch.chdir(mended)
    [finding] = findings_of(mended, case.rule)

    follow(finding, mended)

    assert findings_of(mended, case.rule) == [], finding["fix"]
    imports = {f"__import__({module!r})": module for module in module_names(case)}
    before, after = (working_after_install(root, case, [*imports, case.cured]) for root in (broken, mended))
    assert (case.cured in before, case.cured in after) == (not case.cured, True), finding["fix"]
    assert NOT_TO_BE_SHIPPED.isdisjoint(imports.get(text) for text in after - before), finding["fix"]
    assert {imports[text] for text in before - after} <= set(case.lost), finding["fix"]


def test_uv_installs_a_member_once_it_is_a_package(tmp_path, monkeypatch):
    files = project("common", {"common/__init__.py": ""}, tail="[tool.uv]\npackage = false")
    files |= project(
        "web", {"web.py": "import common\n"}, ["common"], tail="[tool.uv.sources]\ncommon.path = '../common'"
    )
    root = write(tmp_path / "root", files)
    monkeypatch.chdir(root)
    backends = clean_environment(PYTHONPATH=sysconfig.get_path("purelib"))
    options = ["--isolated", "--offline", "--no-cache", "--no-build-isolation", "--project", root / "web"]
    command = [find_uv_bin(), "run", *options, "python", "-Ic", "import web"]
    assert b"No module named 'common'" in subprocess.run(command, env=backends, capture_output=True).stderr

    [finding] = findings_of(root, "uninstalled-member")
    follow(finding, root)

    subprocess.run(command, env=backends, check=True)
