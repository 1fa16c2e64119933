"""The import names that some edits can affect. Only those are surveyed again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from nslint.fixes.simulation import Outcome
from nslint.fixes.state import Focus, State
from nslint.model.distribution import Distribution
from nslint.model.findings import Finding
from nslint.model.installs import Install, Line, MappingFinder
from nslint.model.names import module_name
from nslint.model.paths import is_within, relative
from nslint.rule import Repair
from nslint.search.graph import SEARCHED_MODES


def focus_on(findings: Sequence[Finding], before: State, outcome: Outcome) -> Focus:
    rules = {*before.style_rules, *(finding.rule for finding in findings)}
    names = {finding.level for finding in findings}
    incomplete = {finding.distribution for finding in findings if before.repair(finding) is Repair.SHIP_PACKAGES}
    for new in outcome.repository.kept:
        if new.path not in outcome.touched:
            continue
        old = before.evidence.distributions[new.path]
        if new.installs.keys() != old.installs.keys() or _other_lines(new) != _other_lines(old):
            return Focus(None, rules)
        names.update(name for name, _ in _table_rows(old) ^ _table_rows(new))
        names.update(_changed_modules(old, new, outcome))
        if new.path in incomplete:  # that rule looks at every folder that could be a package
            names.update(name for root in new.source_roots for name in outcome.repository.tree.listdir(root).folders)
    return Focus(names, rules)


def _changed_modules(old: Distribution, new: Distribution, outcome: Outcome) -> Iterator[str]:
    """Those that its wheel gains or loses, and the edited ones by each name under which an install can show them."""
    paths = {path for path, _ in old.files.items() ^ new.files.items()}
    paths.update(path for path, source in new.files.items() if source in outcome.by_name)
    for root in {*old.source_roots, *new.source_roots}:
        paths.update(relative(name, root) for name in outcome.touched[new.path] if is_within(name, root))
    return filter(None, map(module_name, paths))


def _lines(install: Install) -> Iterator[tuple[str, Line]]:
    return ((pth.name, line) for pth in install.pth_files for line in pth.lines)


def _other_lines(distribution: Distribution) -> list[tuple[str, Line]]:
    """Its start-up lines, less the tables of setuptools' finder. A change here can affect any name."""
    return [
        (name, line._replace(mapping={}, namespaces={}) if isinstance(line, MappingFinder) else line)
        for mode in SEARCHED_MODES
        if (install := distribution.installs.get(mode))
        for name, line in _lines(install)
    ]


def _table_rows(distribution: Distribution) -> set[tuple[str, object]]:
    finders = (line for _, line in _lines(distribution.installs.get("editable", Install())))
    return {
        row
        for line in finders
        if isinstance(line, MappingFinder)
        for row in (*line.mapping.items(), *line.namespaces.items())
    }
