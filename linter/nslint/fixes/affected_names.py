"""The import names and the rules that some edits can affect. Only those are checked again."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from nslint.fixes.checked_repository import CheckedRepository
from nslint.fixes.simulation import Simulation
from nslint.fixes.tasks import Task
from nslint.model.distribution import Distribution
from nslint.model.installs import Install, MappingFinder, NamespaceLine
from nslint.model.names import lineage, module_name
from nslint.model.paths import is_within, relative
from nslint.rule import Repair
from nslint.search.graph import SEARCHED_MODES


class Affected(NamedTuple):
    names: Collection[str] | None  # the import names to search, with all below them; None for all
    rules: frozenset[str]

    def includes(self, name: str) -> bool:
        return self.names is None or any(step in self.names for step in lineage(name))


def affected_by(tasks: Sequence[Task], before: CheckedRepository, simulation: Simulation) -> Affected:
    rules = frozenset(rule for task in tasks for rule in judging_rules(task, before))
    names = {task.level for task in tasks}
    incomplete = {task.distribution for task in tasks if task.repair is Repair.SHIP_PACKAGES}
    tree = simulation.repository.tree
    for new in simulation.repository.kept:
        if new.path not in simulation.touched:
            continue
        old = before.evidence.distributions[new.path]
        affects_all_names = new.installs.keys() != old.installs.keys() or _unnamed_lines(new) != _unnamed_lines(old)
        if affects_all_names:
            return Affected(None, rules)
        names.update(name for name, _ in _named_entries(old) ^ _named_entries(new))
        names.update(_changed_modules(old, new, simulation))
        if new.path in incomplete:  # those rules look at every folder that could be a package
            names.update(name for root in new.source_roots for name in tree.listdir(root).folders)
    return Affected(names, rules)


def judging_rules(task: Task, before: CheckedRepository) -> list[str]:
    """The rules that could still report the task's file. Whether it hides anything, the search itself tells."""
    is_about_sharing = task.repair not in (Repair.SHIP_PACKAGES, Repair.ADD_INIT)
    return [task.finding.rule, *before.selected_rules(Repair.MATCH_STYLE if is_about_sharing else task.repair)]


def _changed_modules(old: Distribution, new: Distribution, simulation: Simulation) -> Iterator[str]:
    """The modules that the wheel gains or loses, and the edited ones by each name that an install can give them."""
    paths = {path for path, _ in old.files.items() ^ new.files.items()}
    paths.update(path for path, source in new.files.items() if source in simulation.contents)
    for root in {*old.source_roots, *new.source_roots}:
        paths.update(relative(path, root) for path in simulation.touched[new.path] if is_within(path, root))
    return filter(None, map(module_name, paths))


def _unnamed_lines(distribution: Distribution) -> list[tuple[str, object]]:
    """The `.pth` lines, each with its file, as far as they act on every import name."""
    return [
        (pth.name, line.placeholder if isinstance(line, MappingFinder) else line)
        for mode in SEARCHED_MODES
        for pth in distribution.installs.get(mode, Install()).pth_files
        for line in pth.lines
        if not isinstance(line, NamespaceLine)
    ]


def _named_entries(distribution: Distribution) -> set[tuple[str, object]]:
    """What the `.pth` lines say of single import names, each with that name."""
    entries: set[tuple[str, object]] = set()
    for line in distribution.installs.get("editable", Install()).lines:
        if isinstance(line, MappingFinder):
            entries.update(line.mapping.items(), line.namespaces.items())
        elif isinstance(line, NamespaceLine):
            entries.add((line.name, line))
    return entries
