"""The configuration that describes what most distributions of a repository already do."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from typing import Any, TypeVar, get_args

from nslint.config.stubs import is_stub
from nslint.files.tree import Tree
from nslint.model.errors import FileError
from nslint.model.findings import Report
from nslint.model.levels import Level
from nslint.model.names import module_name, top_name
from nslint.model.settings import Settings, Style
from nslint.repository import Repository
from nslint.search.levels import shared_levels

_Habit = TypeVar("_Habit", bound=Hashable)

# `conventions` needs a report of these rules.
SURVEYED_RULES = frozenset({"stray-top-level", "missing-init"})
# An opt-in rule is turned on only where nearly all keep to it already.
_TOLERATED_SHARE = 0.1


def conventions(repository: Repository, settings: Settings, survey: Report) -> dict[str, Any]:
    """As the values of `[tool.nslint]`."""
    strays = {
        (each.distribution, name)
        for each in survey.findings
        if each.rule == "stray-top-level"
        for name in (each.level, *each.further_levels)
    }
    shipped = [
        {top_name(name) for name in map(module_name, each.files) if name and (each.path, top_name(name)) not in strays}
        for each in repository.kept
    ]
    top_level = {name for names in shipped for name in names}
    libraries = top_level.difference(settings.application_names)
    names = {each.path: each.name for each in repository.kept}
    namespaces = {
        level.name: table
        for level in shared_levels(repository)
        if top_name(level.name) in libraries and (table := _namespace(level, names, repository.tree))
    }
    values: dict[str, Any] = {}
    lacking = {each.distribution for each in survey.findings if each.rule == "missing-init"}
    if len(lacking) <= _TOLERATED_SHARE * len(shipped):
        values["extend-select"] = ["missing-init"]
        if lacking:  # a repository that passes must go on passing until the few are mended
            values["severity"] = {"missing-init": "warning"}
    # Where each distribution has a name of its own, a list of them would only be in the way of the next one.
    if _usual([not names.isdisjoint(namespaces) for names in shipped if names]):
        values["top-level-names"] = sorted(top_level)
    return values | ({"namespaces": namespaces} if namespaces else {})


def _usual(habits: Sequence[_Habit]) -> _Habit | None:
    """What more than half have in common."""
    return next((habit for habit, count in Counter(habits).items() if 2 * count > len(habits)), None)


def _namespace(level: Level, names: dict[str, str], tree: Tree) -> dict[str, Any] | None:
    guests = [portion for portion in level.portions if portion.distribution != level.host]
    style = _usual([portion.kind for portion in guests])
    if style not in get_args(Style):
        return None
    table: dict[str, Any] = {"style": style, "host": level.host and names[level.host]}
    if style == "pkgutil":
        stubs = [portion for portion in guests if portion.kind == style]
        table["stub-shipped"] = _usual([stub.shipped for stub in stubs])
        table["template"] = _template([stub.path for stub in stubs], tree)
    return {key: value for key, value in table.items() if value is not None}


def _template(paths: list[str], tree: Tree) -> str | None:
    """The commonest text of those that can be read, and that do nothing but extend the path."""
    texts: Counter[str] = Counter()
    for path in paths:
        with suppress(FileError):
            texts[tree.text(path)] += 1
    return next((text for text, _ in texts.most_common() if is_stub(text)), None)
