"""The one closure: what installing a distribution into an empty environment brings, with extras and markers."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from nslint.model.distribution import Distribution
from nslint.model.names import ARCHIVE_SUFFIXES, normalise, required_name
from nslint.model.requirements import extras_of, holds
from nslint.model.settings import PythonVersion
from nslint.repository import Repository
from nslint.requirements.markers import holds_for_each, pythons_allowed_by
from nslint.requirements.reachability import gather


class _RequirementGroup(NamedTuple):
    """A distribution's own requirements, or those of one of its extras."""

    folder: str
    extra: str = ""


class _ResolvedRequirement(NamedTuple):
    text: str
    sibling: Distribution | None


class CleanInstall(NamedTuple):
    members: dict[str, Distribution]  # by folder: the distribution, then the siblings that it brings
    on_members: dict[str, list[str]]  # by folder, the requirements that name a member
    outside: list[str]  # the requirements that name no sibling
    is_known: bool  # False where a build works some of the requirements out

    @property
    def outside_names(self) -> set[str]:
        return set(map(required_name, self.outside))

    def wants_another_release(self, folder: str) -> bool:
        """Whether a member's version is known, and a requirement rules it out."""
        version = self.members[folder].metadata.version if folder in self.members else None
        return version is not None and not all(allows(text, version) for text in self.on_members.get(folder, ()))


