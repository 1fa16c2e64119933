from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.findings import Finding
from nslint.model.names import lineage, module_name, parent_name, underscored
from nslint.model.paths import parent, prefix
from nslint.model.support import is_support
from nslint.model.wording import listed
from nslint.rule import Question, Repair, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    search = _Search(evidence)
    for distribution in evidence.authored:
        if "editable" in distribution.installs and not distribution.doubts:
            dropped = search.dropped_modules(distribution)
            if dropped:
                yield _finding(evidence, distribution, dropped)


class _Search:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._tree = evidence.repository.tree

    @cached_property
    def _shipped(self) -> set[str]:
        return {source for each in self._evidence.repository.distributions for source in each.files.values()}

    @cached_property
    def _projects(self) -> set[str]:
        return {each.path for each in self._evidence.repository.distributions}

    def dropped_modules(self, distribution: Distribution) -> dict[str, str]:
        """Import name -> source file."""
        own, dropped = set(distribution.files.values()), {}
        for folder, name in self._folders(distribution).items():
            for path in self._tree.walk(folder):
                if path in own or not path.endswith(".py") or path in distribution.selection.excluded:
                    continue
                below = path[len(prefix(folder)) :]
                module = module_name(f"{name.replace('.', '/')}/{below}")
                if module and not any(map(is_support, module.split("."))) and self._is_lost(distribution, path, module):
                    dropped[module] = path
        return dropped

    def _folders(self, distribution: Distribution) -> dict[str, str]:
        """The source folders whose modules look meant for the wheel, each with its import name."""
        found_nothing = distribution.selection.cause and not any(map(module_name, distribution.files))
        folders = {}
        for root in distribution.source_roots:
            for name in self._tree.listdir(root).folders:
                shippers = self._evidence.shippers(name)
                is_shared = name in self._evidence.namespaces or (
                    shippers and name not in self._evidence.settings.application_names
                )
                if (
                    distribution.path in shippers
                    or is_shared
                    or (found_nothing and _looks_meant(distribution, root, name))
                ):
                    folders[prefix(root) + name] = name
        for path, source in distribution.files.items():
            if not source.endswith(path) and path.endswith("/__init__.py") and (mapped := module_name(path)):
                folders.setdefault(parent(source), mapped)
        return folders

    def _is_lost(self, distribution: Distribution, path: str, module: str) -> bool:
        if path in self._shipped:
            return False
        folder = parent(path)
        while folder != distribution.path:
            if folder in self._projects or folder == parent(folder):
                return False  # it is another project's, or lies outside this one
            folder = parent(folder)
        if not path.endswith("/__init__.py"):
            return True
        # The `__init__.py` of a level above what is shipped is left out on purpose, or is another rule's concern.
        return module not in self._evidence.outer_names and self._evidence.code(path).matters


def _looks_meant(distribution: Distribution, root: str, name: str) -> bool:
    """Whether a folder is likely an empty wheel's package. A metapackage's wheel is empty too, beside its `ci/`."""
    in_own_name = f"_{name.lower()}_" in f"_{underscored(distribution.name)}_"
    return name.isidentifier() and (in_own_name or root != distribution.path)


def _finding(evidence: Evidence, distribution: Distribution, dropped: dict[str, str]) -> Finding:
    """Name each outermost package that the wheel lacks, not every module in it."""
    shipped = {step for path in distribution.files if (name := module_name(path)) for step in lineage(name)}
    present = shipped.union(evidence.shared_levels, evidence.namespaces)
    outermost = sorted({_outermost(module, present, dropped) for module in dropped})
    levels = {parent_name(name) for name in outermost}
    is_portion = not shipped or not levels.isdisjoint((*evidence.shared_levels, *evidence.namespaces))
    cause = distribution.selection.cause
    return Finding(
        rule=RULE.name,
        severity="error" if is_portion else "warning",
        path=distribution.project_file,
        message=f"the wheel lacks {listed(outermost)}"
        if shipped
        else f"the wheel is empty: it lacks {listed(outermost)}",
        level=min(levels),
        distribution=distribution.path,
        notes=(
            f"Left out: {listed(sorted(dropped.values()), 2)}.",
            *([f"{cause}."] if cause else []),
            "Tests that run from the source tree do not notice.",
        ),
        remedy=distribution.selection.hint or "add it to the project's packages, or exclude it there by name",
    )


def _outermost(module: str, present: set[str], dropped: dict[str, str]) -> str:
    absent = [name for name in lineage(module) if name not in present]
    return next((name for name in absent if name in dropped), module)


RULE = Rule(
    "unshipped-portion",
    "Code under a shipped or shared name is left out of the wheel, though no setting excludes it",
    check,
    repair=Repair.SHIP_PACKAGES,
    question=Question.WHEEL_CONTENTS,
)
