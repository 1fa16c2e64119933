"""The oracle: real backends, a real installer and a real interpreter. None of it needs the network."""

import os
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pyproject_hooks
import tomli
from uv import find_uv_bin

# NSLINT_TEST_SCALE=50 is the long mode: every property test tries that many times more examples.
SCALE = int(os.environ.get("NSLINT_TEST_SCALE", "1"))

# uv_build, meson and ninja are programs beside the interpreter, and the environment may not be activated.
os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]


def build(folder, out, mode="wheel", settings=None):
    """Build a wheel or an editable wheel. CalledProcessError if the backend refuses."""
    file = Path(folder, "pyproject.toml")
    system = tomli.loads(file.read_text(encoding="utf-8")).get("build-system", {}) if file.exists() else {}
    hooks = pyproject_hooks.BuildBackendHookCaller(
        str(folder),
        system.get("build-backend", "setuptools.build_meta:__legacy__"),
        runner=pyproject_hooks.quiet_subprocess_runner,
    )
    Path(out).mkdir(parents=True, exist_ok=True)
    return Path(out, getattr(hooks, f"build_{mode}")(str(out), settings))


def python_files(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name for name in archive.namelist() if name.endswith(".py")}


def make_environment(folder):
    """A new, empty virtual environment; returns its interpreter."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", str(folder)], check=True)
    return Path(folder, "Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(python, *wheels):
    """One at a time, so that the last one wins a shared file."""
    for wheel in wheels:
        options = ["-q", "--no-deps", "--no-index", "--no-cache", "--no-config", "--link-mode=copy"]
        subprocess.run([find_uv_bin(), "pip", "install", *options, "-p", str(python), str(wheel)], check=True)
