"""Build each distribution once per mode, with its real backend."""

from __future__ import annotations

import os
import re
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pyproject_hooks import BackendUnavailable, BuildBackendHookCaller, HookMissing, UnsupportedOperation

from nslint.files.disk_tree import DiskTree
from nslint.files.toml import Table, read_toml
from nslint.model.errors import FileError
from nslint.model.failures import ReleaseSource
from nslint.model.installs import Mode, Step
from nslint.model.names import normalise, required_name
from nslint.model.paths import join
from nslint.repository import Repository
from nslint.verify.installers import Installer, VirtualEnvironment, own_environment
from nslint.verify.processes import ExitedWithError, Processes, Shared, StepFailed
from nslint.verify.releases import check_out
from nslint.verify.scratch_folder import keep_ignore_files_in_force

# What installers assume of a project that does not say.
_DEFAULT_BACKEND = "setuptools.build_meta:__legacy__"
_DEFAULT_REQUIREMENTS = ("setuptools>=40.8.0",)

_INTO_SITE_PACKAGES = re.compile(r"\A[^/]+\.data/(?:purelib|platlib)/")
_ELSEWHERE = re.compile(r"[^/]+\.(?:data|dist-info)/")


class Wheel(NamedTuple):
    file: Path
    checksums: Mapping[str, int]  # path in site-packages -> the CRC-32 of its contents
    built_in: VirtualEnvironment

    @property
    def project_name(self) -> str:
        return self.file.name.partition("-")[0]


class BuildRefused(StepFailed):
    """The backend ran and failed, so the fault is the project's, and not that of the network or of a time limit."""


class _Job(NamedTuple):
    step: Step
    source: Path  # the project's folder in a copy, or its unpacked sdist
    system: Table  # its [build-system]


class Builds:
    def __init__(
        self,
        repository: Repository,
        copies: Mapping[Mode, Path],
        processes: Processes,
        installer: Installer,
        *,
        root: Path,
        isolated: bool,
    ) -> None:
        self._root = root
        self._tree = repository.tree
        self._folder_of = {normalise(member.name): member.path for member in repository.kept}
        self._copies = copies
        self._processes = processes
        self._installer = installer
        self._isolated = isolated
        self._environments = Shared(self._new_environment)
        self.wheels = Shared(self._wheel)
        self.from_sdist = Shared(self._wheel_from_sdist)  # by folder
        self.released = Shared(self._released_wheel)

    def _released_wheel(self, release: ReleaseSource) -> Wheel:
        step = Step("wheel", f"{release.name} {release.version}")
        with self._explained(step, "from its history"):
            source = check_out(self._root, release, self._processes.scratch)
            system = read_toml(DiskTree(str(source)), "pyproject.toml").table("build-system")
            return self._build_wheel(_Job(step, source, system))

    def _wheel(self, step: Step) -> Wheel:
        with self._explained(step, step.mode):
            return self._build_wheel(self._job(step))

    def _wheel_from_sdist(self, folder: str) -> Wheel:
        step = Step("wheel", folder)
        with self._explained(step, "from its sdist"):
            job = self._job(step)
            sdist, _ = self._call_backend(job, "sdist")
            unpacked = sdist.with_name("unpacked")
            with tarfile.open(sdist) as archive:
                archive.extraction_filter = getattr(tarfile, "data_filter", None)
                archive.extractall(unpacked)
            source = next(unpacked.iterdir())
            keep_ignore_files_in_force(unpacked, [source.name])
            return self._build_wheel(job._replace(source=source))

    def _build_wheel(self, job: _Job) -> Wheel:
        file, environment = self._call_backend(job, "wheel" if job.step.mode == "wheel" else "editable")
        return Wheel(file, _checksums(file), environment)

    def _job(self, step: Step) -> _Job:
        system = read_toml(self._tree, join(step.distribution, "pyproject.toml")).table("build-system")
        return _Job(step, self._copies[step.mode] / step.distribution, system)

    @contextmanager
    def _explained(self, step: Step, how: str) -> Iterator[None]:
        """Whatever goes wrong becomes one sentence that names the project."""
        kind: type[StepFailed] = StepFailed
        try:
            yield
            return
        except FileError as error:
            kind, reason = BuildRefused, error.reason
        except HookMissing as error:
            reason = f"its backend has no {error.hook_name}"
        except BackendUnavailable as error:
            kind = BuildRefused if self._isolated else StepFailed
            reason = f"its backend, {error.backend_name}, cannot be imported"
        except (StepFailed, OSError, ValueError, zipfile.BadZipFile, tarfile.TarError, UnsupportedOperation) as error:
            kind = BuildRefused if isinstance(error, ExitedWithError) else StepFailed
            reason = str(error).replace(f"{self._copies[step.mode]}{os.sep}", "")
        raise kind(f"{step.distribution} does not build ({how}): {reason}")

    def _call_backend(self, job: _Job, kind: str) -> tuple[Path, VirtualEnvironment]:
        """Build a wheel, an editable or an sdist. Return its file, and the environment that it was built in."""
        mode = job.step.mode
        settings = {"editable_mode": mode} if mode in ("compat", "strict") else None
        environment = own_environment()
        if self._isolated:
            declared = job.system.strings("requires")
            requirements = self._resolved(_DEFAULT_REQUIREMENTS if declared is None else declared, job.step)
            hooks = self._hooks(job, self._environments[requirements])
            requirements |= self._resolved(getattr(hooks, f"get_requires_for_build_{kind}")(settings), job.step)
            environment = self._environments[requirements]
        folder = tempfile.mkdtemp(prefix="built-", dir=self._processes.scratch)
        name = getattr(self._hooks(job, environment), f"build_{kind}")(folder, settings)
        return Path(folder, name), environment

    def _resolved(self, requirements: Sequence[str], step: Step) -> frozenset[str]:
        """A build plugin that the repository itself holds is taken from there, since it may be published nowhere."""
        resolved = set()
        for requirement in requirements:
            name = required_name(requirement)
            folder = self._folder_of.get(name, step.distribution)
            is_own = folder != step.distribution
            resolved.add(f"{name} @ {(self._copies[step.mode] / folder).as_uri()}" if is_own else requirement)
        return frozenset(resolved)

    def _new_environment(self, requirements: frozenset[str]) -> VirtualEnvironment:
        environment = self._installer.new_environment()
        try:
            if requirements:
                self._installer.install_requirements(environment, sorted(requirements))
        except StepFailed as problem:
            raise StepFailed(f"its build requirements cannot be installed: {problem}") from None
        return environment

    def _hooks(self, job: _Job, environment: VirtualEnvironment) -> BuildBackendHookCaller:
        source, system = job.source, job.system
        # Some backends are programs that stand beside the interpreter.
        programs = os.pathsep.join([str(environment.scripts), *os.get_exec_path()])

        def run(cmd: Sequence[str], cwd: str | None = None, extra_environ: Mapping[str, str] | None = None) -> None:
            self._processes.run(cmd, source, {**(extra_environ or {}), "PATH": programs})

        backend = system.string("build-backend") or _DEFAULT_BACKEND
        return BuildBackendHookCaller(
            str(source), backend, system.strings("backend-path"), run, str(environment.python)
        )


def _checksums(wheel: Path) -> dict[str, int]:
    with zipfile.ZipFile(wheel) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
    places = {_INTO_SITE_PACKAGES.sub("", join(member.filename)): member.CRC for member in members}
    return {place: checksum for place, checksum in places.items() if not _ELSEWHERE.match(place)}
