"""What a repository alone can add to `explain`, with no environment to look at."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from nslint.analysis.follower import Follower
from nslint.analysis.installation import FoundModule, SimulatedInstallation
from nslint.analysis.problems import Absence, Cause
from nslint.diagnosis.causes.projects import why_left_out
from nslint.diagnosis.causes.question import holds_python, place_of
from nslint.diagnosis.causes.wrong_name import closest_name, import_names_of, shipped_names_below
from nslint.diagnosis.members import source_of
from nslint.files.disk_tree import DiskTree
from nslint.importsystem.interpreter import Interpreter
from nslint.model.distribution import Distribution
from nslint.model.names import normalise, parent_name, required_name, top_name
from nslint.model.paths import ROOT
from nslint.model.wording import listed
from nslint.pysource.conditions import Conditions
from nslint.pysource.module_code import CodeReader
from nslint.repository import Repository
from nslint.requirements.import_names import names_that_may_provide


def why_unshipped(repository: Repository, module: str, missing: str) -> str | None:
    """Say why no wheel has a module. `missing` is the module, or the first of its parents that is not found."""
    kept = repository.kept
    if reason := _left_out_of_a_wheel(repository, module) or _named_by_a_distribution(kept, module):
        return reason
    if meant := closest_name(missing, shipped_names_below(kept, parent_name(missing))):
        return f"Did you mean {meant}{module.removeprefix(missing)}?"
    if unknown := [member.path for member in kept if member.doubts]:
        return f"Only a build would tell whether {listed(unknown, 2)} ships it."
    return None


def _left_out_of_a_wheel(repository: Repository, module: str) -> str | None:
    predicted = [member for member in repository.kept if not member.doubts]
    predicted.sort(key=lambda member: source_of(member, top_name(module)) is None)
    for member in predicted:
        for root in member.source_roots:
            source = place_of(repository.tree, root, module)
            if source and holds_python(repository.tree, source):
                cause, remedy = why_left_out(member, source, member.project_file)
                return f"The wheel of {member.name} leaves out {source}{cause}. To ship it, {remedy}."
    return None


def _named_by_a_distribution(members: list[Distribution], module: str) -> str | None:
    """Say so if the module's name is that of a distribution, or of something that one requires from outside."""
    outside_providers = set(names_that_may_provide(module)) - {normalise(member.name) for member in members}
    for member in members:
        if normalise(member.name) == normalise(module) and (names := import_names_of(member.files)):
            return f"{member.name} is the name of a distribution, whose import name is {listed(names)}."
        for name in map(required_name, member.metadata.requires):
            if name in outside_providers:
                return f"It may come from {name}, which {member.name} requires from outside the repository."
    return None


def failing_own_import(repository: Repository, python: Interpreter, module: str) -> str | None:
    """A clause about an import that a module always runs, of the repository's own code, and that fails."""
    follower = Follower()
    problems = follower.follow(_PlannedInstallation(repository, python), module)
    for _, problem in follower.problems_in(problems & follower.failing):
        if problem.frames and problem.action is None:
            return f"{problem.frames[-1].path} imports {problem.module}, which these installs lack"
    return None


class _PlannedInstallation(SimulatedInstallation):
    """Some installs of the repository's distributions, without what they require from outside."""

    def __init__(self, repository: Repository, python: Interpreter) -> None:
        super().__init__(python, CodeReader(repository.tree), Conditions([(*repository.python, 0)]))
        self._repository = repository

    def absence(
        self, name: str, missing: str, importer: FoundModule | None, names: tuple[str, ...] = ()
    ) -> Absence | None:
        above = self.route(parent_name(missing)).target if "." in missing else None
        is_in_own_package = above is not None and above.code is not None and not above.module.extended
        candidates = (other for other in self._repository.kept if above or not other.is_installed)
        is_own = is_in_own_package or any(source_of(distribution, name) for distribution in candidates)
        return Absence(Cause.NOWHERE, name, missing) if is_own else None


def local_rival(root: Path, python: Interpreter, module: str, variables: Mapping[str, str]) -> str | None:
    """A clause about a file in the working directory or on PYTHONPATH that Python would find first."""
    tree, top = DiskTree(os.getcwd()), python.import_module(top_name(module))
    stated = variables["PYTHONPATH"].split(os.pathsep) if variables.get("PYTHONPATH") else []
    searched = [(ROOT, "in the working directory")]
    searched += [(tree.path(entry), "on PYTHONPATH") for entry in stated]
    for folder, where in searched:
        for file in (tree.path(folder, top.name, "__init__.py"), tree.path(folder, f"{top.name}.py")):
            if tree.is_file(file):
                is_same = top.origin and os.path.realpath(root / top.origin) == os.path.realpath(file)
                return None if is_same else f"Python would find {file} first, which is {where}"
    return None
