"""Empty virtual environments, and uv or pip to fill them."""

from __future__ import annotations

import os
import shutil
import sys
import sysconfig
import tempfile
import venv
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from nslint.model.errors import NslintError
from nslint.verify.processes import Processes, StepFailed


class VirtualEnvironment(NamedTuple):
    folder: Path
    python: Path
    scripts: Path
    site_packages: Path


def own_environment() -> VirtualEnvironment:
    """Return the environment that nslint itself runs in."""
    return VirtualEnvironment(
        *map(Path, (sys.prefix, sys.executable, *map(sysconfig.get_path, ("scripts", "purelib"))))
    )


class Installer:
    def __init__(self, processes: Processes) -> None:
        self._processes = processes
        self._scratch = processes.scratch
        self._uv = shutil.which("uv")
        if self._uv is None and find_spec("pip") is None:
            raise NslintError("verify needs an installer: put uv on PATH, or install pip beside nslint")

    def new_environment(self) -> VirtualEnvironment:
        folder = Path(tempfile.mkdtemp(prefix="environment-", dir=self._scratch))
        venv.create(folder, symlinks=os.name != "nt")
        python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        return VirtualEnvironment(folder, python, python.parent, next(folder.rglob("site-packages")).resolve())

    def install_requirements(
        self, environment: VirtualEnvironment, requirements: Sequence[str], *, compiled: bool = True
    ) -> None:
        """Install from the index that the user has configured. `compiled` pays for what is used many times."""
        uv_options, pip_options = (["--compile-bytecode"], []) if compiled else ([], ["--no-compile"])
        self._install(environment, uv_options, pip_options, requirements)

    def install_wheels(self, environment: VirtualEnvironment, wheels: Sequence[Path]) -> None:
        """Install these files and nothing else, whatever the user's configuration says."""
        alone = ["--no-deps", "--no-index", "--force-reinstall"]
        uv_options = [*alone, "--no-config", "--cache-dir", str(self._scratch / "unpacked")]
        pip_options = [*alone, "--isolated", "--no-compile", "--ignore-requires-python"]
        self._install(environment, uv_options, pip_options, [str(wheel) for wheel in wheels])

    def sync(self, environment: VirtualEnvironment, project: Path, *, may_download: bool) -> None:
        """What `uv sync` installs for the requirements of the project in this folder."""
        if self._uv is None:
            raise StepFailed("uv is not on PATH")
        options = ["--no-install-project", "--no-default-groups", *([] if may_download else ["--offline"])]
        command = [self._uv, "sync", "--quiet", "--python", str(environment.python), *options]
        self._processes.run(command, project, {"UV_PROJECT_ENVIRONMENT": str(environment.folder)})

    def _install(
        self, environment: VirtualEnvironment, uv_options: list[str], pip_options: list[str], wanted: Sequence[str]
    ) -> None:
        target = ["--python", str(environment.python)]
        if self._uv:
            command = [self._uv, "pip", "install", *target, *uv_options]
        else:
            command = [sys.executable, "-m", "pip", *target, "install", "--disable-pip-version-check", *pip_options]
        self._processes.run([*command, "--quiet", "--", *wanted], self._scratch)
