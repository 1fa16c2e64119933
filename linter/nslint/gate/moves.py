"""Follow distributions and files that a branch has moved, so that their old findings do not look new."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import NamedTuple

from nslint.gate.baseline_facts import Baseline, Failing
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.failures import Breakage
from nslint.model.names import module_name, normalise
from nslint.model.paths import ROOT, basename, join, parent, relative
from nslint.repository import Repository

# Ways to recognise a distribution, the surest first. Each counts only where it leaves one candidate on either side.
_IDENTITIES: tuple[Callable[[Distribution], Hashable], ...] = (
    lambda member: (member.path, normalise(member.name)),
    lambda member: normalise(member.name),
    lambda member: member.path,
    lambda member: (basename(member.path), normalise(member.name)),
    lambda member: frozenset(path for path in member.files if path.endswith(".py")) or member.path,
)


class Pair(NamedTuple):
    """One distribution, in two states of the repository."""

    old: Distribution
    new: Distribution


class Moves:
    def __init__(self, before: Repository, after: Repository) -> None:
        self.pairs = _pairs(before.distributions, after.distributions)
        self._trees = before.tree, after.tree
        self._folders = {old.path: new.path for old, new in self.pairs}
        self._new_names = cache(self._names_changed_in)
        self._places = dict(self._folders)
        for old, new in self.pairs:
            self._places[old.project_file] = new.project_file
            for wheel_path, source in old.files.items():
                if (target := new.files.get(wheel_path, source)) != source:
                    self._places[source] = target
            if len(old.source_roots) == len(new.source_roots) == 1:  # for files that are not shipped
                self._places[old.source_roots[0]] = new.source_roots[0]

    def path(self, path: str) -> str:
        """Where a path of the earlier tree is now. A finding can also name a folder, or a file that is missing."""
        place = path
        while place not in self._places and place != ROOT:
            place = parent(place)
        target = join(self._places.get(place, place), relative(path, place))
        before, after = self._trees
        if after.is_file(target) or not before.is_file(path):
            return target
        return path if after.is_file(path) else self._renamed(path) or path

    def _renamed(self, path: str) -> str | None:
        """The module that its distribution has gained with the very same text, if there is just one."""
        if basename(path) == "__init__.py":
            return None  # what it does depends on where it lies
        before, after = self._trees
        gained = {
            source
            for old, new in self.pairs
            if path in old.files.values()
            for wheel_path, source in new.files.items()
            if wheel_path not in old.files
        }
        try:
            copies = [source for source in gained if after.read(source) == before.read(path)]
        except FileError:
            return None
        return copies[0] if len(copies) == 1 else None

    def baseline(self, baseline: Baseline) -> Baseline:
        """The baseline of the earlier tree, in today's paths and import names."""
        renamed = frozenset(Failing(self._breakage(breakage), severity) for breakage, severity in baseline.failing)
        return baseline._replace(failing=renamed).moved(self.path, lambda folder: self._folders.get(folder, folder))

    def _breakage(self, breakage: Breakage) -> Breakage:
        """Return a breakage under today's name of its module, which keeps failing when it is renamed."""
        return breakage._replace(name=self._new_names(breakage.distribution).get(breakage.name, breakage.name))

    def _names_changed_in(self, folder: str) -> dict[str, str]:
        """Map earlier import name to today's, for the modules of one earlier distribution."""
        names = {}
        for old, new in self.pairs:
            if old.path != folder:
                continue
            gained = {source: module_name(path) for path, source in new.files.items() if path not in old.files}
            if not gained:
                continue
            for path in old.files.keys() - new.files.keys():
                if (name := module_name(path)) and (new_name := gained.get(self.path(old.files[path]))):
                    names[name] = new_name
        return names


def _pairs(before: Sequence[Distribution], after: Sequence[Distribution]) -> list[Pair]:
    pairs: list[Pair] = []
    for identity in _IDENTITIES:
        old, new = _grouped(before, identity), _grouped(after, identity)
        unique = [key for key in old if len(old[key]) == len(new[key]) == 1]
        pairs += (Pair(old.pop(key)[0], new.pop(key)[0]) for key in unique)
        before = [member for group in old.values() for member in group]
        after = [member for group in new.values() for member in group]
    return pairs


def _grouped(
    distributions: Sequence[Distribution], identity: Callable[[Distribution], Hashable]
) -> defaultdict[Hashable, list[Distribution]]:
    groups = defaultdict(list)
    for member in distributions:
        groups[identity(member)].append(member)
    return groups
