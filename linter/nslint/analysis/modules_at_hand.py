"""The modules of a package that may have run before an import statement does, and may have changed what it finds."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from nslint.analysis.installation import FoundModule
from nslint.analysis.problems import Unknown
from nslint.model.names import top_name
from nslint.pysource.actions import Action, If, Import, Try


def are_related(one: FoundModule, other: FoundModule) -> bool:
    """Whether two modules are written together: they share a distribution and a top-level package."""
    return one.distribution == other.distribution and top_name(one.name) == top_name(other.name)


def assigned_from_outside(holder: FoundModule, name: str, under_way: Iterable[FoundModule]) -> Unknown | None:
    """Where another module sets the attribute, as in `settings.DEBUG = True`, or has it in a table for `setattr`."""
    module, attribute = re.escape(holder.name.rpartition(".")[2]), re.escape(name)
    assignment = rf"""\b{module}\.{attribute}\s*=[^=]|setattr\([\w.]*\b{module}, ["']{attribute}["']""".encode()
    table = [rb"""["']%b["']""" % re.escape(word).encode() for word in (holder.name, name)] + [rb"setattr\("]
    for other in _modules_at_hand(holder, under_way):
        text = other.code.kept_text if other.code else b""
        if name.encode() in text and (re.search(assignment, text) or all(re.search(part, text) for part in table)):
            return Unknown(f"{other.module.origin} sets {holder.name}.{name}", is_likely_to_work=True)
    return None


def _modules_at_hand(holder: FoundModule, under_way: Iterable[FoundModule]) -> Iterator[FoundModule]:
    """Those under way and the packages above the holder, then all of the holder's relatives that these import."""
    reached = [*under_way, *holder.installation.route(holder.name).files]
    seen = set(reached)
    for importer in reached:  # grows as it goes
        yield importer
        for name in _imported_names(importer.code.actions if importer.code else (), importer.package):
            if top_name(name) == top_name(holder.name):
                files = importer.installation.route(name).files
                further = [found for found in files if found not in seen and are_related(found, holder)]
                seen.update(further)
                reached += further


def _imported_names(actions: Sequence[Action], package: str) -> Iterator[str]:
    """Under any condition. What a `from` takes may be a module too."""
    for action in actions:
        if isinstance(action, Import) and (module := action.absolute(package)):
            yield from (module, *(f"{module}.{name}" for name in action.names))
        elif isinstance(action, If):
            yield from _imported_names((*action.body, *action.otherwise), package)
        elif isinstance(action, Try):
            in_handlers = (inner for handler in action.handlers for inner in handler.body)
            yield from _imported_names((*action.body, *in_handlers, *action.if_no_error), package)
