"""Random projects whose `__init__.py` has other readers are really built and imported, before and after a fix."""

import os
import random
import shutil
import subprocess
import sys
import zipfile

import pyproject_hooks
import pytest
import tomli

import nslint
from nslint.cli import main
from tests.fixes.readers import INIT, PROJECTS
from tests.support.acme import plugin
from tests.support.real import SCALE, build
from tests.support.trees import clean_environment, commit_all, write

pytestmark = pytest.mark.filterwarnings("ignore::pyproject_hooks.BuildBackendWarning")


def installed(folder, scratch):
    """Build a copy, and unpack the wheel. Returns the folder that holds it, and the wheel's own files."""
    copy = shutil.copytree(folder.parent, scratch / "copy", ignore=shutil.ignore_patterns(".git")) / folder.name
    settings = tomli.loads((copy / "pyproject.toml").read_text()) if (copy / "pyproject.toml").exists() else {}
    if "sdist" in str(settings):
        backend = settings["build-system"]["build-backend"]
        pyproject_hooks.BuildBackendHookCaller(str(copy), backend).build_sdist(str(scratch))
    with zipfile.ZipFile(build(copy, scratch)) as wheel:
        wheel.extractall(scratch / "site")
        return scratch / "site", {name for name in wheel.namelist() if ".dist-info/" not in name and ".pth" not in name}


def runs(arguments, folder, *path):
    variables = clean_environment(PYTHONPATH=os.pathsep.join(map(str, path)), PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    return (
        subprocess.run([sys.executable, "-B", *arguments], cwd=folder, env=variables, capture_output=True).returncode
        == 0
    )


@pytest.mark.parametrize("seed", range(len(PROJECTS) * SCALE))
def test_what_built_and_imported_still_does(tmp_path, seed):
    dice = random.Random(seed)
    project = PROJECTS[seed % len(PROJECTS)](dice)
    if project.program and not shutil.which(project.program):
        pytest.skip(f"{project.program} is not installed")
    root = write(tmp_path / "root", plugin("a", "a") | plugin("z", "z"))
    line_end = dice.choice(["\n", "\r\n"])
    files = {"src/acme/own/__init__.py": "x = 1\n"} | project.files
    own = write(root / "own", {path: text.replace("\n", line_end) for path, text in files.items()})
    commit_all(root)
    original = (own / INIT).read_bytes()
    site, held = installed(own, tmp_path / "before")
    assert runs(["-c", "import acme.own"], tmp_path, site)
    findings = [finding for finding in nslint.check(root).findings if finding.path == f"own/{INIT}"]
    assert [finding.fixable for finding in findings] == [project.outcome != "declined"]

    main(["check", "--fix", "--output", str(tmp_path / "report"), str(root)])

    now = (own / INIT).read_bytes() if (own / INIT).exists() else None
    assert project.outcome == ("deleted" if now is None else "declined" if now == original else "extended")
    if project.outcome == "declined":
        assert any("left to you" in note or "does not help" in note for note in findings[0].notes)
        return
    site, holds = installed(own, tmp_path / "after")
    assert holds == (held - {"acme/__init__.py"} if now is None else held)
    for path in ((site, root / "a/src"), (root / "a/src", site)):
        assert runs(["-c", "import acme.own, acme.a"], tmp_path, *path)
    if any("test_" in path for path in files):
        assert runs(["-m", "pytest", "-p", "no:cacheprovider"], own)
