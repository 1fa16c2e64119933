"""Work out all that `--fix` changes, before any of it is written."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from nslint.api.check import shown_of
from nslint.api.load_repository import Loaded
from nslint.api.plan_fixes import plan_for, raised_bounds, with_remedies
from nslint.api.releases import with_history
from nslint.api.run_rules import examine
from nslint.discovery import reread
from nslint.files.changed import ChangedTree
from nslint.fixes.disk import Change, Checkout
from nslint.fixes.remedies import edit_descriptions
from nslint.model.errors import NslintError
from nslint.model.findings import Report
from nslint.model.paths import parent

_MAX_PASSES = 10


class Fixing(NamedTuple):
    checkout: Checkout
    changes: list[Change]
    descriptions: list[str]  # the changes, in words
    before: Report
    after: Report  # what is left once they are made
    fixed: Loaded  # the repository with them


def plan_changes(loaded: Loaded, since: str | None = None) -> Fixing:
    """One fix can make way for another, so this goes on until none is left: a second run changes nothing."""
    if not loaded.target.is_fixable:
        raise NslintError(
            "a fix is tried on every install of a whole repository, so --fix and --diff cannot be used "
            "with --env, --venv, --inventory or archives"
        )
    loaded = with_history(loaded, since)
    checkout = Checkout(loaded.root, loaded.repository.tree)
    contents: dict[str, bytes | None] = {}
    done: list[str] = []
    reports: list[Report] = []
    while True:
        examination = examine(loaded.repository, loaded.settings)
        reports.append(shown_of(examination, loaded, since))
        plan = plan_for(examination, reports[-1], loaded, checkout)
        left = with_remedies(reports[-1], plan)
        bounds = raised_bounds(left, loaded, checkout)
        if len(reports) > _MAX_PASSES or not (plan.simulation or bounds.contents):
            break
        if plan.simulation:
            contents.update(plan.simulation.changes)
            descriptions, repository = edit_descriptions(plan), plan.simulation.repository
        else:
            contents.update(bounds.contents)
            tree = ChangedTree(loaded.repository.tree, bounds.contents)
            descriptions = bounds.descriptions
            repository = reread(loaded.repository, tree, map(parent, bounds.contents), loaded.settings)
        done += descriptions
        loaded = loaded._replace(repository=repository)
    changes = [checkout.change(path, contents[path]) for path in sorted(contents)]
    changes = [change for change in changes if change.before != change.after]
    return Fixing(checkout, changes, done, reports[0], replace(left, findings=bounds.findings), loaded)
