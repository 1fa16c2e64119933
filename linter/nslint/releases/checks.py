"""What the rules may ask about other versions of the siblings. Nothing is read before it is asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TypeVar

from nslint.analysis.wheels import Wheels
from nslint.files.git import GitError
from nslint.model.findings import Unjudged
from nslint.model.names import required_name
from nslint.model.wording import counted, listed
from nslint.releases.given_archives import beside_archives
from nslint.releases.lower_bounds import LowBound, LowerBounds
from nslint.releases.past import Past
from nslint.releases.upgrades import BrokenRelease, MovedFiles, broken_releases, moved_files

Found = TypeVar("Found")


class ReleaseChecks:
    def __init__(self, today: Wheels) -> None:
        self._today = today
        self._request = today.settings.history
        self.notes: list[str] = []  # on what has been asked so far
        self.unjudged: list[Unjudged] = []

    @cached_property
    def past(self) -> Past:
        assert self._request is not None
        return Past(self._today, self._request)

    @cached_property
    def low_bounds(self) -> Sequence[LowBound]:
        given, notes = beside_archives(self._today)
        self.notes += notes
        return [*given, *self._from_history(self._low_bounds)]

    @cached_property
    def broken_releases(self) -> Sequence[BrokenRelease]:
        return self._from_history(broken_releases)

    @cached_property
    def moved_files(self) -> Sequence[MovedFiles]:
        return self._from_history(moved_files)

    def _low_bounds(self, past: Past) -> Sequence[LowBound]:
        bounds = LowerBounds(past)
        self.unjudged += bounds.unjudged
        if bounds.unfound and past.request.is_demanded:
            names = listed(sorted(set(map(required_name, bounds.unfound))))
            self.notes.append(
                f"No release was found for {len(bounds.unfound):,} of {counted(bounds.bounds, 'lower bound')} on "
                f"siblings, so older versions of {names} are not checked. `nslint list` shows what was found."
            )
        return bounds.too_low

    def _from_history(self, check: Callable[[Past], Iterable[Found]]) -> Sequence[Found]:
        if self._request is None:
            return ()
        try:
            return list(check(self.past))
        except GitError as error:
            if self._request.is_demanded:
                raise
            self.notes.append(f"The siblings' releases were not checked: {str(error).splitlines()[0]}")
            self._request = None
            return ()
