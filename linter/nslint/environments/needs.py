"""A requirement as an installer sees it, and the lists of requirements that a pyproject.toml holds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from nslint.files.toml import Table
from nslint.model.installs import Mode
from nslint.model.names import normalise, required_name
from nslint.model.requirements import extras_of


class Need(NamedTuple):
    """A requirement, with the folder that the tool would install it from."""

    name: str
    folder: str | None = None  # None: from an index, unless another requirement gives the name a folder
    mode: Mode | None = "wheel"  # None: only its dependencies are installed
    extras: frozenset[str] = frozenset()
    marker: str = ""


@lru_cache(maxsize=4096)  # siblings repeat one another's requirements
def need_by_name(requirement: str) -> Need:
    marker = requirement.rpartition(";")[2] if ";" in requirement else ""
    return Need(required_name(requirement), extras=extras_of(requirement), marker=marker)


def named_lists(table: Table) -> dict[str, list[str]]:
    """A table of extras or groups, by their normalised names."""
    return {normalise(name): table.strings(name) or [] for name in table}


def dependency_groups(pyproject: Table) -> dict[str, list[str]]:
    """Return the requirements of each PEP 735 group, with those of the groups that it includes.

    `packaging.dependency_groups` would refuse the `-e file:///...` entries that PDM writes there.
    """
    table = pyproject.table("dependency-groups")
    items = {normalise(name): table.peek(list, name) or [] for name in table}
    return {group: list(_with_included(group, items)) for group in items}


def _with_included(group: str, items: dict[str, list[object]]) -> Iterator[str]:
    seen, pending = {group}, [group]
    while pending:
        for item in items.get(pending.pop(), ()):
            if isinstance(item, str):
                yield item
            elif isinstance(item, dict) and (included := normalise(str(item.get("include-group")))) not in seen:
                seen.add(included)
                pending.append(included)


def flattened(lists: Iterable[Iterable[Need]]) -> list[Need]:
    return [need for needs in lists for need in needs]


def setuptools_mode(editable_mode: str | None) -> Mode | None:
    """The mode that this value of setuptools' `editable_mode` setting selects, unless it is the default one."""
    modes: dict[str, Mode] = {"compat": "compat", "strict": "strict"}
    return modes.get((editable_mode or "").lower())
