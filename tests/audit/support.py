"""Small wheels, sdists and environments for the audit tests."""

import base64
import hashlib
import io
import json
import os
import subprocess
import sys
import sysconfig
import tarfile
import zipfile
from pathlib import Path

from uv import find_uv_bin

from tests.support.trees import clean_environment, nslint_json, write

_FIND_SPECS = """
import importlib.util, json, sys
def origin(name):
    try:
        spec = importlib.util.find_spec(name)
    except (ImportError, ValueError):
        return None
    return spec and spec.origin
print(json.dumps({name: origin(name) for name in sys.argv[1:]}))
"""


def wheel_files(name, files, headers="", version="1.0"):
    """`files`, with the `.dist-info` folder that makes them a wheel."""
    info = f"{name.replace('-', '_')}-{version}.dist-info"
    files = files | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{headers}\nName: not a header\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    rows = [f"{path},sha256={_digest(text)},{len(text.encode())}\n" for path, text in files.items()]
    return files | {f"{info}/RECORD": "".join(rows) + f"{info}/RECORD,,\n"}


def _digest(text):
    return base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).decode().rstrip("=")


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def write_wheel(folder, name, files, headers=""):
    return write_zip(folder / f"{name.replace('-', '_')}-1.0-py3-none-any.whl", wheel_files(name, files, headers))


def write_tar(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
    return path


def run_installer(installer, python, command, *arguments):
    """Run pip or uv on an environment, offline, with the backends of the one that runs the tests."""
    if installer == "pip":
        start = [sys.executable, "-m", "pip", "--isolated", "--python", python, command, "-q"]
        start += ["-y"] if command == "uninstall" else []
    else:
        start = [find_uv_bin(), "pip", command, "-q", "--no-config", "--no-cache", "-p", python]
    if command == "install":
        start += ["--no-index", "--no-deps", "--no-build-isolation"]
    backends = {"PYTHONPATH": sysconfig.get_path("purelib")} if any(map(os.path.isdir, arguments)) else {}
    subprocess.run([*map(str, start), *map(str, arguments)], check=True, env=clean_environment(**backends))


def site_packages(environment):
    return next(Path(environment).glob("Lib/site-packages" if os.name == "nt" else "lib/*/site-packages"))


def written_environment(root, files, version="3.12.8", site="lib/python3.12/site-packages"):
    """An environment at `root/env` with no interpreter, for the layouts and versions that cannot be made here."""
    return write(root, {"env/pyvenv.cfg": f"version = {version}\n"} | {f"env/{site}/{k}": v for k, v in files.items()})


def real_origins(python, modules):
    done = subprocess.run([python, "-I", "-c", _FIND_SPECS, *modules], check=True, capture_output=True, text=True)
    return {name: origin and Path(origin).resolve() for name, origin in json.loads(done.stdout).items()}


def origins(root, *arguments):
    return {name: found["origin"] for name, found in nslint_json(root, "explain", *arguments)["modules"].items()}


def explained_origins(folder, environment, modules):
    found = origins(folder, *modules, "--venv", environment)
    return {name: origin and Path(folder, origin).resolve() for name, origin in found.items()}


def findings(root, *arguments):
    return nslint_json(root, "check", *arguments)["findings"]


def summary(root, *arguments):
    return sorted((found["rule"], found["severity"], found["path"]) for found in findings(root, *arguments))
