"""One verification from start to end: copy, build, install, locate, judge, and delete what was made."""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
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
from nslint.verify.builds import Builds
from nslint.verify.copies import copy_repository
from nslint.verify.installers import Installer
from nslint.verify.judge import Judge
from nslint.verify.processes import Failure, Processes
from nslint.verify.questions import Question, Questions
from nslint.verify.results import FindingResult, Verification
from nslint.verify.sandbox import Sandboxes, Setup

Progress = Callable[[int, int, str], None]  # tasks done, tasks in all, what was just done


class Options(NamedTuple):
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
    options: Options,
    progress: Progress,
) -> Verification:
    """`repository` is the working tree at `root`, and `environments` has those that the findings name."""
    root = root.resolve()
    questions = Questions(repository, environments, rules)
    asked = [list(questions.about(finding)) for finding in findings]
    everything = [question for each in asked for question in each]
    compared = repository.kept if options.wheels else []
    steps = {step for question in everything for step in question.builds}
    steps.update(Step("wheel", distribution.path) for distribution in compared)
    modules = _modules_by_setup(everything)
    modes: set[Mode] = {step.mode for step in steps}
    modes.update("path" for setup in modules if setup.python_path)

    total = len(modes) + len(steps) + len(modules)
    counter = iter(range(1, total + 1))

    def did(what: str) -> None:
        progress(next(counter), total, what)

    with tempfile.TemporaryDirectory(prefix="nslint-", ignore_cleanup_errors=True) as folder:
        processes = Processes(Path(folder).resolve(), options.jobs, options.timeout)
        installer = Installer(processes)
        # A copy per mode: setuptools leaves a build/ folder behind, which it would discover in the next build.
        copies: dict[Mode, Path] = {}
        for mode in sorted(modes):
            try:
                copies[mode] = copy_repository(root, repository.tree, processes.scratch / f"for-{mode}")
            except OSError as error:
                raise NslintError(f"cannot copy the repository to {folder}: {error}") from None
            did(f"copy: for {mode} mode")

        builds = Builds(repository, copies, processes, installer, isolated=options.isolated)
        for wave in _outermost_first(steps):
            processes.each(lambda step: _build(builds, step), wave, lambda step: did(f"build: {_named([step])}"))

        sandboxes = Sandboxes(copies, builds, processes, installer)
        located = processes.each(
            lambda setup: sandboxes.locate(setup, modules[setup]),
            list(modules),
            lambda setup: did(f"install: {_named(setup.installs) or 'PYTHONPATH alone'}"),
        )

        judge = Judge(root, repository, builds)
        results = [
            FindingResult(finding, tuple(judge.answer(q, located[q.setup] if q.setup else {}) for q in each))
            for finding, each in zip(findings, asked, strict=True)
        ]
        return Verification(tuple(results), tuple(map(judge.wheel, compared)))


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


def _build(builds: Builds, step: Step) -> None:
    with contextlib.suppress(Failure):  # it is raised again for whatever needs this build
        builds.wheels[step]


def _named(steps: Sequence[Step]) -> str:
    return listed([f"{folder} ({mode})" for mode, folder in steps], 3)
