"""Shell commands that show a claim to be true, when pasted into a fresh environment at the repository's root."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from nslint.imports.explain import explain_imports
from nslint.model.distribution import Distribution
from nslint.model.environments import Environment
from nslint.model.explanations import Explanation, ImportStep
from nslint.model.findings import Claim, Finding
from nslint.model.installs import Plan
from nslint.model.names import normalise
from nslint.model.wording import listed
from nslint.reports.context import Context
from nslint.reports.reproduce.dependencies import Needs, needs_of
from nslint.reports.reproduce.installs import content, install_commands
from nslint.reports.reproduce.probe import probe
from nslint.reports.reproduce.shell import quote, quote_path

_SHORT_PLAN = 8  # a witness of no more installs than this is given whole
_WITHOUT_PKG_RESOURCES = "setuptools>=82"  # up to Python 3.11, a new environment comes with an older one
_INTERPRETERS = ("bin/python", "Scripts/python.exe", "python.exe")


class Reproduction(NamedTuple):
    members: tuple[Distribution, ...]  # those of its plan
    explanation: Explanation  # what nslint expects the import to do
    commands: tuple[str, ...]
    caveat: str  # where they may differ from a real install


class Reproducer:
    """Each reproduction costs as much as its own plan, however large the repository is."""

    def __init__(self, context: Context) -> None:
        self._repository = context.repository
        self._root = context.root

    def of(self, finding: Finding) -> Reproduction | None:
        """For the most convincing claim: a plain failure, under an install that people really make."""
        claims = finding.hidden or finding.skipped
        if not claims:
            return None
        return self._of_claim(min(claims, key=lambda c: (not c.uniform, c.imports_instead, c.assumes_dependencies)))

    def _of_claim(self, claim: Claim) -> Reproduction:
        plan = claim.install
        interpreter = self._interpreter(plan)
        explanation = self._explain(claim, plan)
        trace = explanation.modules[0]
        needs = needs_of(trace, self._members(plan), self._names, self._repository)
        if len(plan) > _SHORT_PLAN and interpreter is None:
            explanation = self._shortened(claim, explanation, needs.members)
        tree = self._repository.tree
        planned = [(mode, self._by_path[folder]) for mode, folder in explanation.plan]

        pip = f"pip --python {interpreter} install" if interpreter else "pip install"
        missing = [(mode, member) for mode, member in planned if mode != "path" and not member.is_installed]
        commands = list(install_commands(pip, missing, claim.module, tree))
        if needs.requirements:  # after the siblings, so that pip finds them installed if one of these requires them
            commands.append(" ".join((pip, *map(quote, needs.requirements))))
        if interpreter is None and any(self._tries_pkg_resources(step) for step in trace.steps):
            commands.append(f"{pip} {quote(_WITHOUT_PKG_RESOURCES)}")
        code = probe(claim, explanation, planned, needs.passed_over, tree)
        commands.append(f"{interpreter or 'python'} -I -c {quote(code)}")  # -I keeps the working directory off sys.path
        return Reproduction(self._members(explanation.plan), explanation, tuple(commands), _caveat(claim, needs))

    def _tries_pkg_resources(self, step: ImportStep) -> bool:
        source = content(self._repository.tree, step.origin) if step.origin else None
        return step.result == "raises" or b"declare_namespace" in (source or b"")

    def _shortened(self, claim: Claim, whole: Explanation, needed: Sequence[Distribution]) -> Explanation:
        """With only the victim, the winners and what their code needs, provided that the import goes the same way."""
        winners = (
            look.distribution for step in whole.modules[0].steps for look in step.looks if look.outcome == "wins"
        )
        kept = {claim.distribution, *winners, *(member.path for member in needed)}
        short = self._explain(claim, tuple(step for step in whole.plan if step.distribution in kept))
        return short if _course(short) == _course(whole) else whole

    def _explain(self, claim: Claim, plan: Plan) -> Explanation:
        repository = self._repository._replace(distributions=self._members(plan))
        return explain_imports(repository, Environment("witness", plan, claim.python_path), [claim.module])

    def _members(self, plan: Plan) -> tuple[Distribution, ...]:
        return tuple(self._by_path[folder] for _, folder in plan)

    @cached_property
    def _by_path(self) -> dict[str, Distribution]:
        return {member.path: member for member in self._repository.distributions}

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(normalise(member.name) for member in self._repository.kept)

    def _interpreter(self, plan: Plan) -> str | None:
        """That of an installed environment, whose name is its folder."""
        environment = self._repository.only_environment
        if environment is None or all(not member.is_installed for member in self._members(plan)):
            return None
        candidates = (f"{environment.name}/{name}" for name in _INTERPRETERS)
        return next((quote_path(path) for path in candidates if (self._root / path).exists()), "python")


def _course(explanation: Explanation) -> list[tuple[str, str | None]]:
    return [(step.result, step.origin) for step in explanation.modules[0].steps]


def _caveat(claim: Claim, needs: Needs) -> str:
    if files := [step.origin for step in needs.passed_over if step.origin]:
        return f"Some dependencies are dynamic, so these commands pass over the code in {listed(files)}."
    return "Some dependencies are dynamic, so a real install may bring in more." if claim.assumes_dependencies else ""
