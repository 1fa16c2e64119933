"""Who requires whom. A set of distributions is an integer with a bit for each, in the order of their `.pth` files.

So closing a plan under its dependencies is one `|`, and the first of a set on `sys.path` is its lowest bit.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from nslint.model.distribution import Distribution
from nslint.model.installs import Mode
from nslint.model.names import ARCHIVE_SUFFIXES, normalise
from nslint.repository import Repository
from nslint.requirements.clean_install import Requirements
from nslint.requirements.reachability import gather, reversed_edges

SEARCHED_MODES: tuple[Mode, ...] = ("editable", "wheel", "path")


def mask_of(indexes: Iterable[int]) -> int:
    mask = 0
    for index in indexes:
        mask |= 1 << index
    return mask


def lowest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def highest(mask: int) -> int:
    return mask.bit_length() - 1


def indexes_in(mask: int) -> Iterator[int]:
    while mask:
        yield lowest(mask)
        mask &= mask - 1


class Graph:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._requirements = Requirements(repository)
        self.members = sorted(repository.kept, key=_place_on_sys_path)
        self.folders = tuple(member.path for member in self.members)
        self.index = {folder: index for index, folder in enumerate(self.folders)}
        self.by_folder = {member.path: member for member in self.members}
        self.everyone = (1 << len(self.members)) - 1
        self.by_name: dict[str, list[int]] = {}
        for index, member in enumerate(self.members):
            self.by_name.setdefault(normalise(member.name), []).append(index)
        self.modes = [tuple(mode for mode in SEARCHED_MODES if mode in member.installs) for member in self.members]

    @cached_property
    def able(self) -> dict[Mode, int]:
        """By mode, the distributions that can be installed so. An undetermined one counts for every mode."""
        return {
            mode: mask_of(index for index, modes in enumerate(self.modes) if mode in modes or not modes)
            for mode in SEARCHED_MODES
        }

    @cached_property
    def uncertain(self) -> int:
        """The distributions that may bring more into a plan than is known."""
        return mask_of(
            index
            for index, member in enumerate(self.members)
            if not member.metadata.requires_known or not member.installs
        )

    @cached_property
    def published(self) -> int:
        """The distributions that were given as wheels. Beside an editable install they are still the usual thing."""
        return mask_of(
            index
            for index, folder in enumerate(self.folders)
            if folder.lower().endswith(ARCHIVE_SUFFIXES) and self.modes[index] == ("wheel",)
        )

    @cached_property
    def requires(self) -> list[list[int]]:
        """For each distribution, the siblings that its requirements name, and those of the extras that they ask for."""
        return [self._siblings_of(member) for member in self.members]

    @cached_property
    def closure(self) -> list[int]:
        """For each distribution, itself and all that it requires, however indirectly."""
        return gather(self.requires, [1 << index for index in range(len(self.members))])

    @cached_property
    def closure_sizes(self) -> list[int]:
        return [members.bit_count() for members in self.closure]

    @cached_property
    def dependents(self) -> list[int]:
        """For each distribution, itself and all that require it, however indirectly."""
        return gather(reversed_edges(self.requires), [1 << index for index in range(len(self.members))])

    @cached_property
    def required_together(self) -> list[int]:
        """For each distribution, all that one `pip install`, with any extras, can bring along with it."""
        edges = [self._siblings_of(member, member.metadata.extras) for member in self.members]
        brought = gather(edges, [1 << index for index in range(len(self.members))])
        return gather(reversed_edges(edges), brought)

    @cached_property
    def excludes(self) -> list[int]:
        """For each distribution, those that can share no plan with it or with what it requires."""
        rivals = [0] * len(self.members)
        for group in (*self.by_name.values(), *map(self._indexes, self._repository.conflicts)):
            if len(group) > 1:
                together = mask_of(group)
                for index in group:
                    rivals[index] |= together & ~(1 << index)
        return gather(self.requires, rivals) if any(rivals) else rivals

    @cached_property
    def pth_rivals(self) -> dict[int, int]:
        """By distribution, the others whose editable install writes the same `.pth` file. flit names it by module."""
        writers: dict[str, list[int]] = {}
        for index, member in enumerate(self.members):
            pth_name, _ = _place_on_sys_path(member)
            writers.setdefault(pth_name, []).append(index)

        rivals = {}
        for pth_name, indexes in writers.items():
            if pth_name and len(indexes) > 1:
                together = mask_of(indexes)
                for index in indexes:
                    rivals[index] = together & ~(1 << index)
        return rivals

    @cached_property
    def with_odd_pth_files(self) -> set[int]:
        """The distributions whose editable install shares a `.pth` file or has several, or whose wheel has one."""
        odd = set(self.pth_rivals)
        for index, member in enumerate(self.members):
            editable, wheel = member.installs.get("editable"), member.installs.get("wheel")
            if (editable and len(editable.pth_files) > 1) or (wheel and wheel.pth_files):
                odd.add(index)
        return odd

    def closure_of(self, *indexes: int) -> int:
        plan = 0
        for index in indexes:
            plan |= self.closure[index]
        return plan

    def can_be_installed_together(self, *indexes: int) -> bool:
        excluded = 0
        for index in indexes:
            excluded |= self.excludes[index]
        return not excluded or not excluded & self.closure_of(*indexes)

    def _siblings_of(self, member: Distribution, extras: Iterable[str] = ()) -> list[int]:
        return self._indexes(self._requirements.siblings_of(member.path, extras))

    def _indexes(self, folders: Iterable[str]) -> list[int]:
        return [self.index[folder] for folder in folders if folder in self.index]


def _place_on_sys_path(distribution: Distribution) -> tuple[str, str]:
    install = distribution.installs.get("editable")
    names = [pth.name for pth in install.pth_files if not pth.name.endswith("-nspkg.pth")] if install else []
    return min(names, default=""), distribution.path
