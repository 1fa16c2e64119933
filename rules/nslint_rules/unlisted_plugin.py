from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from nslint.evidence import Evidence
from nslint.model.failures import Failure
from nslint.model.findings import Finding
from nslint.model.levels import Level, Portion
from nslint.model.names import top_name
from nslint.model.paths import parent
from nslint.model.support import is_support
from nslint.rule import Rule

_LISTS_MODULES = re.compile(rb"\b(?:iter_modules|walk_packages)\b")


class _Plugin(NamedTuple):
    name: str
    distribution: str
    folder: str  # in the source tree


def check(evidence: Evidence) -> Iterator[Finding]:
    for level in evidence.shared_levels.values():
        bare = [] if is_support(top_name(level.name)) else list(_bare_plugins(evidence, level))
        if not bare:
            continue
        tidy = [portion.distribution for portion in level.portions if _has_listed_plugin(evidence, portion)]
        plugins = [plugin for plugin in bare if _meets_any(evidence, plugin.distribution, tidy, level)]
        if plugins and _is_searched(evidence, level):
            yield from (_finding(level, plugin) for plugin in plugins)


def _meets_any(evidence: Evidence, folder: str, others: list[str], level: Level) -> bool:
    return any(other != folder and evidence.meet(folder, other, level.name) for other in others)


def _has_listed_plugin(evidence: Evidence, portion: Portion) -> bool:
    entries = (evidence.shipped(portion.distribution, name) for name in portion.names)
    return any(entry and entry.source for entry in entries)


def _has_file(evidence: Evidence, name: str) -> bool:
    return any(shipped.source for shipped in evidence.shippers(name).values())


def _bare_plugins(evidence: Evidence, level: Level) -> Iterator[_Plugin]:
    """The folders of modules directly below the level that one distribution has alone, and without `__init__.py`."""
    for portion in level.portions:
        distribution = evidence.distributions[portion.distribution]
        if portion.distribution == level.host or distribution.is_installed or distribution.doubts:
            continue
        for name in portion.names:
            place = name.replace(".", "/")
            if f"{place}/__init__.py" in distribution.files or f"{place}.py" in distribution.files:
                continue
            is_shared = name in evidence.shared_levels or name in evidence.namespaces
            last_part = name.rpartition(".")[2]
            if is_shared or is_support(last_part) or last_part.startswith("_") or _has_file(evidence, name):
                continue
            # A folder that holds only further folders is itself a namespace, such as `acme.plugins` with one plugin.
            modules = (source for path, source in distribution.files.items() if parent(path) == place)
            if source := next((source for source in modules if source.endswith(".py")), None):
                yield _Plugin(name, portion.distribution, parent(source))


def _is_searched(evidence: Evidence, level: Level) -> bool:
    """Whether the code of a distribution that fills the level, or of one that they require, lists modules."""
    folders = {folder for portion in level.portions for folder in evidence.installed_with(portion.distribution)}
    sources = (source for folder in folders for source in evidence.distributions[folder].files.values())
    return any(_LISTS_MODULES.search(evidence.read(source) or b"") for source in sources if source.endswith(".py"))


def _finding(level: Level, plugin: _Plugin) -> Finding:
    return Finding(
        rule=RULE.name,
        severity="warning",
        path=f"{plugin.folder}/__init__.py",
        message=f"{plugin.name} has no __init__.py, so a search of {level.name} for plugins skips it",
        level=plugin.name,
        distribution=plugin.distribution,
        notes=(
            "Its modules import, but pkgutil.iter_modules() lists only folders that have the file, as its siblings do.",
        ),
        remedy="add the file, empty",
        failure=Failure(
            kind="listing",
            distribution=plugin.distribution,
            module=level.name,
            missing=plugin.name.rpartition(".")[2],
        ),
    )


RULE = Rule("unlisted-plugin", "A plugin's folder lacks the __init__.py that its siblings have", check)
