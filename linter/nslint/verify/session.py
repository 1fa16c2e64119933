"""One verification from start to end: copy, build, install, locate, judge, and delete what was made."""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from nslint.model.environments import Environment
from nslint.model.errors import NslintError
from nslint.model.findings import Finding
from nslint.model.installs import Mode, Step
from nslint.model.paths import ancestors
from nslint.model.wording import listed
from nslint.repository import Repository
from nslint.rule import Rule
from nslint.verify.builds import Builds, Wheel
from nslint.verify.copies import copy_repository
from nslint.verify.failures import FailurePlans, FailureTrials
from nslint.verify.installers import Installer
from nslint.verify.judge import Judge
from nslint.verify.processes import Key, Processes, Shared, StepFailed
from nslint.verify.questions import Question, Questions
from nslint.verify.results import FindingResult, Verification
from nslint.verify.sandbox import Sandboxes, Setup
from nslint.verify.surroundings import fence_in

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
    """`repository` is the working tree at `root`, and `environments` has those that the findings name."""
    questions, plans = Questions(repository, environments, rules), FailurePlans(repository)
    asked = [list(questions.about(finding)) for finding in findings]
    failures = list(dict.fromkeys(finding.failure for finding in findings if finding.failure))
    compared = repository.kept if options.wheels else []
    steps = {step for questions in asked for question in questions for step in question.builds}
    steps.update(step for failure in failures for step in plans.plan(failure))
    steps.update(Step("wheel", distribution.path) for distribution in compared)
    modules = _modules_by_setup(question for questions in asked for question in questions)
    modes: set[Mode] = {step.mode for step in steps}
    modes.update("path" for setup in modules if setup.python_path)
    modes.update("path" for failure in failures if failure.kind == "uv-sync")
    from_sdist = sorted({failure.distribution for failure in failures if failure.from_sdist})

    total = len(modes) + len(from_sdist) + len(steps) + len(modules) + len(failures)
    counter = iter(range(1, total + 1))

    def did(what: str) -> None:
        progress(next(counter), total, what)

    with tempfile.TemporaryDirectory(prefix="nslint-", ignore_cleanup_errors=True) as folder:
        processes = Processes(Path(folder).resolve(), options.jobs, options.timeout)
        fence_in(processes.scratch)
        installer = Installer(processes)
        copies = _copies(root.resolve(), repository, sorted(modes), processes.scratch, did)
        builds = Builds(repository, copies, processes, installer, root=root.resolve(), isolated=options.isolated)
        # The sdists come first, or they would take in what a wheel's build leaves behind.
        processes.each(partial(_build, builds.from_sdist), from_sdist, lambda folder: did(f"build: {folder} (sdist)"))
        for wave in _outermost_first(steps):
            processes.each(partial(_build, builds.wheels), wave, lambda step: did(f"build: {_named([step])}"))

        sandboxes = Sandboxes(copies, builds, processes, installer)
        located = processes.each(
            lambda setup: sandboxes.locate(setup, modules[setup]),
            list(modules),
            lambda setup: did(f"install: {_named(setup.installs) or 'PYTHONPATH alone'}"),
        )
        trials = FailureTrials(plans, copies, builds, processes, installer, may_download=options.isolated)
        tried = processes.each(
            trials.trial, failures, lambda failure: did(f"install: {_named(plans.plan(failure)) or 'with uv sync'}")
        )

        judge = Judge(root.resolve(), repository, builds)
        results = []
        for finding, questions in zip(findings, asked, strict=True):
            answers = [
                judge.answer(question, located[question.setup] if question.setup else {}) for question in questions
            ]
            results.append(FindingResult(finding, (*answers, *([tried[finding.failure]] if finding.failure else []))))
        return Verification(tuple(results), tuple(map(judge.wheel, compared)))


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


def _modules_by_setup(questions: Iterable[Question]) -> dict[Setup, set[str]]:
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


def _named(steps: Sequence[Step]) -> str:
    return listed([f"{folder} ({mode})" for mode, folder in steps], 3)
