"""The module or the name that an absent one most likely stands for."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable

from nslint.analysis.wheels import Wheels
from nslint.model.names import lineage

_LEAST_LIKENESS = 0.75  # as difflib measures it: one wrong letter in four
_MOST_CANDIDATES = 500  # comparing each of thousands of absent names with thousands of others would take minutes
_NEIGHBOURS = 10  # of more candidates, so many on either side in the alphabet are compared


def similar_module(wheels: Wheels, folder: str, name: str, but: str = "") -> str | None:
    """A module of a like name in the same package, or else the only one of that name elsewhere in the wheel."""
    shipped = wheels.shipped
    missing = next((step for step in lineage(name) if not shipped.holders(step)), name)
    package, _, stem = missing.rpartition(".")
    for match in similar_words(stem, shipped.names_in(package)):
        similar = missing.removesuffix(stem) + match + name.removeprefix(missing)
        if similar != but and shipped.holders(similar):
            return similar
    moved = [other for other in shipped.modules_called(folder, name.rpartition(".")[2]) if other != but]
    return moved[0] if len(moved) == 1 else None


def similar_words(word: str, candidates: Iterable[str]) -> list[str]:
    """The most similar first, whatever their letter case."""
    from difflib import get_close_matches  # a healthy repository never asks

    compared = sorted(candidates)
    if len(compared) > _MOST_CANDIDATES:
        place = bisect(compared, word)
        compared = compared[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS]
    by_lower_case = {candidate.lower(): candidate for candidate in compared}
    return [by_lower_case[match] for match in get_close_matches(word.lower(), by_lower_case, cutoff=_LEAST_LIKENESS)]
