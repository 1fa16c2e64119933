"""What the rules may ask about other versions of the siblings. Nothing is read before it is asked for."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import TypeVar

from nslint.analysis.wheels import Wheels
from nslint.files.git import GitError
from nslint.files.second_core import start_on_second_core
from nslint.model.distribution import Distribution
from nslint.model.findings import Unjudged
from nslint.model.names import required_name
from nslint.model.wording import counted, listed
from nslint.releases.given_archives import GivenArchives
from nslint.releases.lower_bounds import LowBound, LowerBounds
from nslint.releases.past_releases import PastReleases, source_members
from nslint.releases.upgrades import BrokenRelease, MovedFiles, broken_releases, moved_files

Found = TypeVar("Found")

_MANY_MEMBERS = 100  # below this, a second process costs what it saves


class ReleaseChecks:
    def __init__(self, today: Wheels) -> None:
        self._today = today
        self._request = today.settings.history
        self.notes: list[str] = []  # on what has been asked so far
        self.unjudged: list[Unjudged] = []
        self._screening = None
        names = list(source_members(today))
        is_large = self._request and self._request.changed is None and len(names) >= _MANY_MEMBERS
        if is_large and today.tree.is_on_disk and threading.active_count() == 1:
            # Before git is started, since the copy needs pipes of its own.
            self._screening = start_on_second_core(self._has_upgrade_fault, names)

    @cached_property
    def past(self) -> PastReleases:
        assert self._request is not None
        return PastReleases(self._today, self._request)

    @cached_property
    def low_bounds(self) -> Sequence[LowBound]:
        given = GivenArchives(self._today)
        self.notes += given.notes
        return [*given.too_low, *self._from_history(self._low_bounds)]

    @cached_property
    def broken_releases(self) -> Sequence[BrokenRelease]:
        return self._from_history(partial(self._of_suspects, broken_releases))

    @cached_property
    def moved_files(self) -> Sequence[MovedFiles]:
        return self._from_history(partial(self._of_suspects, moved_files))

    def _has_upgrade_fault(self, name: str) -> bool:
        member = self.past.members[name]
        return any(broken_releases(self.past, member)) or any(moved_files(self.past, member))

    @cached_property
    def _suspects(self) -> list[Distribution]:
        """All members, less those that a second core has cleared meanwhile."""
        has_fault = self._screening() if self._screening else {}
        return [member for name, member in self.past.members.items() if has_fault.get(name, True)]

    def _of_suspects(
        self, check: Callable[[PastReleases, Distribution], Iterable[Found]], past: PastReleases
    ) -> Iterable[Found]:
        return (found for member in self._suspects for found in check(past, member))

    def _low_bounds(self, past: PastReleases) -> Sequence[LowBound]:
        bounds = LowerBounds(past)
        self.unjudged += bounds.unjudged
        if unfound := [text for (_, text), is_found in bounds.has_release.items() if not is_found]:
            names = listed(sorted(set(map(required_name, unfound))))
            self.notes.append(
                f"No release was found for {len(unfound):,} of {counted(len(bounds.has_release), 'lower bound')} on "
                f"siblings, so older versions of {names} are not checked. `nslint list` shows what was found."
            )
        return bounds.too_low

    def _from_history(self, check: Callable[[PastReleases], Iterable[Found]]) -> Sequence[Found]:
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
