"""Turn each finding into what to build, install and locate."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from nslint import rule
from nslint.model.environments import Environment
from nslint.model.findings import Claim, Finding
from nslint.model.installs import Plan, Step
from nslint.model.names import is_at_or_below, module_name
from nslint.repository import Repository
from nslint.search.graph import Graph, each_of
from nslint.verify.sandbox import Setup


class Question(NamedTuple):
    # `lost`: does none of `sources` import? `absent`: is `module` nowhere? `contents`: is the wheel as predicted?
    kind: Literal["lost", "absent", "contents"]
    module: str
    distribution: str
    install: Plan  # as the finding states it
    setup: Setup | None
    sources: Mapping[str, str] = {}  # import name -> its own file

    @property
    def builds(self) -> Plan:
        """With the distribution's own wheel, without which a module that it never shipped would pass for hidden."""
        return (Step("wheel", self.distribution), *(self.setup.installs if self.setup else ()))


class Questions:
    def __init__(
        self, repository: Repository, environments: Mapping[str, Environment], rules: Mapping[str, rule.Rule]
    ) -> None:
        self._rules = rules
        self._repository = repository
        self._environments = environments
        self._by_path = {distribution.path: distribution for distribution in repository.distributions}

    def about(self, finding: Finding) -> Iterator[Question]:
        for claim in finding.hidden:
            yield self._lost(claim, finding, self._modules_below(claim))
        for claim in finding.skipped:
            yield self._lost(claim, finding, {claim.module: claim.source})
        question = self._rules[finding.rule].question
        if question is rule.Question.WHEEL_CONTENTS:
            yield Question(
                "contents", finding.level, finding.distribution, (Step("wheel", finding.distribution),), None
            )
        elif question is rule.Question.MODULE_ABSENT:
            required = each_of(self._graph.closure[self._graph.index[finding.distribution]])
            plan = tuple(Step("wheel", self._graph.folders[index]) for index in required)
            yield Question("absent", finding.level, finding.distribution, plan, Setup(plan, ()))

    @cached_property
    def _graph(self) -> Graph:
        return Graph(self._repository)

    def _modules_below(self, claim: Claim) -> dict[str, str]:
        named = ((module_name(path), source) for path, source in self._by_path[claim.distribution].files.items())
        below = {name: source for name, source in named if name and is_at_or_below(name, claim.module)}
        return below | {claim.module: claim.source}

    def _lost(self, claim: Claim, finding: Finding, sources: Mapping[str, str]) -> Question:
        plan = claim.install
        installs = tuple(self._as_built(step) for step in plan if step.mode != "path")
        roots = [root for mode, folder in plan if mode == "path" for root in self._by_path[folder].source_roots]
        setup = Setup(installs, (*self._declared_path(plan, finding), *roots))
        return Question("lost", claim.module, claim.distribution, plan, setup, sources)

    def _as_built(self, step: Step) -> Step:
        """Only setuptools tells `compat` and `strict` from `editable`."""
        is_plain = step.mode in ("compat", "strict") and step.mode not in self._by_path[step.distribution].installs
        return Step("editable", step.distribution) if is_plain else step

    def _declared_path(self, plan: Plan, finding: Finding) -> tuple[str, ...]:
        """Where the witness is a declared environment, what that puts on `sys.path` besides its installs."""
        for name in finding.environments:
            environment = self._environments[name]
            kept = tuple(step for step in environment.plan if self._by_path[step.distribution].set_aside is None)
            if kept == plan:
                return environment.python_path
        return ()
