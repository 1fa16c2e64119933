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


class ModulesAtHand:
    def __init__(self) -> None:
        self._imported: dict[FoundModule, list[FoundModule]] = {}

    def that_assign(self, holder: FoundModule, name: str, under_way: Iterable[FoundModule]) -> Unknown | None:
        """Where one sets the attribute, as in `settings.DEBUG = True`, or has it in a table for `setattr`."""
        attribute, word = re.escape(name), name.encode()
        table = [rb"""["']%b["']""" % re.escape(text).encode() for text in (holder.name, name)]
        for other in self._reached_from([*under_way, *holder.installation.route(holder.name).files], holder):
            text = other.code.kept_text if other.code else b""
            if word not in text or not (b"setattr(" in text or b".%b" % word in text):
                continue
            module = "|".join(map(re.escape, _names_for(holder, other)))
            assignment = rf"""\b({module})\.{attribute}\s*=[^=]|setattr\([\w.]*\b({module}), ["']{attribute}["']"""
            if re.search(assignment.encode(), text) or (
                b"setattr(" in text and all(re.search(part, text) for part in table)
            ):
                return Unknown(f"{other.shown_file} sets {holder.name}.{name}", is_likely_to_work=True)
        return None

    def _reached_from(self, modules: list[FoundModule], holder: FoundModule) -> list[FoundModule]:
        """Return the given modules, then all of the holder's relatives that they lead to."""
        seen = set(modules)
        for importer in modules:  # grows as it goes
            further = [found for found in self.imported_by(importer) if found not in seen]
            seen.update(further)
            modules += [found for found in further if are_related(found, holder)]
        return modules

    def imported_by(self, importer: FoundModule) -> list[FoundModule]:
        if importer not in self._imported:
            names = _imported_names(importer.code.actions if importer.code else (), importer.package)
            files = (found for name in names for found in importer.installation.route(name).files)
            self._imported[importer] = list(dict.fromkeys(files))
        return self._imported[importer]


def _names_for(module: FoundModule, importer: FoundModule) -> Iterator[str]:
    """The names by which an importer may know a module: the last part of its own, and those given with `as`."""
    yield module.name.rpartition(".")[2]
    for statement in _imports_among(importer.code.actions if importer.code else ()):
        source = statement.absolute(importer.package)
        imported = [f"{source}.{name}" for name in statement.names] or [source or ""]
        yield from (bound for name, bound in zip(imported, statement.binds, strict=False) if name == module.name)


def _imported_names(actions: Sequence[Action], package: str) -> Iterator[str]:
    """What a `from` takes may be a module too."""
    for statement in _imports_among(actions):
        if module := statement.absolute(package):
            yield from (module, *(f"{module}.{name}" for name in statement.names))


def _imports_among(actions: Sequence[Action]) -> Iterator[Import]:
    """Under any condition."""
    for action in actions:
        if isinstance(action, Import):
            yield action
        elif isinstance(action, If):
            yield from _imports_among((*action.body, *action.otherwise))
        elif isinstance(action, Try):
            in_handlers = (inner for handler in action.handlers for inner in handler.body)
            yield from _imports_among((*action.body, *in_handlers, *action.if_no_error))
