"""The configuration that describes what most distributions of a repository already do."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, TypeVar, get_args

from nslint.config.stubs import is_stub
from nslint.evidence import Evidence
from nslint.files.tree import Tree
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.findings import Report
from nslint.model.levels import Level
from nslint.model.names import top_name, underscored
from nslint.model.settings import Style
from nslint.model.support import SUPPORT_NAMES

_Habit = TypeVar("_Habit", bound=Hashable)

OPT_IN_RULE = "missing-init"
# It is turned on only where nearly all keep to it already.
_TOLERATED_SHARE = 0.1


def conventions(evidence: Evidence, opt_in_report: Report) -> dict[str, Any]:
    """Return the conventions as values of `[tool.nslint]`. `opt_in_report` has the findings of OPT_IN_RULE."""
    namespaces = {
        name: table
        for name, level in sorted(evidence.shared_levels.items())
        if _is_shared_on_purpose(evidence, level) and (table := _namespace(evidence, level))
    }
    values: dict[str, Any] = {}
    lacking = {finding.distribution for finding in opt_in_report.findings}
    if len(lacking) <= _TOLERATED_SHARE * len(evidence.distributions):
        values["extend-select"] = [OPT_IN_RULE]
        if lacking:  # a repository that passes must go on passing until the few are mended
            values["severity"] = {OPT_IN_RULE: "warning"}
    # Where each distribution has a name of its own, a list of them would only be in the way of the next one.
    if _usual([not namespaces.keys().isdisjoint(names) for names in evidence.top_level_names.values()]):
        values["top-level-names"] = sorted(set(_intended_top_level_names(evidence, namespaces)))
    return values | ({"namespaces": namespaces} if namespaces else {})


def _is_shared_on_purpose(evidence: Evidence, level: Level) -> bool:
    top = top_name(level.name)
    if top in SUPPORT_NAMES or top in evidence.settings.application_names:
        return False
    folders = [portion.distribution for portion in level.portions]
    return any(evidence.meet(one, other, level.name) for one, other in pairwise(folders))


def _intended_top_level_names(evidence: Evidence, namespaces: Collection[str]) -> Iterator[str]:
    """Yield the names that wheels ship on purpose. Beside an evident one, any other may have slipped in."""
    for folder, names in evidence.top_level_names.items():
        evident = [name for name in names if name in namespaces or _is_named_for(evidence.distributions[folder], name)]
        yield from evident or (name for name in names if name not in SUPPORT_NAMES)
        yield from (name for name in names if name.startswith("_"))  # an extension module, as a rule


def _is_named_for(distribution: Distribution, name: str) -> bool:
    stated = map(top_name, distribution.metadata.import_names or ())
    return name.lower() == underscored(distribution.name) or name in stated


def _usual(habits: Sequence[_Habit]) -> _Habit | None:
    """What more than half have in common."""
    return next((habit for habit, count in Counter(habits).items() if 2 * count > len(habits)), None)


def _namespace(evidence: Evidence, level: Level) -> dict[str, Any] | None:
    guests = [portion for portion in level.portions if portion.distribution != level.host]
    style = _usual([portion.kind for portion in guests])
    if style not in get_args(Style):
        return None
    table: dict[str, Any] = {"style": style, "host": level.host and evidence.distributions[level.host].name}
    if style == "pkgutil":
        stubs = [portion for portion in guests if portion.kind == style]
        table["stub-shipped"] = _usual([stub.shipped for stub in stubs])
        table["template"] = _template([stub.path for stub in stubs], evidence.tree)
    return {key: value for key, value in table.items() if value is not None}


def _template(paths: list[str], tree: Tree) -> str | None:
    """The commonest text of those that can be read, and that do nothing but extend the path."""
    texts: Counter[str] = Counter()
    for path in paths:
        with suppress(FileError):
            texts[tree.text(path)] += 1
    return next((text for text, _ in texts.most_common() if is_stub(text)), None)
