"""What installing one distribution into an empty environment brings."""

from __future__ import annotations

import posixpath
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from nslint.model.distribution import Distribution
from nslint.model.names import normalise, required_name
from nslint.model.requirements import applies, extras_of
from nslint.repository import Repository

# Whether the version in the tree meets what is required of it. `unsure`: it is dynamic, and the range has an end.
Fit = Literal["meets", "unsure", "differs"]


class _Wanted(NamedTuple):
    """A distribution's own requirements, or those of one of its extras."""

    folder: str
    extra: str = ""


class _Requirement(NamedTuple):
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

    def fit(self, folder: str) -> Fit:
        fits = {_fit(self.members[folder], requirement) for requirement in self.on_members.get(folder, ())}
        return "differs" if "differs" in fits else "unsure" if "unsure" in fits else "meets"


class Requirements:
    """The requirements among a repository's distributions, with the extras that they ask of one another."""

    def __init__(self, repository: Repository) -> None:
        self._python = repository.python
        self._by_path = {each.path: each for each in repository.distributions}
        self._by_name: dict[str, list[Distribution]] = {}
        for each in repository.kept:
            self._by_name.setdefault(normalise(each.name), []).append(each)
        self._stated: dict[_Wanted, list[_Requirement]] = {}
        self._known: dict[str, bool] = {}
        self._has_dynamic = not all(
            each.metadata.requires_known and each.metadata.extras_known for each in repository.kept
        )
        self._leads_to: set[tuple[_Wanted, str]] = set()

    def brings(self, folder: str, other: str) -> bool:
        """Whether installing the first distribution installs the other, or is the other."""
        start = _Wanted(folder)
        came_from: dict[_Wanted, _Wanted | None] = {start: None}
        pending = deque([start])
        while pending:
            wanted = pending.popleft()
            if wanted.folder == other or (wanted, other) in self._leads_to:
                step: _Wanted | None = wanted
                while step:  # remembered, or a long chain of requirements would cost its square
                    self._leads_to.add((step, other))
                    step = came_from[step]
                return True
            further = [each for each in self._further(wanted) if each not in came_from]
            came_from.update(dict.fromkeys(further, wanted))
            pending += further
        return False

    def are_known(self, folder: str) -> bool:
        """Whether all that a distribution brings can be told without a build."""
        if folder not in self._known:
            self._known[folder] = not self._has_dynamic or self.clean_install([folder]).is_known
        return self._known[folder]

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
        """By folder, the distributions that name it in their requirements or in an extra."""
        requirers: dict[str, set[str]] = {}
        for member in self._by_path.values():
            for extra in ("", *member.metadata.extras):
                for required in self._further(_Wanted(member.path, extra)):
                    requirers.setdefault(required.folder, set()).add(member.path)
        return requirers

    def clean_install(self, folders: Iterable[str], *, with_extras: bool = False) -> CleanInstall:
        """`with_extras` asks for every extra of these distributions."""
        starts = [self._by_path[folder] for folder in folders]
        reached = [_Wanted(each.path) for each in starts]
        if with_extras:
            reached += [_Wanted(each.path, extra) for each in starts for extra in each.metadata.extras]
        seen = set(reached)
        on_members: dict[str, list[str]] = {}
        outside: list[str] = []
        for wanted in reached:  # grows as it goes
            for text, sibling in self._requirements(wanted):
                (on_members.setdefault(sibling.path, []) if sibling else outside).append(text)
            further = [each for each in self._further(wanted) if each not in seen]
            seen.update(further)
            reached += further
        is_known = all(map(self._is_known, reached))
        if with_extras:
            is_known = is_known and all(each.metadata.extras_known for each in starts)
        members = {wanted.folder: self._by_path[wanted.folder] for wanted in reached}
        return CleanInstall(members, on_members, outside, is_known)

    def _is_known(self, wanted: _Wanted) -> bool:
        metadata = self._by_path[wanted.folder].metadata
        return metadata.extras_known if wanted.extra else metadata.requires_known

    def _further(self, wanted: _Wanted) -> Iterator[_Wanted]:
        for text, sibling in self._requirements(wanted):
            if sibling:
                yield from (_Wanted(sibling.path, extra) for extra in ("", *sorted(extras_of(text))))

    def _requirements(self, wanted: _Wanted) -> list[_Requirement]:
        if wanted not in self._stated:
            member = self._by_path[wanted.folder]
            texts = member.metadata.extras.get(wanted.extra, ()) if wanted.extra else member.metadata.requires
            stated = [_Requirement(text, self._named(required_name(text), member)) for text in texts]
            self._stated[wanted] = [each for each in stated if not each.sibling or applies(each.text, self._python)]
        return self._stated[wanted]

    def _named(self, name: str, requirer: Distribution) -> Distribution | None:
        """Of several siblings with one name, the nearest to the requirer."""
        namesakes = self._by_name.get(name, ())
        if len(namesakes) < 2:
            return namesakes[0] if namesakes else None
        own = requirer.path.split("/")
        return max(namesakes, key=lambda each: len(posixpath.commonprefix([own, each.path.split("/")])))


def _fit(member: Distribution, requirement: str) -> Fit:
    from packaging.requirements import Requirement  # slow to import, and a healthy repository never asks

    try:
        specifiers = Requirement(requirement).specifier
        if member.metadata.version is None:
            return "meets" if all(each.operator in (">=", ">", "!=") for each in specifiers) else "unsure"
        return "meets" if specifiers.contains(member.metadata.version, prereleases=True) else "differs"
    except ValueError:
        return "unsure"
