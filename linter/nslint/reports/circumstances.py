"""What was checked and how, for a reader who has neither the checkout nor nslint."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from nslint.files.git import GitError, run_git
from nslint.reports.context import Context


class Circumstances(NamedTuple):
    commit: str | None
    python: str
    environment: str | None  # where only one install was checked
    rules_run: list[str]
    rules_off: list[str]  # those that run unless they are turned off
    optional_rules_off: list[str]
    not_checked: dict[str, str]  # by folder, why


def circumstances_of(context: Context) -> Circumstances:
    repository = context.repository
    off = [rule for rule in context.rules.values() if rule.name not in context.rules_run]
    return Circumstances(
        commit=_commit(context.root) if repository.tree.from_git else None,
        python="{}.{}".format(*repository.python),
        environment=repository.only_environment.name if repository.only_environment else None,
        rules_run=[name for name in context.rules if name in context.rules_run],
        rules_off=[rule.name for rule in off if not rule.opt_in],
        optional_rules_off=[rule.name for rule in off if rule.opt_in],
        not_checked=repository.not_checked,
    )


def _commit(root: Path) -> str | None:
    """Return the commit at HEAD. Changes are not looked for: `git status` would run the checkout's filters."""
    try:
        return run_git(root.resolve(), "rev-parse", "--verify", "HEAD").decode().strip()
    except GitError:  # nothing is committed yet
        return None
