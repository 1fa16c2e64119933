"""Build a case with its real backends, install each of its plans, and import its modules."""

import itertools
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from tests.support.real import build, install, make_environment, python_files
from tests.support.trees import write

# Each import runs in a fork of its own, so that none sees another's sys.modules.
_PROBE = """
import importlib, os, sys
for name in sys.argv[1:]:
    if not os.fork():
        try:
            origin = getattr(importlib.import_module(name), "ORIGIN", "")
        except ImportError:
            origin = ""
        print(name, origin, flush=True)
        os._exit(0)
    os.wait()
"""


def record(case):
    """The case, with `wheels` and `plans` as they are today. CalledProcessError if a build or an import crashes."""
    folders = case["distributions"]
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        # A tree per mode: setuptools leaves a build/ folder behind, which it would discover in the next build.
        trees = {mode: write(scratch / f"for-{mode}", case["files"]) for mode in ("editable", "wheel")}
        built = {
            (mode, folder): build(tree / folder, scratch / "built" / mode / str(index), mode)
            for mode, tree in trees.items()
            for index, folder in enumerate(folders)
        }
        contents = {folder: _python_contents(built["wheel", folder]) for folder in folders}
        wheels = {
            folder: {"name": built["wheel", folder].name.partition("-")[0], "files": sorted(contents[folder])}
            for folder in folders
        }
        python = make_environment(scratch / "environment")
        site_packages = next(scratch.glob("environment/lib/*/site-packages"))
        empty = scratch / "empty"
        empty.mkdir()
        plans = []
        for plan in _plans(case, contents, {folder: _pth_names(built["editable", folder]) for folder in folders}):
            shutil.rmtree(site_packages)
            site_packages.mkdir()
            install(python, *(built[mode, folder] for mode, folder in plan))
            plans.append({"install": plan, "imports": _origins(python, sorted(set(case["modules"].values())), empty)})
    return {**case, "wheels": wheels, "plans": plans}


def _python_contents(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in python_files(wheel)}


def _pth_names(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name for name in archive.namelist() if name.endswith(".pth")}


def _plans(case, contents, pth_names):
    """Every dependency-closed subset, in every mix of modes, and in every order where order can matter."""
    folders = case["distributions"]
    for modes in itertools.product((None, "editable", "wheel"), repeat=len(folders)):
        chosen = {folder: mode for folder, mode in zip(folders, modes, strict=True) if mode}
        required = {other for folder in chosen for other in case.get("requires", {}).get(folder, ())}
        if not chosen or not required <= chosen.keys():
            continue
        wheels = [folder for folder, mode in chosen.items() if mode == "wheel"]
        editables = [folder for folder, mode in chosen.items() if mode == "editable"]
        overwrites = any(
            contents[first][name] != contents[second][name]
            for first, second in itertools.combinations(wheels, 2)
            for name in contents[first].keys() & contents[second].keys()
        )
        displaces = any(pth_names[first] & pth_names[second] for first, second in itertools.combinations(editables, 2))
        for first, last in itertools.product(
            itertools.permutations(editables) if displaces else [editables],
            itertools.permutations(wheels) if overwrites else [wheels],
        ):
            yield [[chosen[folder], folder] for folder in (*first, *last)]


def _origins(python, names, empty):
    # Not -I: a namespace made by -nspkg.pth finds its other portions only after an ordinary start.
    probe = subprocess.run([python, "-EsB", "-c", _PROBE, *names], capture_output=True, cwd=empty)
    origins = dict(line.split(" ", 1) for line in probe.stdout.decode().splitlines())
    if origins.keys() != set(names):
        raise subprocess.CalledProcessError(1, "import", probe.stderr)
    return {name: origins[name] or None for name in names}
