"""Real wheels, built straight from a folder and through its sdist. As a script, it builds many in one process."""

import contextlib
import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import warnings
import zipfile
from importlib import import_module
from pathlib import Path

import tomli


def really_built(folders):
    """For each, the files of its `direct` wheel and of that `from sdist`, or None for a build that fails."""
    done = subprocess.run([sys.executable, __file__, *map(str, folders)], capture_output=True, text=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def _build(folder, kind, out):
    os.chdir(folder)
    file = Path("pyproject.toml")
    system = tomli.loads(file.read_text(encoding="utf-8")).get("build-system", {}) if file.exists() else {}
    backend = system.get("build-backend", "setuptools.build_meta")
    try:
        if backend == "uv_build":  # its hooks need real streams
            done = subprocess.run(["uv-build", f"build-{kind}", out], capture_output=True, text=True, check=True)
            return Path(out, done.stdout.splitlines()[-1])
        return Path(out, getattr(import_module(backend), f"build_{kind}")(out))
    except (Exception, SystemExit):
        return None


def _files(wheel):
    if wheel is None:
        return None
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if not name.endswith(("/", ".pth")) and ".dist-info/" not in name]
        return sorted(os.path.normpath(name).replace(os.sep, "/") for name in names)


def _outcome(folder):
    with contextlib.redirect_stdout(io.StringIO()), tempfile.TemporaryDirectory(prefix="sdist") as out:
        sdist = _build(folder, "sdist", out)
        outcome = {"has sdist": bool(sdist), "direct": _files(_build(folder, "wheel", out)), "from sdist": None}
        if sdist:
            try:
                with tarfile.open(sdist) as archive:
                    archive.extractall(Path(out, "unpacked"))
            except OSError:  # it has a file and a folder of one name
                outcome["has sdist"] = False
            else:
                outcome["from sdist"] = _files(_build(next(Path(out, "unpacked").iterdir()), "wheel", out))
        os.chdir(folder)
        return outcome


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print("\n" + json.dumps([_outcome(folder) for folder in sys.argv[1:]]))
