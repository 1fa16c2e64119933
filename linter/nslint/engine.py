"""Survey a repository, and let the given rules speak."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from nslint.environments import declared_environments
from nslint.model.distribution import Distribution, Doubt
from nslint.model.findings import Finding, Report
from nslint.model.levels import Level
from nslint.model.limits import MAX_ENVIRONMENT_STEPS
from nslint.model.settings import Namespace, Settings
from nslint.model.wording import counted
from nslint.repository import UNOWNED, Repository
from nslint.search.known import known_namespaces
from nslint.search.memory import Memory
from nslint.search.survey import Survey


class Repeat(NamedTuple):
    """A further look at a repository that has changed a little, to learn only what is wrong and how badly."""

    memory: Memory
    within: Collection[str] | None  # the names to survey, with all below them; None for all


class Evidence:
    """All that a rule may read."""

    def __init__(self, repository: Repository, settings: Settings, repeat: Repeat | None = None) -> None:
        self.repository = repository
        self.settings = settings
        self.survey = Survey(repository, settings, *(repeat or (Memory(), None)))
        self.doubts: list[Doubt] = list(repository.doubts)  # those that belong to no distribution
        self.untried_environments = 0
        if repository.only_environment:
            self.survey.try_environment(repository.only_environment, every_module=True)
        else:
            self.survey.search_all_plans()
            # Unless it is configured, an environment can only add its name to a fault and make an error of it.
            if settings.environments or any(not (repeat and fault.is_error) for fault in self.survey.faults):
                self._try_declared_environments()
        self.faults = {fault.path: fault for fault in self.survey.faults}

    @cached_property
    def authored(self) -> list[Distribution]:
        """Those whose packaging is the user's to change: not what was found in an installed environment."""
        return [each for each in self.repository.kept if not each.is_installed]

    @cached_property
    def shared_levels(self) -> Mapping[str, Level]:
        return self.survey.levels.shared()

    @cached_property
    def namespaces(self) -> Mapping[str, Namespace]:
        """The levels that are shared whether or not a sibling is in sight."""
        stated = {name for each in self.repository.kept for name in each.metadata.import_namespaces or ()}
        return {**dict.fromkeys(stated, Namespace("native")), **known_namespaces(), **self.settings.namespaces}

    def _try_declared_environments(self) -> None:
        environments = declared_environments(self.repository, self.settings)
        steps = 0
        for name in environments:
            is_configured = name in environments.configured
            if steps > MAX_ENVIRONMENT_STEPS and not is_configured:
                self.untried_environments += 1
                continue
            # The search has covered every plan. Only the configuration can add a folder or a mode that it has not.
            self.survey.try_environment(environments[name], every_module=is_configured)
            steps += len(environments[name].plan)
        self.doubts += environments.doubts


Check = Callable[[Evidence], Iterable[Finding]]


def report_on(evidence: Evidence, checks: Iterable[Check]) -> Report:
    severities = evidence.settings.severities
    findings = [
        replace(finding, severity=severities[finding.rule]) if finding.rule in severities else finding
        for check in checks
        for finding in check(evidence)
    ]
    findings.sort(key=lambda each: (each.severity != "error", each.level, each.rule, each.path, each.line))
    checked = sum(each.name != UNOWNED for each in evidence.repository.kept)
    return Report(findings=tuple(findings), checked=checked, notes=tuple(_notes(evidence)))


def _notes(evidence: Evidence) -> Iterable[str]:
    repository = evidence.repository
    set_aside = len(repository.distributions) - len(repository.kept)
    if set_aside and not repository.only_environment:
        yield f"Set aside: {counted(set_aside, 'project')}. `nslint list` says why."
    if dynamic := sum(not each.metadata.requires_known for each in repository.kept):
        yield f"Only a build would reveal all dependencies of {counted(dynamic, 'distribution')}."
    if evidence.untried_environments:
        untried = counted(evidence.untried_environments, "declared environment")
        yield f"Not tried, as there are so many: {untried}. `--env NAME` checks one."
