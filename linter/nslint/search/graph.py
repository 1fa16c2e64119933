"""Who requires whom. A set of distributions is an integer with a bit for each, in the order of their `.pth` files.

So closing a plan under its dependencies is one `|`, and the first of a set on `sys.path` is its lowest bit.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain

from nslint.model.distribution import Distribution
from nslint.model.installs import Mode
from nslint.model.names import ARCHIVE_SUFFIXES, normalise, required_name
from nslint.model.requirements import applies
from nslint.repository import Repository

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


def each_of(mask: int) -> Iterator[int]:
    while mask:
        yield lowest(mask)
        mask &= mask - 1


class Graph:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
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
            index for index, each in enumerate(self.members) if not each.metadata.requires_known or not each.installs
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
        """For each distribution, the siblings that its requirements name."""
        return [self._siblings_in(member.metadata.requires, index) for index, member in enumerate(self.members)]

    @cached_property
    def closure(self) -> list[int]:
        """For each distribution, itself and all that it requires, however indirectly."""
        return _gather(self.requires, [1 << index for index in range(len(self.members))])

    @cached_property
    def closure_sizes(self) -> list[int]:
        return [members.bit_count() for members in self.closure]

    @cached_property
    def dependents(self) -> list[int]:
        """For each distribution, itself and all that require it, however indirectly."""
        return _gather(_reversed(self.requires), [1 << index for index in range(len(self.members))])

    @cached_property
    def required_together(self) -> list[int]:
        """For each distribution, all that one `pip install`, with any extras, can bring along with it."""
        edges = [
            [*required, *self._siblings_in(chain(*member.metadata.extras.values()), index)]
            for index, (member, required) in enumerate(zip(self.members, self.requires, strict=True))
        ]
        brought = _gather(edges, [1 << index for index in range(len(self.members))])
        return _gather(_reversed(edges), brought)

    @cached_property
    def excludes(self) -> list[int]:
        """For each distribution, those that can share no plan with it or with what it requires."""
        rivals = [0] * len(self.members)
        for group in (*self.by_name.values(), *map(self._indexes, self._repository.conflicts)):
            if len(group) > 1:
                together = mask_of(group)
                for index in group:
                    rivals[index] |= together & ~(1 << index)
        return _gather(self.requires, rivals) if any(rivals) else rivals

    @cached_property
    def pth_rivals(self) -> dict[int, int]:
        """By distribution, the others whose editable install writes the same `.pth` file. flit names it by module."""
        writers: dict[str, list[int]] = {}
        for index, member in enumerate(self.members):
            writers.setdefault(_place_on_sys_path(member)[0], []).append(index)
        groups = {mask_of(indexes): indexes for name, indexes in writers.items() if name and len(indexes) > 1}
        return {index: rivals for mask, each in groups.items() for index in each if (rivals := mask & ~(1 << index))}

    @cached_property
    def with_odd_pth_files(self) -> set[int]:
        """All but the distributions whose editable has one `.pth` file of its own, and whose wheel has none."""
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

    def _siblings_in(self, requirements: Iterable[str], index: int) -> list[int]:
        return [
            self._nearest(namesakes, self.members[index])
            for requirement in requirements
            if (namesakes := self.by_name.get(required_name(requirement)))
            and index not in namesakes
            and applies(requirement, self._repository.python)
        ]

    def _indexes(self, folders: Iterable[str]) -> list[int]:
        return [self.index[folder] for folder in folders if folder in self.index]

    def _nearest(self, namesakes: list[int], member: Distribution) -> int:
        if len(namesakes) == 1:
            return namesakes[0]
        own = member.path.split("/")
        return max(namesakes, key=lambda i: len(posixpath.commonprefix([own, self.folders[i].split("/")])))


def _place_on_sys_path(distribution: Distribution) -> tuple[str, str]:
    install = distribution.installs.get("editable")
    names = [pth.name for pth in install.pth_files if not pth.name.endswith("-nspkg.pth")] if install else []
    return min(names, default=""), distribution.path


def _reversed(edges: Sequence[Sequence[int]]) -> list[list[int]]:
    sources: list[list[int]] = [[] for _ in edges]
    for source, targets in enumerate(edges):
        for target in targets:
            sources[target].append(source)
    return sources


def _gather(edges: Sequence[Sequence[int]], own: Sequence[int]) -> list[int]:
    """For each node, the union of `own` over all that it reaches. Tarjan's algorithm, as dependencies may be cyclic."""
    gathered = list(own)
    position: list[int | None] = [None] * len(edges)  # on `stack`; past its end once the node is finished
    low = [0] * len(edges)
    stack: list[int] = []
    for start in range(len(edges)):
        walk = [(start, iter(edges[start]))] if position[start] is None else []
        while walk:
            node, targets = walk[-1]
            if position[node] is None:
                position[node] = low[node] = len(stack)
                stack.append(node)
            unseen = next((target for target in targets if position[target] is None), None)
            if unseen is not None:
                walk.append((unseen, iter(edges[unseen])))
                continue
            walk.pop()
            for target in edges[node]:
                low[node] = min(low[node], low[target])
                gathered[node] |= gathered[target]
            if low[node] == position[node]:
                cycle = stack[low[node] :]
                del stack[low[node] :]
                for member in cycle:
                    gathered[member], low[member] = gathered[node], len(edges)
    return gathered
