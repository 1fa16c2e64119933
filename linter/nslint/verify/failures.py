"""Try a `Failure`: make the install that it names, run what it says will fail, and compare the error."""

from __future__ import annotations

import json
import shutil
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from nslint.model.failures import Failure, Mix
from nslint.model.installs import Mode, Plan
from nslint.model.names import is_at_or_below, lineage, module_name, normalise
from nslint.reports.reproduce.failures import failing_code, plan_of, runs_code
from nslint.reports.reproduce.probe import import_statement
from nslint.repository import Repository
from nslint.requirements.clean_install import Requirements
from nslint.verify.builds import BuildRefused, Builds, Wheel
from nslint.verify.installers import Installer, VirtualEnvironment
from nslint.verify.processes import Processes, StepFailed
from nslint.verify.releases import conflict_among
from nslint.verify.results import Outcome, Trial
from nslint.verify.sandbox import install_wheels


class _Raised(NamedTuple):
    error: str  # the exception's class
    message: str
    subject: str  # the module of an ImportError, or the file of an OSError

    def __str__(self) -> str:
        return f"{self.error}: {self.message}" if self.message else self.error


class FailurePlans:
    """What each failure needs installed."""

    def __init__(self, repository: Repository) -> None:
        self._requirements = Requirements(repository)
        self._kept = repository.kept

    def plan(self, failure: Failure) -> Plan:
        return plan_of(failure, self._requirements)

    def from_index(self, failure: Failure) -> list[str]:
        """The requirements that no wheel of the plan meets."""
        if not runs_code(failure):
            return []
        planned = [step.distribution for step in self.plan(failure)]
        install = self._requirements.clean_install(planned)
        others = (install.on_members[folder] for folder in install.members if folder not in planned)
        dynamic = [] if install.is_known else ["what the build adds"]
        return [*install.outside, *(text for requirements in others for text in requirements), *dynamic]

    def is_in_sibling(self, failure: Failure) -> bool:
        """Whether the missing module is another distribution's, which a dependency might bring."""
        others = (member for member in self._kept if member.path != failure.distribution)
        names = (module_name(file) or "" for member in others for file in member.files)
        return any(is_at_or_below(name, failure.missing) for name in names)


