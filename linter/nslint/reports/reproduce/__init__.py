"""Shell commands that show a finding to be true, when pasted into a fresh environment in the checked folder."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from nslint.model.distribution import Distribution
from nslint.model.explanations import Explanation, ImportStep
from nslint.model.failures import Failure
from nslint.model.findings import Claim, Finding
from nslint.model.installs import Plan, Step
from nslint.model.names import normalise, required_name
from nslint.model.wording import listed
from nslint.reports.context import Context
from nslint.reports.reproduce.dependencies import Needs, needs_of
from nslint.reports.reproduce.failures import failing_code, failure_commands, plan_of
from nslint.reports.reproduce.installs import PipCommands, Planned, content, is_archive
from nslint.reports.reproduce.probe import Probe
from nslint.reports.reproduce.shell import quote, quote_path
from nslint.reports.reproduce.witnesses import Witnesses
from nslint.requirements.clean_install import Requirements, allows

_SHORT_PLAN = 8  # a witness of no more installs than this is given whole
_SHORT_REQUIREMENTS = 4  # more than these are not spelled out, where pip can find them by itself
_FIRST_WITHOUT_PKG_RESOURCES = "82"  # up to Python 3.11, a new environment comes with an older setuptools
_INTERPRETERS = ("bin/python", "Scripts/python.exe", "python.exe")


class Reproduction(NamedTuple):
    members: tuple[Distribution, ...]  # those of its plan
    explanation: Explanation | None  # for a claim, what nslint expects the import to do
    commands: tuple[str, ...]
    caveat: str = ""  # where they may differ from a real install


class Reproducer:
    """Writes reproductions. Each costs as much as its own plan, however large the repository is."""

    def __init__(self, context: Context) -> None:
        self._repository = context.repository
        self._tree = context.repository.tree
        self._root = context.root
        self._viewpoint = context.viewpoint

    def of(self, finding: Finding) -> Reproduction | None:
        """Return the commands that show a finding's most convincing claim, or else its failure."""
        if claims := finding.hidden or finding.skipped:
            return self._of_claim(min(claims, key=_weakness))
        return self._of_failure(finding.failure) if finding.failure else None

    def _of_failure(self, failure: Failure) -> Reproduction:
        if failure.kind == "uv-sync":  # --isolated leaves the project's own environment and lock file alone
            project = quote_path(self._viewpoint.path(failure.distribution))
            command = f"uv run --isolated --project {project} python -I -c {quote(failing_code(failure))}"
            return Reproduction((), None, (command,))
        by_path = self._witnesses.by_path
        own = (Step("wheel", failure.distribution),)
        interpreter = None if failure.install else self._interpreter(own, is_asked=True)
        if interpreter:  # the environment as it is, with any archive added to it
            plan: Plan = () if by_path[failure.distribution].is_installed else own
        else:
            plan = plan_of(failure, self._requirements)
        # pip fetches by itself what an installed distribution required from an index.
        pip = PipCommands(self._tree, self._viewpoint, interpreter)
        stated = {failure.distribution, *(step.distribution for step in failure.install)}
        plan = tuple(step for step in plan if step.distribution in stated or self._is_local(step.distribution, pip))
        commands = failure_commands(failure, plan, by_path, pip, interpreter or "python")
        return Reproduction(self._members(plan), None, tuple(commands))

    def _is_local(self, folder: str, pip: PipCommands) -> bool:
        member = self._witnesses.by_path[folder]
        return pip.is_folder(member) or is_archive(member)

    def _of_claim(self, claim: Claim) -> Reproduction | None:
        plan = claim.install
        interpreter = self._interpreter(plan)
        explanation = self._witnesses.explain(claim, plan)
        trace = explanation.modules[0]
        needs_new_setuptools = interpreter is None and any(map(self._tries_pkg_resources, trace.steps))
        if needs_new_setuptools and any(map(_keeps_pkg_resources, self._members(plan))):
            return None  # no install that honours the requirements fails
        needs = needs_of(trace, self._members(plan), self._names, self._repository, self._requirements)
        if len(plan) > _SHORT_PLAN and interpreter is None:
            explanation = self._witnesses.shortened(claim, explanation, (member.path for member in needs.members))
        planned = [(mode, self._witnesses.by_path[folder]) for mode, folder in explanation.plan]

        pip = PipCommands(self._tree, self._viewpoint, interpreter)
        commands = list(self._installs(pip, planned, claim.module, needs))
        if needs_new_setuptools:
            commands.append(f"{pip.command} {quote('setuptools>=' + _FIRST_WITHOUT_PKG_RESOURCES)}")
        code = Probe(self._tree, self._viewpoint, planned).code(claim, explanation, needs.not_run)
        commands.append(f"{interpreter or 'python'} -I -c {quote(code)}")  # -I keeps the working directory off sys.path
        return Reproduction(self._members(explanation.plan), explanation, tuple(commands), self._caveat(claim, needs))

    def _installs(self, pip: PipCommands, planned: Planned, module: str, needs: Needs) -> Iterator[str]:
        absent = [(mode, member) for mode, member in planned if mode != "path" and not member.is_installed]
        needed = [(mode, member) for mode, member in absent if member in needs.members]
        is_left_to_pip = len(needs.requirements) > _SHORT_REQUIREMENTS and self._can_resolve(needed, needs)
        if is_left_to_pip:  # first, so that the order of the plan still decides who overwrites whom
            yield pip.install(needed, {}, with_dependencies=True)
        yield from pip.install_in_order(absent, module)
        if needs.requirements and not is_left_to_pip:
            # After the siblings, so that pip finds them installed if one of these requires them.
            yield " ".join((pip.command, *map(quote, needs.requirements)))

    def _can_resolve(self, needed: Planned, needs: Needs) -> bool:
        """Whether pip can install these with their dependencies, and takes no sibling from an index for it."""
        folders = {member.path for mode, member in needed if mode in ("wheel", "editable") and not is_archive(member)}
        install = self._requirements.clean_install(folders)
        is_whole = len(folders) == len(needs.members) and folders == install.members.keys()
        return is_whole and not any(map(install.wants_another_release, folders))

    def _tries_pkg_resources(self, step: ImportStep) -> bool:
        source = content(self._tree, step.origin) if step.origin else None
        return step.result == "raises" or b"declare_namespace" in (source or b"")

    def _caveat(self, claim: Claim, needs: Needs) -> str:
        if files := [self._viewpoint.path(step.origin) for step in needs.not_run if step.origin]:
            return f"These commands do not run {listed(files)}: only a build can tell which packages that code needs."
        if claim.assumes_dependencies:
            return "Only a build can tell all the dependencies, so a real install may bring in more."
        return ""

    def _members(self, plan: Plan) -> tuple[Distribution, ...]:
        return tuple(self._witnesses.by_path[folder] for _, folder in plan)

    @cached_property
    def _witnesses(self) -> Witnesses:
        return Witnesses(self._repository, self._viewpoint)

    @cached_property
    def _requirements(self) -> Requirements:
        return Requirements(self._repository)

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(normalise(member.name) for member in self._repository.kept)

    def _interpreter(self, plan: Plan, *, is_asked: bool = False) -> str | None:
        """Return the Python of the installed environment that is checked, if the plan takes anything from it.

        With `is_asked`, return it whatever the plan holds.
        """
        environment = self._repository.only_environment
        members: Sequence[Distribution] = self._repository.distributions if is_asked else self._members(plan)
        if environment is None or not any(member.is_installed for member in members):
            return None
        candidates = (f"{environment.name}/{name}" for name in _INTERPRETERS)
        return next((quote_path(path) for path in candidates if (self._root / path).exists()), "python")


def _keeps_pkg_resources(member: Distribution) -> bool:
    """Whether a distribution requires a setuptools that still has pkg_resources."""
    stated = (text for text in member.metadata.requires if required_name(text) == "setuptools")
    return any(not allows(text, _FIRST_WITHOUT_PKG_RESOURCES) and not allows(text, "9999") for text in stated)


def _weakness(claim: Claim) -> tuple[bool, bool, bool]:
    """Rank claims. The most convincing is a plain failure, under an install that people really make."""
    return not claim.uniform, claim.imports_instead, claim.assumes_dependencies
