"""The limit on a search's work, which is counted in steps so that it is the same on every machine."""

from __future__ import annotations

from collections.abc import Callable

from nslint.model import limits

Progress = Callable[[str], None]

_STEPS_BETWEEN_REPORTS = 10_000


class BudgetSpent(Exception):
    pass


class SearchBudget:
    def __init__(self, progress: Progress | None) -> None:
        self._progress = progress
        self._spent = 0
        self._next_report = _STEPS_BETWEEN_REPORTS

    def spend(self, steps: int) -> None:
        """Count steps against the limit. A step is one plan considered, or one install of a simulated plan."""
        self._spent += steps
        if self._spent > limits.MAX_SEARCH_STEPS:
            raise BudgetSpent

    def report(self, doing: str, done: int, total: int) -> None:
        """Tell how far the search has come, if it has worked a while since it last did."""
        if self._progress and self._spent >= self._next_report:
            self._next_report = self._spent + _STEPS_BETWEEN_REPORTS
            self._progress(f"{doing}: {done:,} of {total:,}")
