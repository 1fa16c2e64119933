"""The module or the name that an absent one most likely stands for."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Callable, Iterable

from nslint.analysis.wheels import Wheels
from nslint.model.names import lineage
from nslint.model.support import is_support
from nslint.pysource.conditions import ANY_PYTHON

_DEFINITION = rb"(?m)^(?:class|def|async def) +(\w+)"
_LEAST_LIKENESS = 0.75  # as difflib measures it: one wrong letter in four
_MOST_CANDIDATES = 500  # comparing each of thousands of absent names with thousands of others would take minutes
_MOST_NAMESAKES = 10  # a name that more modules have, such as `models`, is no sign of a move
_NEIGHBOURS = 10  # of more candidates, so many on either side in the alphabet are compared


def similar_module(wheels: Wheels, folder: str, name: str, fits: Callable[[str], bool] = bool) -> str | None:
    """A module of a like name in the same package, or else the only one of that name elsewhere in the wheel.

    `fits` tells whether a module could stand in for the absent one.
    """
    shipped = wheels.shipped
    missing = next((step for step in lineage(name) if not shipped.holders(step)), name)
    package, _, stem = missing.rpartition(".")
    for match in similar_words(stem, shipped.names_in(package)):
        similar = missing.removesuffix(stem) + match + name.removeprefix(missing)
        if shipped.holders(similar) and fits(similar):
            return similar
    namesakes = shipped.modules_called(folder, name.rpartition(".")[2])
    moved = list(filter(fits, namesakes)) if len(namesakes) <= _MOST_NAMESAKES else []
    return moved[0] if len(moved) == 1 else None


def may_bind(wheels: Wheels, module: str, name: str) -> bool:
    """Whether a shipped module has this name, or takes names from elsewhere that are not listed."""
    codes = (wheels.reader.code(file.source).bindings(ANY_PYTHON) for file in wheels.shipped.files(module))
    return any(bound.star_imports or not bound.positions.keys().isdisjoint((name, "__getattr__")) for bound in codes)


def homes_of_definitions(wheels: Wheels, folder: str) -> dict[str, str]:
    """By the name of a class or a function, the module of a wheel that defines it, if only one does."""
    homes: dict[str, set[str]] = {}
    for module in wheels.shipped.modules(folder):
        if not any(map(is_support, module.name.split("."))):
            for name in re.findall(_DEFINITION, wheels.reader.code(module.source).text()):
                homes.setdefault(name.decode(), set()).add(module.name)
    return {name: modules.pop() for name, modules in homes.items() if len(modules) == 1}


def similar_words(word: str, candidates: Iterable[str]) -> list[str]:
    """The most similar first, whatever their letter case."""
    from difflib import get_close_matches  # a healthy repository never asks

    compared = sorted(candidates)
    if len(compared) > _MOST_CANDIDATES:
        place = bisect(compared, word)
        compared = compared[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS]
    by_lower_case = {candidate.lower(): candidate for candidate in compared}
    return [by_lower_case[match] for match in get_close_matches(word.lower(), by_lower_case, cutoff=_LEAST_LIKENESS)]
