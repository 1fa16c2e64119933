"""The module or the name that an absent one most likely stands for."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from nslint.analysis.wheels import Wheels
from nslint.model.names import lineage

_LEAST_LIKENESS = 0.75  # as difflib measures it: one wrong letter in four
_MOST_CANDIDATES = 500  # comparing each of thousands of absent names with thousands of others would take minutes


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

    by_lower_case = {candidate.lower(): candidate for candidate in islice(candidates, _MOST_CANDIDATES)}
    return [by_lower_case[match] for match in get_close_matches(word.lower(), by_lower_case, cutoff=_LEAST_LIKENESS)]
