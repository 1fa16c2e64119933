"""Turn each finding into what to build, install and locate."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from nslint import rule
from nslint.model.environments import Environment
from nslint.model.explanations import Explanation
from nslint.model.findings import Claim, Finding
from nslint.model.installs import Plan, Step
from nslint.model.names import is_at_or_below, module_name
from nslint.reports.reproduce.witnesses import Witnesses
from nslint.repository import Repository
from nslint.verify.sandbox import Setup

_FEW_RIVALS = 8  # of more packages that lose a name, none is installed


class TrialQuestion(NamedTuple):
    """With a `setup`: does none of `sources` import there? Without one: is the wheel as predicted?"""

    module: str
    distribution: str
    install: Plan
    setup: Setup | None
    sources: Mapping[str, str] = {}  # import name -> its own file
    missing: str = ""  # the module that the import is said to fail on; empty where it is said to give something else

    @property
    def builds(self) -> Plan:
        """What must be built. The own wheel is among it, or a module that it never shipped would pass for hidden."""
        return (Step("wheel", self.distribution), *(self.setup.installs if self.setup else ()))


class Questions:
    def __init__(
        self, repository: Repository, environments: Mapping[str, Environment], rules: Mapping[str, rule.Rule]
    ) -> None:
        self._rules = rules
        self._environments = environments
        self._witnesses = Witnesses(repository)
        self._by_path = self._witnesses.by_path

    def about(self, finding: Finding) -> Iterator[TrialQuestion]:
        for claim in finding.hidden:
            yield self._lost(claim, finding, self._modules_below(claim))
        for claim in finding.skipped:
            yield self._lost(claim, finding, {claim.module: claim.source})
        if self._rules[finding.rule].question is rule.Question.WHEEL_CONTENTS:
            wheel = (Step("wheel", finding.distribution),)
            yield TrialQuestion(finding.level, finding.distribution, wheel, None)

    def _modules_below(self, claim: Claim) -> dict[str, str]:
        named = ((module_name(path), source) for path, source in self._by_path[claim.distribution].files.items())
        below = {name: source for name, source in named if name and is_at_or_below(name, claim.module)}
        return below | {claim.module: claim.source}

    def _lost(self, claim: Claim, finding: Finding, sources: Mapping[str, str]) -> TrialQuestion:
        explanation = self._decisive_part(claim)
        plan, last = explanation.plan, explanation.modules[0].steps[-1]
        installs, python_path = [], self._declared_path(claim.install, finding)
        for mode, folder in plan:
            if mode == "path":
                python_path += self._by_path[folder].source_roots
            else:
                installs.append(Step(self._by_path[folder].effective_mode(mode), folder))
        setup = Setup(tuple(installs), python_path)
        missing = {"missing": last.name, "raises": "pkg_resources"}.get(last.result, "")
        return TrialQuestion(claim.module, claim.distribution, plan, setup, sources, missing)

    def _decisive_part(self, claim: Claim) -> Explanation:
        """Shorten a witness to what must be built: the distributions with a file on the way to the module.

        Those that nslint could not read stay too, since they may have one.
        """
        whole = self._witnesses.explain(claim, claim.install)
        looks = (look for step in whole.modules[0].steps for look in step.looks)
        rivals = {look.distribution for look in looks if look.distribution and look.found != "portion"}
        unread = (folder for _, folder in claim.install if self._by_path[folder].doubts)
        return self._witnesses.shortened(claim, whole, [*(rivals if len(rivals) <= _FEW_RIVALS else ()), *unread])

    def _declared_path(self, plan: Plan, finding: Finding) -> tuple[str, ...]:
        """Where the witness is a declared environment, what that puts on `sys.path` besides its installs."""
        for name in finding.environments:
            environment = self._environments[name]
            kept = tuple(step for step in environment.plan if self._by_path[step.distribution].set_aside is None)
            if kept == plan:
                return environment.python_path
        return ()
