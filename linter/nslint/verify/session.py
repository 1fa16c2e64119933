"""One verification from start to end: copy, build, install, locate, judge, and delete what was made."""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain, count, groupby
from pathlib import Path
from typing import NamedTuple

from nslint.model.distribution import Distribution
from nslint.model.environments import Environment
from nslint.model.errors import NslintError
from nslint.model.failures import Failure
from nslint.model.findings import Finding
from nslint.model.installs import Mode, Step
from nslint.model.paths import ancestors
from nslint.repository import Repository
from nslint.rule import Rule
from nslint.verify.builds import Builds, Wheel
from nslint.verify.copies import copy_repository
from nslint.verify.failures import FailurePlans, FailureTrials
from nslint.verify.installers import Installer
from nslint.verify.judge import Judge
from nslint.verify.processes import Key, Processes, Shared, StepFailed
from nslint.verify.questions import Questions, TrialQuestion
from nslint.verify.render import named_steps
from nslint.verify.results import FindingResult, Verification
from nslint.verify.sandbox import Sandboxes, Setup
from nslint.verify.scratch_folder import fence_in

CountedProgress = Callable[[int, int, str], None]  # tasks done, tasks in all, what was just done


class VerifyOptions(NamedTuple):
    wheels: bool = False  # also compare every distribution's wheel with the prediction
    jobs: int = os.cpu_count() or 1
    isolated: bool = True  # False: build with the backends that are installed beside nslint
    timeout: float = 900  # seconds, for each build or install


def verify(
    root: Path,
    repository: Repository,
    findings: Sequence[Finding],
    environments: Mapping[str, Environment],
    rules: Mapping[str, Rule],
    options: VerifyOptions,
    progress: CountedProgress,
) -> Verification:
    """Try findings for real. `repository` is the working tree at `root`; `environments` has those that they name."""
    root = root.resolve()
    questions, plans = Questions(repository, environments, rules), FailurePlans(repository)
    asked = [list(questions.about(finding)) for finding in findings]
    failures = list(dict.fromkeys(finding.failure for finding in findings if finding.failure))
    compared = repository.kept if options.wheels else []
    work = _work_for(list(chain.from_iterable(asked)), failures, plans, compared)
    total = len(work.modes) + len(work.from_sdist) + len(work.steps) + len(work.modules) + len(failures)
    counter = count(1)

    def did(what: str) -> None:
        progress(next(counter), total, what)

    with tempfile.TemporaryDirectory(prefix="nslint-", ignore_cleanup_errors=True) as scratch:
        processes = Processes(Path(scratch).resolve(), options.jobs, options.timeout)
        fence_in(processes.scratch)
        installer = Installer(processes)
        copies = _copies(root, repository, work.modes, processes.scratch, did)
        builds = Builds(repository, copies, processes, installer, root=root, isolated=options.isolated)
        _build_all(work, builds, processes, did)

        sandboxes = Sandboxes(copies, builds, processes, installer)
        located = processes.in_parallel(
            lambda setup: sandboxes.locate(setup, work.modules[setup]),
            list(work.modules),
            lambda setup: did(f"install: {named_steps(setup.installs) or 'PYTHONPATH alone'}"),
        )
        trials = FailureTrials(plans, copies, builds, processes, installer, may_download=options.isolated)
        tried = processes.in_parallel(
            trials.trial,
            failures,
            lambda failure: did(f"install: {named_steps(plans.plan(failure)) or 'with uv sync'}"),
        )

        judge = Judge(root, repository, builds)
        results = []
        for finding, its_questions in zip(findings, asked, strict=True):
            answers = [judge.answer(question, located) for question in its_questions]
            if finding.failure:
                answers.append(tried[finding.failure])
            results.append(FindingResult(finding, tuple(answers)))
        return Verification(tuple(results), tuple(map(judge.wheel, compared)))


class _Work(NamedTuple):
    """What has to be made before anything is judged. Each item is one task of the progress bar."""

    modes: list[Mode]  # each needs a copy of the repository
    from_sdist: list[str]  # the folders to build by way of their sdists
    steps: set[Step]  # the other builds
    modules: dict[Setup, set[str]]  # the environments, each with the modules to locate in it


def _work_for(
    questions: Sequence[TrialQuestion],
    failures: Sequence[Failure],
    plans: FailurePlans,
    compared: Sequence[Distribution],
) -> _Work:
    steps = {step for question in questions for step in question.builds}
    steps.update(step for failure in failures for step in plans.plan(failure))
    steps.update(Step("wheel", distribution.path) for distribution in compared)
    modules = _modules_by_setup(questions)
    modes: set[Mode] = {step.mode for step in steps}
    if any(setup.python_path for setup in modules) or any(failure.kind == "uv-sync" for failure in failures):
        modes.add("path")
    from_sdist = {failure.distribution for failure in failures if failure.from_sdist}
    return _Work(sorted(modes), sorted(from_sdist), steps, modules)


def _build_all(work: _Work, builds: Builds, processes: Processes, did: Callable[[str], None]) -> None:
    # The sdists come first, or they would take in what a wheel's build leaves behind.
    processes.in_parallel(
        partial(_build, builds.from_sdist), work.from_sdist, lambda folder: did(f"build: {folder} (sdist)")
    )
    for wave in _outermost_first(work.steps):
        processes.in_parallel(partial(_build, builds.wheels), wave, lambda step: did(f"build: {named_steps([step])}"))


def _copies(
    root: Path, repository: Repository, modes: Sequence[Mode], scratch: Path, did: Callable[[str], None]
) -> dict[Mode, Path]:
    """A copy per mode: setuptools leaves a build/ folder behind, which it would discover in the next build."""
    copies = {}
    for mode in modes:
        try:
            copies[mode] = copy_repository(root, repository, scratch / f"for-{mode}")
        except OSError as error:
            raise NslintError(f"cannot copy the repository to {scratch}: {error}") from None
        did(f"copy: for {mode} mode")
    return copies


def _modules_by_setup(questions: Iterable[TrialQuestion]) -> dict[Setup, set[str]]:
    modules: dict[Setup, set[str]] = {}
    for question in questions:
        if question.setup:
            modules.setdefault(question.setup, set()).update((question.module, *question.sources))
    return modules


def _outermost_first(steps: Collection[Step]) -> list[list[Step]]:
    """Waves of builds, such that no project finds the leftovers of one nested in it."""

    def depth(step: Step) -> int:
        return sum(Step(step.mode, folder) in steps for folder in ancestors(step.distribution))

    return [list(wave) for _, wave in groupby(sorted(sorted(steps), key=depth), depth)]


def _build(wheels: Shared[Key, Wheel], key: Key) -> None:
    with contextlib.suppress(StepFailed):  # it is raised again for whatever needs this build
        wheels[key]
