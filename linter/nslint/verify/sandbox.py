"""Install one plan for real, and ask its interpreter where modules come from."""

from __future__ import annotations

import json
import os
import shutil
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Literal, NamedTuple

from nslint.model.installs import Mode, Plan
from nslint.model.names import normalise
from nslint.verify.builds import Builds, Wheel
from nslint.verify.installers import Installer, VirtualEnvironment
from nslint.verify.processes import Processes, StepFailed

# What `site` prints when a line of a `.pth` or `.start` file raises.
_STARTUP_ERRORS = ("Error processing line", "Error in import line", "Error in entry point")


class Setup(NamedTuple):
    """An environment to make."""

    installs: Plan  # without `path` steps
    python_path: tuple[str, ...]  # folders of the tree


class ProbedLocation(NamedTuple):
    kind: Literal["source", "installed", "outside", "namespace", "fails", "undecided"]
    detail: str  # a path in the tree, a path in site-packages, or a reason
    checksum: int | None = None  # of an installed file
    missing: str = ""  # where it fails, the module that Python could not find


class Sandboxes:
    def __init__(self, copies: Mapping[Mode, Path], builds: Builds, processes: Processes, installer: Installer) -> None:
        self._copies = copies
        self._builds = builds
        self._processes = processes
        self._installer = installer

    def locate(self, setup: Setup, modules: Collection[str]) -> dict[str, ProbedLocation]:
        try:
            wheels = [self._builds.wheels[step] for step in setup.installs]
            environment = self._installer.new_environment()
            try:
                install_wheels(self._installer, environment, wheels)
                found = self._probe(environment, setup, modules)
                return {name: self._location(environment, *found[name]) for name in modules}
            finally:
                shutil.rmtree(environment.folder, ignore_errors=True)
        except StepFailed as failure:
            return dict.fromkeys(modules, ProbedLocation("undecided", str(failure)))

    def _probe(self, environment: VirtualEnvironment, setup: Setup, modules: Collection[str]) -> dict[str, list[str]]:
        names, results, empty = (environment.folder / name for name in ("names.json", "results.json", "empty"))
        names.write_text(json.dumps(sorted(modules)), encoding="utf-8")
        empty.mkdir()
        probe = files("nslint.verify").joinpath("probe.py").read_text(encoding="utf-8")
        python_path = os.pathsep.join(str(self._copies["path"] / folder) for folder in setup.python_path)
        command: list[str | Path] = [environment.python, "-c", probe, names, results]
        output = self._processes.run(command, empty, {"PYTHONPATH": python_path})
        if complaints := [line for line in output.splitlines() if line.startswith(_STARTUP_ERRORS)]:
            raise StepFailed(f"Python did not start cleanly: {complaints[0]}")
        found: dict[str, list[str]] = json.loads(results.read_text(encoding="utf-8"))
        return found

    def _location(self, environment: VirtualEnvironment, kind: str, detail: str, missing: str = "") -> ProbedLocation:
        if kind == "namespace":
            return ProbedLocation("namespace", "")
        if kind != "found":
            return ProbedLocation("fails" if kind == "fails" else "undecided", detail, missing=missing)
        file = Path(detail).resolve()
        if file.is_relative_to(environment.site_packages):
            return ProbedLocation(
                "installed", file.relative_to(environment.site_packages).as_posix(), zlib.crc32(file.read_bytes())
            )
        for copy in self._copies.values():
            if file.is_relative_to(copy):
                return ProbedLocation("source", file.relative_to(copy).as_posix())
        return ProbedLocation("outside", detail)


def install_wheels(installer: Installer, environment: VirtualEnvironment, wheels: Sequence[Wheel]) -> None:
    """In their order, and without their dependencies."""
    for batch in _batches(wheels):
        try:
            installer.install_wheels(environment, [wheel.file for wheel in batch])
        except StepFailed as problem:
            raise StepFailed(f"the install failed: {problem}") from None
    # The one outside dependency that belongs to the install itself: the finder that some editable wheels start.
    for wheel in wheels:
        library = wheel.built_in.site_packages / "editables"
        starts_finder = any(path.startswith("_editable_impl_") and path.endswith(".py") for path in wheel.checksums)
        if starts_finder and library.is_dir():
            shutil.copytree(library, environment.site_packages / library.name, dirs_exist_ok=True)


def _batches(wheels: Sequence[Wheel]) -> Iterator[list[Wheel]]:
    """Within one command no installer keeps the order, so a wheel that displaces another starts a new one."""
    batch: list[Wheel] = []
    written: dict[str, int] = {}
    for wheel in wheels:
        overwrites = any(written.get(path, checksum) != checksum for path, checksum in wheel.checksums.items())
        if overwrites or any(normalise(other.project_name) == normalise(wheel.project_name) for other in batch):
            yield batch
            batch, written = [], {}
        batch.append(wheel)
        written |= wheel.checksums
    if batch:
        yield batch
