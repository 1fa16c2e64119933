from __future__ import annotations

import keyword
from collections.abc import Iterator, Sequence
from functools import cached_property

from nslint.evidence import Evidence
from nslint.imports.shipped import module_in
from nslint.imports.statements import imports_in_functions
from nslint.model.distribution import Distribution
from nslint.model.failures import Failure
from nslint.model.findings import Finding, Instance
from nslint.model.names import lineage, module_name, parent_name
from nslint.model.paths import parent, prefix
from nslint.model.support import is_support
from nslint.model.wording import listed
from nslint.rule import Question, Repair, Rule
from nslint_rules.common.imports.causes import Cause
from nslint_rules.common.imports.failing_imports import (
    FailingImport,
    confirmed,
    consequence,
    failing_imports,
    is_repository_tool,
)


def check(evidence: Evidence) -> Iterator[Finding]:
    search = _Search(evidence)
    imports: dict[str, list[FailingImport]] = {}
    for failing in failing_imports(evidence):
        if failing.absence.cause is Cause.LEFT_OUT and failing.absence.owner and not failing.absence.is_excluded:
            imports.setdefault(failing.absence.owner.path, []).append(failing)
    for distribution in evidence.authored:
        is_predicted = "editable" in distribution.installs and not distribution.doubts and not distribution.is_empty
        dropped = search.dropped_modules(distribution) if is_predicted else {}
        imported = list(confirmed(evidence, imports.get(distribution.path, ())))
        dropped |= {failing.absence.name: failing.absence.source for failing in imported}
        if dropped:
            yield _finding(evidence, distribution, dropped, imported)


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
                if module and _is_meant_for_import(module) and self._is_lost(distribution, path, module):
                    dropped[module] = path
        return dropped

    def _folders(self, distribution: Distribution) -> dict[str, str]:
        """The source folders whose modules look meant for the wheel, each with its import name."""
        folders = {}
        for root in distribution.source_roots:
            for name in self._tree.listdir(root).folders:
                shippers = self._evidence.shippers(name)
                is_shared = name in self._evidence.namespaces or (
                    shippers and name not in self._evidence.settings.application_names
                )
                if distribution.path in shippers or is_shared:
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


def _is_meant_for_import(module: str) -> bool:
    """No import statement can name a folder such as `lambda`."""
    return not any(is_support(part) or keyword.iskeyword(part) for part in module.split("."))


def _finding(
    evidence: Evidence, distribution: Distribution, dropped: dict[str, str], imported: Sequence[FailingImport]
) -> Finding:
    """Name each outermost package that the wheel lacks, not every module in it."""
    shipped = {step for path in distribution.files if (name := module_name(path)) for step in lineage(name)}
    present = shipped.union(evidence.shared_levels, evidence.namespaces)
    outermost = sorted({_outermost(module, present, dropped) for module in dropped})
    levels = {parent_name(name) for name in outermost}
    is_portion = not levels.isdisjoint((*evidence.shared_levels, *evidence.namespaces))
    use = _use_on_import(evidence, imported[0]) if imported else _use_in_function(evidence, distribution, dropped)
    first_absent = next(step for step in lineage(outermost[0]) if step not in shipped or step == outermost[0])
    cause = distribution.selection.cause
    return Finding(
        rule=RULE.name,
        severity="error" if is_portion or (use and not is_repository_tool(evidence, distribution.path)) else "warning",
        path=distribution.project_file,
        message=f"the wheel lacks {listed(outermost)}",
        level=min(levels),
        distribution=distribution.path,
        notes=(
            *([use] if use else []),
            f"Left out: {listed(sorted(dropped.values()), 2)}.",
            *([f"{cause}."] if cause else []),
            "Tests that run from the source tree do not notice.",
        ),
        remedy=distribution.selection.hint or "add it to the project's packages, or exclude it there by name",
        instances=tuple(Instance(distribution.project_file, name, distribution.path) for name in outermost),
        failure=imported[0].failure
        if imported
        else Failure(kind="import", distribution=distribution.path, module=outermost[0], missing=first_absent),
    )


def _use_on_import(evidence: Evidence, failing: FailingImport) -> str:
    return f"{failing.importer.source}:{failing.line} imports {failing.absence.name}. {consequence(evidence, failing)}"


def _use_in_function(evidence: Evidence, distribution: Distribution, dropped: dict[str, str]) -> str:
    """A sentence on the first shipped function that imports one of the modules, if one does."""
    words = {name.rpartition(".")[2].encode() for name in dropped}
    packages = evidence.import_scan.shipped.packages(distribution.path)
    for module in (module_in(distribution.path, name, *item) for name in packages for item in packages[name].items()):
        source = evidence.read(module.source) or b""
        if _is_meant_for_import(module.name) and any(word in source for word in words):
            for statement in imports_in_functions(source, module.source):
                base = statement.absolute(module.package) or ""
                names = (base, *(f"{base}.{name}" for name in statement.names))
                if name := next((name for name in names if name in dropped), None):
                    return f"{module.source}:{statement.line} imports {name}, in a function that will fail."
    return ""


def _outermost(module: str, present: set[str], dropped: dict[str, str]) -> str:
    absent = [name for name in lineage(module) if name not in present]
    return next((name for name in absent if name in dropped), module)


RULE = Rule(
    "unshipped-portion",
    "The wheel leaves out part of the project's code, though no setting excludes it",
    check,
    repair=Repair.SHIP_PACKAGES,
    question=Question.WHEEL_CONTENTS,
    reads_imports=True,
)
