"""How uv resolves a workspace, or a project outside any, into one lock."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from nslint.environments.needs import Need, need_by_name
from nslint.environments.projects import Lock, ProjectTool
from nslint.requirements.uv_lock import UvLock

EVERY_PACKAGE = ""


class Modifiers(NamedTuple):
    """The root's settings that change what others require. Each is keyed by the requiring package, or EVERY_PACKAGE."""

    overrides: Mapping[str, Sequence[Need]]
    excluded: Mapping[str, set[str]]
    constraints: Sequence[Need]


class UvResolution(Lock):
    """uv's lock, as the project files decide it: `uv sync` renews a stale `uv.lock`.

    That file is read only for what outside packages require.
    """

    def __init__(self, tool: ProjectTool, root: str, modifiers: Modifiers, members: Iterable[Need]) -> None:
        super().__init__(tool)
        self._other_forks: set[str] = set()  # the markers of other platforms that uv resolves apart
        self._root = root
        self._modifiers = modifiers
        self._members = {member.name: member for member in members}
        self.sources.update(self._members)
        for constraint in modifiers.constraints:  # it asks for nothing, but its source holds if something else does
            if constraint.folder:
                self.add_source(constraint)
        self._overrides = {package: _by_name(needs) for package, needs in modifiers.overrides.items()}

    def fork_for(self, asked: Sequence[Need]) -> None:
        """Note the other platforms' markers, where `asked` names a package under several: uv resolves each apart."""
        markers = {name: {need.marker.strip() for need in needs} for name, needs in _by_name(asked).items()}
        forking = (need for need in asked if len(markers[need.name]) > 1 and not self._installer.applies(need))
        self._other_forks = {need.marker.strip() for need in forking}

    def _preferring_this_platform(self, needs: Iterable[Need]) -> list[Need]:
        return super()._preferring_this_platform(need for need in needs if need.marker.strip() not in self._other_forks)

    def add_source(self, need: Need) -> None:
        if need.name not in self._members:
            super().add_source(need)

    def needs(self, package: Need, extra: str | None) -> Iterable[Need]:
        if self._locked and not super().matters(package):
            stated: Iterable[Need] = map(need_by_name, self._locked.requirements(package.name, extra) or ())
        else:
            stated = super().needs(package, extra)
        own = self._overrides.get(package.name, {})
        # An override for one package also adds what that package does not require.
        kept = self._overridden(need for need in stated if need.name not in own or extra is not None)
        added = self._modifiers.overrides.get(package.name, ()) if extra is None and package.name else ()
        return self._without_excluded_for(package.name, [*kept, *added])

    def in_group(self, member: str, needs: Iterable[Need]) -> list[Need]:
        """What is left of a dependency group of this member. No override reaches a root that has no name."""
        return self._without_excluded_for(member, self._overridden(needs) if member else list(needs))

    def matters(self, package: Need) -> bool:
        return super().matters(package) or package.name in self._leading_back

    def _overridden(self, needs: Iterable[Need]) -> list[Need]:
        overrides = self._overrides.get(EVERY_PACKAGE, {})
        return [override for need in needs for override in overrides.get(need.name, (need,))]

    def _without_excluded_for(self, package: str, needs: list[Need]) -> list[Need]:
        excluded = self._modifiers.excluded
        names = excluded.get(EVERY_PACKAGE, set()) | excluded.get(package, set())
        return [need for need in needs if need.name not in names]

    @cached_property
    def _locked(self) -> UvLock | None:
        return self._installer.locks.in_folder(self._root)

    @cached_property
    def _leading_back(self) -> set[str]:
        return self._locked.leading_to(self._installer.siblings) if self._locked else set()


def _by_name(needs: Iterable[Need]) -> dict[str, list[Need]]:
    by_name: dict[str, list[Need]] = {}
    for need in needs:
        by_name.setdefault(need.name, []).append(need)
    return by_name
