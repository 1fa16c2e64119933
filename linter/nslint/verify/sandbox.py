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
from nslint.verify.builds import Builds, Wheel
from nslint.verify.installers import Installer, VirtualEnvironment
from nslint.verify.processes import Failure, Processes

# What `site` prints when a line of a `.pth` or `.start` file raises.
_STARTUP_ERRORS = ("Error processing line", "Error in import line", "Error in entry point")


class Setup(NamedTuple):
    """An environment to make."""

    installs: Plan  # without `path` steps
    python_path: tuple[str, ...]  # folders of the tree


class Location(NamedTuple):
    kind: Literal["source", "installed", "outside", "namespace", "fails", "undecided"]
    detail: str  # a path in the tree, a path in site-packages, or a reason
    checksum: int | None = None  # of an installed file


class Sandboxes:
    def __init__(self, copies: Mapping[Mode, Path], builds: Builds, processes: Processes, installer: Installer) -> None:
        self._copies = copies
        self._builds = builds
        self._processes = processes
        self._installer = installer

    def locate(self, setup: Setup, modules: Collection[str]) -> dict[str, Location]:
        try:
            wheels = [self._builds.wheels[step] for step in setup.installs]
            environment = self._installer.new_environment()
            try:
                self._install(environment, wheels)
                found = self._probe(environment, setup, modules)
                return {name: self._location(environment, *found[name]) for name in modules}
            finally:
                shutil.rmtree(environment.folder, ignore_errors=True)
        except Failure as failure:
            return dict.fromkeys(modules, Location("undecided", str(failure)))

    def _install(self, environment: VirtualEnvironment, wheels: Sequence[Wheel]) -> None:
        for batch in _batches(wheels):
            try:
                self._installer.install_wheels(environment, batch)
            except Failure as failure:
                raise Failure(f"the install failed: {failure}") from None
        # The one outside dependency that belongs to the install itself: the finder that some editable wheels start.
        for wheel in wheels:
            library = wheel.built_in.site_packages / "editables"
            if library.is_dir() and any(
                path.startswith("_editable_impl_") and path.endswith(".py") for path in wheel.checksums
            ):
                shutil.copytree(library, environment.site_packages / library.name, dirs_exist_ok=True)

    def _probe(self, environment: VirtualEnvironment, setup: Setup, modules: Collection[str]) -> dict[str, list[str]]:
        names, results, empty = (environment.folder / name for name in ("names.json", "results.json", "empty"))
        names.write_text(json.dumps(sorted(modules)), encoding="utf-8")
        empty.mkdir()
        probe = files("nslint.verify").joinpath("probe.py").read_text(encoding="utf-8")
        python_path = os.pathsep.join(str(self._copies["path"] / folder) for folder in setup.python_path)
        command: list[str | Path] = [environment.python, "-c", probe, names, results]
        output = self._processes.run(command, empty, {"PYTHONPATH": python_path})
        if complaints := [line for line in output.splitlines() if line.startswith(_STARTUP_ERRORS)]:
            raise Failure(f"Python did not start cleanly: {complaints[0]}")
        found: dict[str, list[str]] = json.loads(results.read_text(encoding="utf-8"))
        return found

    def _location(self, environment: VirtualEnvironment, kind: str, detail: str) -> Location:
        if kind == "namespace":
            return Location("namespace", "")
        if kind != "found":
            return Location("fails" if kind == "fails" else "undecided", detail)
        file = Path(detail).resolve()
        if file.is_relative_to(environment.site_packages):
            return Location(
                "installed", file.relative_to(environment.site_packages).as_posix(), zlib.crc32(file.read_bytes())
            )
        for copy in self._copies.values():
            if file.is_relative_to(copy):
                return Location("source", file.relative_to(copy).as_posix())
        return Location("outside", detail)


def _batches(wheels: Sequence[Wheel]) -> Iterator[list[Path]]:
    """Within one command no installer keeps the order, so a wheel that overwrites another starts a new command."""
    batch: list[Path] = []
    written: dict[str, int] = {}
    for wheel in wheels:
        if any(written.get(path, checksum) != checksum for path, checksum in wheel.checksums.items()):
            yield batch
            batch, written = [], {}
        batch.append(wheel.file)
        written |= wheel.checksums
    if batch:
        yield batch
