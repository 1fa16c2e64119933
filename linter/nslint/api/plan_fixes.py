"""Search for fixes, with the rules as the judge of each simulated repository."""

from __future__ import annotations

from dataclasses import replace

import nslint_rules
from nslint.api.load_repository import Loaded
from nslint.api.run_rules import Examination, examine
from nslint.fixes import remedies
from nslint.fixes.affected_names import Affected
from nslint.fixes.bounds import RaisedBounds, raise_bounds
from nslint.fixes.checked_repository import CheckedRepository
from nslint.fixes.disk import Checkout
from nslint.fixes.planner import FixPlan, plan_fixes
from nslint.model.findings import Report
from nslint.repository import Repository


def plan_for(examination: Examination, shown: Report, loaded: Loaded, checkout: Checkout | None = None) -> FixPlan:
    """`check` and `--fix` both plan through this, so that the first promises what the second does.

    `--fix` and `--diff` pass the `checkout` that they change. Only their plans hold contents that can be written.
    """
    evidence = examination.evidence
    disk = checkout or Checkout(loaded.root, loaded.repository.tree)

    def recheck(repository: Repository, affected: Affected) -> CheckedRepository:
        settings = evidence.settings._replace(rules=affected.rules)
        return _checked(examine(repository, settings, evidence, affected.names))

    return plan_fixes(
        _checked(examination), shown.findings, disk, loaded.guard, recheck, is_for_writing=checkout is not None
    )


def raised_bounds(shown: Report, loaded: Loaded, checkout: Checkout | None = None) -> RaisedBounds:
    tree = loaded.repository.tree
    return raise_bounds(shown.findings, tree, checkout or Checkout(loaded.root, tree), loaded.guard, loaded.viewpoint)


def with_remedies(report: Report, plan: FixPlan) -> Report:
    return replace(report, findings=remedies.with_remedies(report.findings, plan))


def _checked(examination: Examination) -> CheckedRepository:
    return CheckedRepository(examination.evidence, examination.report.findings, nslint_rules.RULES)