class FailureTrials:
    def __init__(
        self,
        plans: FailurePlans,
        copies: Mapping[Mode, Path],
        builds: Builds,
        processes: Processes,
        installer: Installer,
        *,
        may_download: bool,
    ) -> None:
        self._plans = plans
        self._copies = copies
        self._builds = builds
        self._processes = processes
        self._installer = installer
        self._may_download = may_download

    def trial(self, failure: Failure) -> Trial:
        try:
            outcome = self._build(failure) if failure.kind == "build" else self._install_and_run(failure)
        except StepFailed as problem:
            outcome = Outcome("not-tried", str(problem))
        subject = failure.module or failure.missing
        return Trial(subject, failure.distribution, self._plans.plan(failure), outcome.verdict, outcome.observed)

    def _wheels(self, failure: Failure) -> list[Wheel]:
        return [
            self._builds.from_sdist[step.distribution]
            if failure.from_sdist and step.distribution == failure.distribution
            else self._builds.wheels[step]
            for step in self._plans.plan(failure)
        ]

    def _build(self, failure: Failure) -> Outcome:
        try:
            self._wheels(failure)
        except BuildRefused as refusal:
            return Outcome("confirmed", str(refusal))
        return Outcome("refuted", "it builds")

    def _install_and_run(self, failure: Failure) -> Outcome:
        wheels = self._wheels(failure)
        if failure.kind == "conflict":
            return conflict_among([wheel.file for wheel in wheels], failure.missing)
        environment = self._installer.new_environment()
        try:
            if failure.kind == "uv-sync":
                project = self._copies["path"] / failure.distribution
                self._installer.sync(environment, project, may_download=self._may_download)
                return self._run(environment, failure)
            if failure.mix:
                return self._run_in_mix(environment, failure, failure.mix, wheels)
            install_wheels(self._installer, environment, wheels)
            outcome = self._run(environment, failure)
            # Dependencies can take minutes to download, so they come only if they could change the outcome.
            is_open = outcome.verdict == "not-tried" or (
                outcome.verdict == "confirmed" and failure.kind != "type-check" and self._plans.is_in_sibling(failure)
            )
            if not is_open or not self._plans.from_index(failure):
                return outcome
            if not self._may_download:
                return Outcome("not-tried", f"{outcome.observed}, without the dependencies that need a download")
            self._add_dependencies(environment, wheels)
            return self._run(environment, failure)
        finally:
            shutil.rmtree(environment.folder, ignore_errors=True)

    def _run_in_mix(self, environment: VirtualEnvironment, failure: Failure, mix: Mix, today: list[Wheel]) -> Outcome:
        wheels = [*(self._builds.released[release] for release in mix.releases), *today]
        for batch in [[wheel] for wheel in wheels] if failure.kind == "upgrade" else [wheels]:
            install_wheels(self._installer, environment, batch)
        outcome = self._run(environment, failure)
        if outcome.verdict != "not-tried" or not self._may_download:
            return outcome
        forced = set(map(normalise, mix.forced))
        resolved = [str(wheel.file) for wheel in wheels if normalise(wheel.project_name) not in forced]
        self._installer.install_requirements(environment, [*mix.outside, *resolved], compiled=False)
        install_wheels(self._installer, environment, wheels)
        return self._run(environment, failure)

    def _add_dependencies(self, environment: VirtualEnvironment, wheels: Sequence[Wheel]) -> None:
        last_of_name = {normalise(wheel.project_name): str(wheel.file) for wheel in wheels}
        try:
            self._installer.install_requirements(environment, list(last_of_name.values()), compiled=False)
        except StepFailed as problem:
            raise StepFailed(f"its dependencies cannot be installed: {problem}") from None

    def _run(self, environment: VirtualEnvironment, failure: Failure) -> Outcome:
        if failure.kind == "type-check":
            return self._type_check(environment, failure)
        result = environment.folder / "result.json"
        attempt = files("nslint.verify").joinpath("attempt.py").read_text(encoding="utf-8")
        self._processes.run([environment.python, "-IBc", attempt, failing_code(failure), result], environment.folder)
        if not result.exists():
            raise StepFailed("the interpreter ended before the import did")
        recorded = json.loads(result.read_text(encoding="utf-8"))
        result.unlink()
        if not recorded:
            return Outcome("refuted", f"`{failing_code(failure)}` works")
        raised = _Raised(**recorded)
        shown = str(raised).replace(str(environment.site_packages), "site-packages")
        if _is_as_said(failure, raised):
            return Outcome("confirmed", shown)
        return Outcome("not-tried", f"it fails elsewhere: {shown}")

    def _type_check(self, environment: VirtualEnvironment, failure: Failure) -> Outcome:
        checker = shutil.which("ty")
        if checker is None and self._may_download:
            self._installer.install_requirements(environment, ["ty"], compiled=False)
            checker = shutil.which("ty", path=environment.scripts)
        if checker is None:
            raise StepFailed("the type checker ty is not installed")
        folder = environment.folder / "use"
        folder.mkdir(exist_ok=True)
        (folder / "ty.toml").touch()  # or ty would take a project around the temporary folder for its own
        (folder / "use.py").write_text(import_statement(failure.module), encoding="utf-8")
        options = ["--exit-zero", "--output-format=concise", "--python", str(environment.folder)]
        output = self._processes.run([checker, "check", *options, "use.py"], folder)
        if "unresolved-import" in output:
            return Outcome("confirmed", f"ty cannot resolve {failure.module}")
        return Outcome("refuted", f"ty resolves {failure.module}")


def _is_as_said(failure: Failure, raised: _Raised) -> bool:
    if failure.kind == "listing":
        return raised.error == "AssertionError" and not raised.message
    if failure.kind in ("data-file", "upgrade"):
        is_absence = raised.error in ("FileNotFoundError", "NotADirectoryError")
        return is_absence and raised.subject.replace("\\", "/").endswith("/" + failure.missing.rpartition("/")[2])
    missing = f"{failure.module}.{failure.missing}" if failure.kind == "from-import" else failure.missing
    if raised.error == "AttributeError":  # from `import *`
        return repr(missing.rpartition(".")[2]) in raised.message
    if raised.error == "ImportError":
        package, _, name = missing.rpartition(".")
        return raised.subject == package and repr(name) in raised.message
    # Where the module itself is said to be absent, so may be the folders above it.
    accepted = lineage(failure.module) if is_at_or_below(failure.module, missing) else [missing]
    return raised.error == "ModuleNotFoundError" and raised.subject in accepted
