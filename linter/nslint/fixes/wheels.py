"""Whether simulated edits damage a wheel. This takes no search."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from nslint.evidence import Evidence
from nslint.files.tree import Tree
from nslint.fixes.readers.code import imported_names, is_test_file
from nslint.fixes.simulation import Simulation
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.names import lineage, module_name, module_stem
from nslint.model.paths import ROOT, basename, parent
from nslint.model.support import is_support
from nslint.model.wording import listed


def damaged_wheels(before: Evidence, simulation: Simulation) -> Iterator[tuple[str, str]]:
    """The folder of each distribution that is worse off, and how."""
    after = {member.path: member for member in simulation.repository.distributions}
    touched = [old for old in before.repository.distributions if old.path in simulation.touched]
    deleted = {path for old in touched for path, source in old.files.items() if source in simulation.deletions}
    for old in touched:
        new = after.get(old.path)
        if new is None:
            yield old.path, f"{before.shown(old.path)} would no longer be a distribution"
            continue
        reason = _build_damage(before, old, new, simulation) or _changed_contents(before, old, new, simulation, deleted)
        if reason:
            yield old.path, reason


def packages_of(distribution: Distribution) -> set[str]:
    """The dotted names of the wheel's folders that hold modules."""
    folders = {parent(path) for path in distribution.files if module_stem(basename(path))}
    return {folder.replace("/", ".") for folder in folders - {ROOT}}


def imported_packages(tree: Tree, wheel: Distribution, starts: Collection[str], others: Collection[str]) -> set[str]:
    """Return the packages among `others` that imports reach, from a wheel's entry points or from `starts`."""
    if not others:
        return set()
    modules: dict[str, dict[str, str]] = {}  # by package: module -> source file
    for path, source in wheel.files.items():
        if (module := module_name(path)) and not is_test_file(path):
            modules.setdefault(parent(path).replace("/", "."), {})[module] = source
    words = {package.rpartition(".")[2] for package in others}
    imported = [entry_point.module for entry_point in wheel.metadata.entry_points]
    pending = [*starts, ROOT]
    reached: set[str] = set()
    while pending:
        for module, source in modules.get(pending.pop(), {}).items():
            imported += imported_names(tree, source, module, words)
        found = {package for name in imported for package in lineage(name) if package in others} - reached
        reached |= found
        pending += found
        imported = []
    return reached


def is_support_package(name: str) -> bool:
    return any(map(is_support, name.split(".")))


def _build_damage(before: Evidence, old: Distribution, new: Distribution, simulation: Simulation) -> str | None:
    known = {doubt.reason for doubt in old.doubts}
    if doubt := next((doubt for doubt in new.doubts if doubt.reason not in known), None):
        return f"in {before.shown(doubt.path)}, {doubt.reason}"
    if old.doubts and None in simulation.touched[old.path].values() and old.set_aside is None:
        return f"what the wheel of {old.name} would hold cannot be worked out"
    if modes := sorted(old.installs.keys() - new.installs.keys()):
        return f"{old.name} could no longer be installed as {modes[0]}"
    return None


def _changed_contents(
    before: Evidence, old: Distribution, new: Distribution, simulation: Simulation, deleted: Collection[str]
) -> str | None:
    """Say what a wheel loses or gains unasked. `deleted` are the paths in wheels that are meant to go."""
    staying = {
        path: source
        for path, source in old.files.items()
        if path not in deleted or simulation.contents.get(source, b"") is not None
    }
    if lost := [path for path, source in staying.items() if new.files.get(path) != source]:
        return f"the wheel of {old.name} would lose {listed(sorted(lost), 2)}"
    if new.files.keys() <= old.files.keys():
        return None
    packages = packages_of(new)
    support = set(filter(is_support_package, packages - packages_of(old)))
    try:
        unneeded = support - imported_packages(simulation.repository.tree, new, packages - support, support)
    except FileError as error:
        return f"what the wheel of {old.name} has to hold depends on {before.shown(error.path)}, and {error.reason}"
    if unneeded:
        return f"the wheel of {old.name} would start to ship {listed(sorted(unneeded), 2)}"
    return None
