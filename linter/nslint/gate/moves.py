"""Follow distributions and files that a branch has moved, so that their old findings do not look new."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence

from nslint.gate.baseline import Baseline
from nslint.model.distribution import Distribution
from nslint.model.names import normalise
from nslint.model.paths import ROOT, basename, join, parent, relative
from nslint.repository import Repository

# Ways to recognise a distribution, the surest first. Each counts only where it leaves one candidate on either side.
_IDENTITIES: tuple[Callable[[Distribution], Hashable], ...] = (
    lambda each: (each.path, normalise(each.name)),
    lambda each: normalise(each.name),
    lambda each: each.path,
    lambda each: (basename(each.path), normalise(each.name)),
    lambda each: frozenset(path for path in each.files if path.endswith(".py")) or each.path,
)


def follow_moves(baseline: Baseline, before: Repository, after: Repository) -> Baseline:
    """The baseline of `before`, in the paths of `after`."""
    pairs = _pairs(before.distributions, after.distributions)
    folders = {old.path: new.path for old, new in pairs}
    places = dict(folders)
    for old, new in pairs:
        places[old.project_file] = new.project_file
        for wheel_path, source in old.files.items():
            if (target := new.files.get(wheel_path, source)) != source:
                places[source] = target
        if len(old.source_roots) == len(new.source_roots) == 1:  # for files that are not shipped
            places[old.source_roots[0]] = new.source_roots[0]

    def moved(path: str) -> str:
        place = path
        while place not in places and place != ROOT:
            place = parent(place)
        target = join(places.get(place, place), relative(path, place))
        return target if after.tree.is_file(target) else path

    return Baseline(
        frozenset(each._replace(path=moved(each.path)) for each in baseline.culprits),
        frozenset(
            each._replace(distribution=folders.get(each.distribution, each.distribution)) for each in baseline.victims
        ),
        tuple(each._replace(path=moved(each.path)) for each in baseline.others),
    )


def _pairs(before: Sequence[Distribution], after: Sequence[Distribution]) -> list[tuple[Distribution, Distribution]]:
    pairs: list[tuple[Distribution, Distribution]] = []
    for identity in _IDENTITIES:
        groups: dict[Hashable, tuple[list[Distribution], list[Distribution]]] = {}
        for side, distributions in enumerate((before, after)):
            for each in distributions:
                groups.setdefault(identity(each), ([], []))[side].append(each)
        before, after = [], []
        for old, new in groups.values():
            if len(old) == len(new) == 1:
                pairs.append((old[0], new[0]))
            else:
                before += old
                after += new
    return pairs