class Requirements:
    """The requirements among a repository's distributions, with the extras that they ask of one another."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._by_path = {member.path: member for member in repository.distributions}
        self._by_name: dict[str, list[Distribution]] = {}
        for member in repository.kept:
            self._by_name.setdefault(normalise(member.name), []).append(member)
        self._stated: dict[_RequirementGroup, list[_ResolvedRequirement]] = {}
        # What an install brings is an integer, with a bit for each member, for doubt, and for each outside name.
        self._folders = list(self._by_path)
        self._member_bits = {folder: 1 << number for number, folder in enumerate(self._folders)}
        self._unknown_bit = 1 << len(self._folders)
        self._outside_bits: dict[str, int] = {}

    def pythons_of(self, folder: str) -> tuple[PythonVersion, ...]:
        """The versions for which a distribution is judged, oldest first."""
        if self._repository.is_python_given:
            return (self._repository.python,)
        return pythons_allowed_by(self._by_path[folder].metadata.requires_python)

    # Quick questions, answered for all distributions at once

    def brings(self, folder: str, other: str) -> bool:
        """Whether installing the first distribution installs the other, or is the other."""
        return bool(self._brought[folder] & self._member_bits[other])

    def brought_among(self, others: Iterable[str]) -> Callable[[str], Iterator[str]]:
        """Return a function that lists those of the others that a distribution brings.

        Its time does not grow with those that the distribution does not bring.
        """
        among = sum(self._member_bits[other] for other in set(others))

        def brought_by(folder: str) -> Iterator[str]:
            brought = self._brought[folder] & among
            while brought:
                lowest = brought & -brought
                brought ^= lowest
                yield self._folders[lowest.bit_length() - 1]

        return brought_by

    def brings_outside(self, folder: str, name: str) -> bool:
        """Whether a distribution, or a sibling that it brings, requires this one from outside the repository."""
        return bool(self._brought[folder] & self._outside_bits.get(name, 0))

    def are_known(self, folder: str) -> bool:
        """Whether all that a distribution brings can be told without a build."""
        return not self._brought[folder] & self._unknown_bit

    @cached_property
    def _brought(self) -> dict[str, int]:
        nodes = [_RequirementGroup(folder) for folder in self._by_path]
        numbers = {wanted: number for number, wanted in enumerate(nodes)}
        edges, own = [], []
        for wanted in nodes:  # grows by the extras that are asked for
            for further in self._further(wanted):
                if numbers.setdefault(further, len(nodes)) == len(nodes):
                    nodes.append(further)
            edges.append([numbers[further] for further in self._further(wanted)])
            bits = self._member_bits[wanted.folder] | (0 if self._is_known(wanted) else self._unknown_bit)
            for text, sibling in self._requirements(wanted):
                bits |= 0 if sibling else self._outside_bit(required_name(text))
            own.append(bits)
        return dict(zip(self._by_path, gather(edges, own), strict=False))

    def _outside_bit(self, name: str) -> int:
        return self._outside_bits.setdefault(name, self._unknown_bit << (len(self._outside_bits) + 1))

    # Lists

    def siblings_of(self, folder: str, extras: Iterable[str] = ()) -> list[str]:
        """The siblings that a distribution and these extras name, and those of the extras that they ask for."""
        reached = [_RequirementGroup(folder, extra) for extra in ("", *extras)]
        seen = set(reached)
        siblings: dict[str, None] = {}
        for wanted in reached:  # grows as it goes
            for further in self._further(wanted):
                siblings[further.folder] = None
                if further.extra and further not in seen:
                    seen.add(further)
                    reached.append(further)
        return [sibling for sibling in siblings if sibling != folder]

    def possible_dependents(self, folder: str) -> set[str]:
        """A distribution and all that may bring it: through any extras, or through what only a build would reveal."""
        found = {folder, *self._with_dynamic_requirements}
        pending = list(found)
        while pending:
            further = self._requirers.get(pending.pop(), set()) - found
            found |= further
            pending += further
        return found

    @cached_property
    def _with_dynamic_requirements(self) -> list[str]:
        stated = {folder: member.metadata for folder, member in self._by_path.items()}
        return [
            folder for folder, metadata in stated.items() if not (metadata.requires_known and metadata.extras_known)
        ]

    @cached_property
    def _requirers(self) -> dict[str, set[str]]:
        """By folder, the distributions that name it in their requirements or in an extra, under any marker."""
        requirers: dict[str, set[str]] = {}
        for member in self._by_path.values():
            for texts in (member.metadata.requires, *member.metadata.extras.values()):
                for sibling in filter(None, (self._named(required_name(text), member) for text in texts)):
                    requirers.setdefault(sibling.path, set()).add(member.path)
        return requirers

    def clean_install(self, folders: Iterable[str], *, with_extras: bool = False) -> CleanInstall:
        """`with_extras` asks for every extra of these distributions."""
        starts = [self._by_path[folder] for folder in folders]
        reached = [_RequirementGroup(start.path) for start in starts]
        if with_extras:
            reached += [_RequirementGroup(start.path, extra) for start in starts for extra in start.metadata.extras]
        seen = set(reached)
        on_members: dict[str, list[str]] = {}
        outside: list[str] = []
        for wanted in reached:  # grows as it goes
            for text, sibling in self._requirements(wanted):
                (on_members.setdefault(sibling.path, []) if sibling else outside).append(text)
            further = [more for more in self._further(wanted) if more not in seen]
            seen.update(further)
            reached += further
        is_known = all(map(self._is_known, reached))
        if with_extras:
            is_known = is_known and all(start.metadata.extras_known for start in starts)
        members = {wanted.folder: self._by_path[wanted.folder] for wanted in reached}
        return CleanInstall(members, on_members, outside, is_known)

    # One step

    def _is_known(self, wanted: _RequirementGroup) -> bool:
        metadata = self._by_path[wanted.folder].metadata
        return metadata.extras_known if wanted.extra else metadata.requires_known

    def _further(self, wanted: _RequirementGroup) -> Iterator[_RequirementGroup]:
        for text, sibling in self._requirements(wanted):
            if sibling:
                yield from (_RequirementGroup(sibling.path, extra) for extra in ("", *sorted(extras_of(text))))

    def _requirements(self, wanted: _RequirementGroup) -> list[_ResolvedRequirement]:
        """An outside requirement counts under any marker, since it only ever excuses an import."""
        if wanted not in self._stated:
            member = self._by_path[wanted.folder]
            always = (*member.metadata.requires, *self._repository.required_elsewhere.get(member.path, ()))
            texts = member.metadata.extras.get(wanted.extra, ()) if wanted.extra else always
            stated = [_ResolvedRequirement(text, self._named(required_name(text), member)) for text in texts]
            self._stated[wanted] = [need for need in stated if not need.sibling or self._applies(need, stated, member)]
        return self._stated[wanted]

    def _applies(self, need: _ResolvedRequirement, stated: list[_ResolvedRequirement], requirer: Distribution) -> bool:
        """Several lines may require one sibling, each for other Pythons. They count together."""
        if ";" not in need.text:
            return True
        marker = need.text.rpartition(";")[2]
        if self._repository.only_environment:
            return holds(marker, self._repository.python)
        pythons = self.pythons_of(requirer.path)
        alike = [
            other.text.rpartition(";")[2] for other in stated if other.sibling is need.sibling and ";" in other.text
        ]
        is_ever_used = any(holds_for_each(marker, (python,)) for python in pythons)
        return is_ever_used and all(any(holds_for_each(other, (python,)) for other in alike) for python in pythons)

    def _named(self, name: str, requirer: Distribution) -> Distribution | None:
        """Of several siblings with one name, the nearest to the requirer. A project prefers projects to archives."""
        namesakes = self._by_name.get(name, ())
        if len(namesakes) < 2:
            return namesakes[0] if namesakes else None
        alike = [other for other in namesakes if _is_archive(other) == _is_archive(requirer)]
        own = requirer.path.split("/")
        return max(alike or namesakes, key=lambda other: len(posixpath.commonprefix([own, other.path.split("/")])))


def _is_archive(distribution: Distribution) -> bool:
    return distribution.path.lower().endswith(ARCHIVE_SUFFIXES)


def allows(requirement: str, version: str) -> bool:
    """Whether a requirement admits a version. One that cannot be parsed rules nothing out."""
    from packaging.requirements import Requirement  # slow to import, and a healthy repository never asks

    try:
        return Requirement(requirement).specifier.contains(version, prereleases=True)
    except ValueError:
        return True
