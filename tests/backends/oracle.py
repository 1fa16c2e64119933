"""Hold a reader's prediction against what the real backend builds."""

import ast
import contextlib
import io
import os
import re
import shutil
import subprocess
import sysconfig
import warnings
import zipfile
from importlib import import_module
from pathlib import Path

import tomlkit

from nslint.backends import read_distribution
from nslint.backends.project import Project
from nslint.files.toml import read_toml
from nslint.files.tree import memory_tree
from nslint.files.working_tree import working_tree
from nslint.model.errors import FileError
from nslint.model.installs import PathLine, RedirectFinder
from tests.support import real
from tests.support.trees import BACKENDS, write

FOLDER = "libs/one"
NATIVE_BACKENDS = {"maturin": "maturin", "scikit": "scikit_build_core.build", "meson": "mesonpy"}


def settings(backend, tool=None, name="acme-one", **project):
    """The values of a pyproject.toml."""
    module = NATIVE_BACKENDS.get(backend) or BACKENDS[backend][1]
    return {
        "build-system": {"requires": [], "build-backend": module},
        "project": {"name": name, "version": "1.0", "description": "x", **project},
        "tool": tool or {},
    }


def repository(pyproject, sources, texts=None):
    """A project in FOLDER. Each source holds its own path, so that a wheel shows where its files came from."""
    files = {_tree_path(name): f"ORIGIN = {_tree_path(name)!r}\n" for name in sources}
    files |= {_tree_path(name): text for name, text in (texts or {}).items()}
    return files | {f"{FOLDER}/pyproject.toml": tomlkit.dumps(pyproject)}


def read(files, folder=FOLDER):
    """The prediction for files in memory."""
    return _read(
        memory_tree(
            {path: content if isinstance(content, bytes) else content.encode() for path, content in files.items()}
        ),
        folder,
    )


def _read(tree, folder):
    return read_distribution(
        Project(
            tree, folder, read_toml(tree, os.path.normpath(f"{folder}/pyproject.toml").replace(os.sep, "/")), (3, 12)
        )
    )


def _tree_path(name):
    return os.path.normpath(f"{FOLDER}/{name}").replace(os.sep, "/")


def lay_out(root, files, links=None):
    shutil.rmtree(root, ignore_errors=True)
    write(root, files)
    Path(root, ".git").mkdir()  # where hatchling's search for a .gitignore ends
    for name, target in (links or {}).items():
        link = Path(root, FOLDER, name)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(os.path.relpath(Path(root, FOLDER, target), link.parent))
    return root


def predict(root):
    return _read(working_tree(root, use_git=False), FOLDER)


def build_in_process(root, mode):
    """Ten times cheaper than a process for each build. None if the backend refuses."""
    folder, out = Path(root, FOLDER), root.with_name("wheels")
    backend = tomlkit.loads(Path(folder, "pyproject.toml").read_text(encoding="utf-8"))["build-system"]["build-backend"]
    out.mkdir(exist_ok=True)
    before = os.getcwd()
    os.chdir(folder)
    try:
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if backend == "uv_build":  # its hooks need real streams, and start a process anyway
                return _build_with_uv(out, mode)
            return out / getattr(import_module(backend), f"build_{mode}")(str(out))
    except Exception:
        return None
    finally:
        os.chdir(before)


def _build_with_uv(out, mode):
    done = subprocess.run(
        [Path(sysconfig.get_path("scripts"), "uv-build"), f"build-{mode}", str(out)],
        capture_output=True,
        text=True,
        check=True,
    )
    return out / done.stdout.splitlines()[-1]


def build_in_own_process(root, mode):
    """For backends that start compilers and keep state. None if the backend refuses."""
    try:
        return real.build(Path(root, FOLDER), root.with_name(mode), mode)
    except subprocess.CalledProcessError:
        return None


def contents(wheel):
    """Path in the wheel -> text, without metadata."""
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/") and ".dist-info/" not in name]
        return {
            os.path.normpath(name).replace(os.sep, "/"): archive.read(name).decode(errors="replace") for name in names
        }


def origins(files):
    """Path in the wheel -> source file, for the files that say where they came from."""
    return {name: ast.literal_eval(text[9:]) for name, text in files.items() if text.startswith("ORIGIN = ")}


def _predicted_origins(root, files):
    paths = {name: Path(root, source) for name, source in files.items()}
    return origins({name: path.read_text(encoding="utf-8") for name, path in paths.items() if path.is_file()})


def real_editable(root, wheel):
    """Its copied files, and each .pth file with its folders and its table of redirections."""

    def in_tree(path):
        return os.path.relpath(path, root.resolve()).replace(os.sep, "/")

    files = contents(wheel)
    pth_files = {}
    for name in filter(lambda name: name.endswith(".pth"), files):
        folders = [in_tree(line) for line in files[name].splitlines() if not line.startswith("import ")]
        calls = re.findall(r"map_module(\(.*\))", files.get(name.replace(".pth", ".py"), ""))
        redirects = {module: in_tree(path) for module, path in map(ast.literal_eval, calls)}
        pth_files[name] = list(dict.fromkeys(folders)), redirects
    # From Python 3.15 on, some backends write the import line to a .start file instead.
    started = {name.removesuffix(".start") + ".pth": ([], {}) for name in files if name.endswith(".start")}
    return origins(files), started | pth_files


def predicted_editable(root, install):
    pth_files = {
        name: (
            [line.folder for line in lines if isinstance(line, PathLine)],
            next((line.mapping for line in lines if isinstance(line, RedirectFinder)), {}),
        )
        for name, lines in install.pth_files
    }
    return _predicted_origins(root, install.files), pth_files


def assert_agrees(root, build=build_in_process):
    """Compare both modes, refusals included. Returns the prediction, or None for a refusal or a doubt."""
    try:
        distribution = predict(root)
    except FileError as error:
        assert build(root, "wheel") is None, f"the backend builds it, but: {error}"
        return None
    if distribution.doubts:
        return None
    wheel = build(root, "wheel")
    assert (wheel is not None) == ("wheel" in distribution.installs)
    if wheel:
        files = contents(wheel)
        assert _predicted_origins(root, distribution.files) == origins(files)
        assert importable(distribution.files) == importable(files)
    editable = build(root, "editable")
    assert (editable is not None) == ("editable" in distribution.installs)
    if editable:
        copies, pth_files = real_editable(root, editable)
        if distribution.backend == "poetry":  # its lines come in no fixed order
            pth_files = {name: (sorted(folders), redirects) for name, (folders, redirects) in pth_files.items()}
        assert predicted_editable(root, distribution.installs["editable"]) == (copies, pth_files)
    return distribution


def importable(files):
    """The modules' paths, with the platform's tag taken off those that are compiled."""
    kept = (
        name
        for name in files
        if name.endswith((".py", ".so", ".pyd")) and not name.rpartition("/")[2].startswith("lib")
    )
    return {re.sub(r"(\.[^./]+)?\.(so|pyd)$", ".so", name) for name in kept}
