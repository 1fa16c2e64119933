"""Build each distribution once per mode, with its real backend."""

from __future__ import annotations

import os
import re
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pyproject_hooks import BackendUnavailable, BuildBackendHookCaller, HookMissing

from nslint.files.toml import Table, read_toml
from nslint.model.errors import FileError
from nslint.model.installs import Mode, Step
from nslint.model.names import normalise, required_name
from nslint.model.paths import join
from nslint.repository import Repository
from nslint.verify.installers import Installer, VirtualEnvironment, own_environment
from nslint.verify.processes import Failure, Processes, Shared

# What installers assume of a project that does not say.
_DEFAULT_BACKEND = "setuptools.build_meta:__legacy__"
_DEFAULT_REQUIREMENTS = ("setuptools>=40.8.0",)

_INTO_SITE_PACKAGES = re.compile(r"\A[^/]+\.data/(?:purelib|platlib)/")
_ELSEWHERE = re.compile(r"[^/]+\.(?:data|dist-info)/")


class Wheel(NamedTuple):
    file: Path
    checksums: Mapping[str, int]  # path in site-packages -> the CRC-32 of its contents
    built_in: VirtualEnvironment


class Builds:
    def __init__(
        self,
        repository: Repository,
        copies: Mapping[Mode, Path],
        processes: Processes,
        installer: Installer,
        *,
        isolated: bool,
    ) -> None:
        self._tree = repository.tree
        self._folder_of = {normalise(member.name): member.path for member in repository.kept}
        self._copies = copies
        self._processes = processes
        self._installer = installer
        self._isolated = isolated
        self._environments = Shared(self._new_environment)
        self.wheels = Shared(self._build)

    def _build(self, step: Step) -> Wheel:
        try:
            system = read_toml(self._tree, join(step.distribution, "pyproject.toml")).table("build-system")
            return self._call_backend(step, system)
        except FileError as error:
            reason = error.reason
        except HookMissing as error:
            reason = f"its backend has no {error.hook_name}"
        except BackendUnavailable as error:
            reason = f"its backend, {error.backend_name}, cannot be imported"
        except (Failure, OSError, ValueError, zipfile.BadZipFile) as error:
            reason = str(error).replace(f"{self._copies[step.mode]}{os.sep}", "")
        raise Failure(f"{step.distribution} does not build ({step.mode}): {reason}")

    def _call_backend(self, step: Step, system: Table) -> Wheel:
        kind = "wheel" if step.mode == "wheel" else "editable"
        settings = {"editable_mode": step.mode} if step.mode in ("compat", "strict") else None
        environment = own_environment()
        if self._isolated:
            declared = system.strings("requires")
            requirements = self._resolved(_DEFAULT_REQUIREMENTS if declared is None else declared, step)
            hooks = self._hooks(step, system, self._environments[requirements])
            requirements |= self._resolved(getattr(hooks, f"get_requires_for_build_{kind}")(settings), step)
            environment = self._environments[requirements]
        folder = tempfile.mkdtemp(prefix="built-", dir=self._processes.scratch)
        file = Path(folder, getattr(self._hooks(step, system, environment), f"build_{kind}")(folder, settings))
        return Wheel(file, _checksums(file), environment)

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
        if requirements:
            self._installer.install_requirements(environment, sorted(requirements))
        return environment

    def _hooks(self, step: Step, system: Table, environment: VirtualEnvironment) -> BuildBackendHookCaller:
        source = self._copies[step.mode] / step.distribution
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
    places = {_INTO_SITE_PACKAGES.sub("", member.filename): member.CRC for member in members}
    return {place: checksum for place, checksum in places.items() if not _ELSEWHERE.match(place)}
