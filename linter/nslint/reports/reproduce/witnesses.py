"""What nslint expects an import to do under a claim's plan, and how little of the plan that takes."""

from __future__ import annotations

from collections.abc import Iterable

from nslint.importsystem.explain import explain_imports
from nslint.model.environments import Environment
from nslint.model.explanations import Explanation
from nslint.model.findings import Claim
from nslint.model.installs import Plan
from nslint.model.viewpoint import AT_ROOT, Viewpoint
from nslint.repository import Repository


class Witnesses:
    def __init__(self, repository: Repository, viewpoint: Viewpoint = AT_ROOT) -> None:
        self._repository = repository
        self._viewpoint = viewpoint
        self.by_path = {member.path: member for member in repository.distributions}

    def explain(self, claim: Claim, plan: Plan) -> Explanation:
        members = tuple(self.by_path[folder] for _, folder in plan)
        environment = Environment("witness", plan, claim.python_path)
        repository = self._repository._replace(distributions=members)
        return explain_imports(repository, environment, [claim.module], self._viewpoint)

    def shortened(self, claim: Claim, whole: Explanation, needed: Iterable[str]) -> Explanation:
        """Shorten a plan to the victim, the winners and those `needed`, if the import then goes the same way."""
        looks = (look for step in whole.modules[0].steps for look in step.looks)
        kept = {claim.distribution, *(look.distribution for look in looks if look.outcome == "wins"), *needed}
        short = self.explain(claim, tuple(step for step in whole.plan if step.distribution in kept))
        return short if _course(short) == _course(whole) else whole


def _course(explanation: Explanation) -> list[tuple[str, str | None]]:
    return [(step.result, step.origin) for step in explanation.modules[0].steps]
