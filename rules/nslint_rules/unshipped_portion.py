from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from nslint.analysis.problems import Cause
from nslint.analysis.scan import FailingImport
from nslint.analysis.starts import is_meant_for_import
from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.failures import Breakage, Failure
from nslint.model.findings import Finding, Instance
from nslint.model.names import importable_names, lineage, module_name, parent_name
from nslint.model.paths import parent, prefix
from nslint.model.support import is_test_name
from nslint.model.wording import listed
from nslint.rule import Question, Repair, Rule
from nslint_rules.common.breakages import broken_by_imports
from nslint_rules.common.failing_imports import consequence, failure_of, grouped, start_of
from nslint_rules.common.packaging_advice import how_to_ship, top_level_modules
from nslint_rules.common.projects import Projects


def check(evidence: Evidence) -> Iterator[Finding]:
    search = _Search(evidence)
    imports: dict[str | None, list[FailingImport]] = {}
    for group in grouped(
        evidence, lambda failing: _is_left_out_by_accident(evidence, failing) and failing.absence.owner
    ):
        imports.setdefault(group[0].absence.owner, []).extend(group)
    for distribution in evidence.authored:
        is_predicted = "editable" in distribution.installs and not distribution.doubts and not distribution.is_empty
        left_out = search.dropped_modules(distribution) if is_predicted else {}
        dropped = {name: source for name, source in left_out.items() if is_meant_for_import(name)}
        imported = list(evidence.imports.confirmed(imports.get(distribution.path, ())))
        dropped |= {failing.absence.name: failing.absence.source for failing in imported}
        use = _use_on_import(evidence, imported[0]) if imported else ""
        if not use and (late := _late_import(evidence, distribution, left_out)):
            use = f"{evidence.shown(late.importer)}:{late.line} imports {late.name}, in a function that will fail."
            dropped[late.name] = left_out[late.name]
        if dropped:
            yield _finding(evidence, distribution, dropped, imported, use)


def _is_left_out_by_accident(evidence: Evidence, failing: FailingImport) -> bool:
    return failing.absence.cause is Cause.LEFT_OUT and not evidence.imports.is_excluded(failing.absence)


class _LateImport(NamedTuple):
    """An import in a function."""

    importer: str  # its file
    line: int
    name: str


class _Search:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._tree = evidence.repository.tree

    @cached_property
    def _shipped(self) -> set[str]:
        return {source for member in self._evidence.repository.distributions for source in member.files.values()}

    @cached_property
    def _projects(self) -> set[str]:
        return {member.path for member in self._evidence.repository.distributions}

    def dropped_modules(self, distribution: Distribution) -> dict[str, str]:
        """Map import name to source file, for the modules that look meant for the wheel and are not in it."""
        own, dropped = set(distribution.files.values()), {}
        for folder, name in self._folders(distribution).items():
            for path in self._tree.walk(folder):
                if path in own or not path.endswith(".py") or path in distribution.selection.excluded:
                    continue
                below = path[len(prefix(folder)) :]
                module = module_name(f"{name.replace('.', '/')}/{below}")
                if module and not is_test_name(module) and self._is_lost(distribution, path, module):
                    dropped[module] = path
        return dropped

    def _folders(self, distribution: Distribution) -> dict[str, str]:
        """The source folders whose modules look meant for the wheel, each with its import name."""
        folders = {}
        for root in distribution.source_roots:
            for name in self._tree.listdir(root).folders:
                if self._is_meant_for_wheel(distribution, name, prefix(root) + name):
                    folders[prefix(root) + name] = name
        for path, source in distribution.files.items():
            if not source.endswith(path) and path.endswith("/__init__.py") and (mapped := module_name(path)):
                folders.setdefault(parent(source), mapped)
        return folders

    def _is_meant_for_wheel(self, distribution: Distribution, name: str, source_folder: str) -> bool:
        """Whether a top-level folder is one that the wheel has a part of, or a namespace that it could add to."""
        evidence, folder = self._evidence, distribution.path
        if folder in evidence.shippers(name) or name in evidence.namespaces:
            return True
        return Projects(evidence).is_namespace(distribution, name, source_folder)  # a sibling may have it by chance

    def _is_lost(self, distribution: Distribution, path: str, module: str) -> bool:
        if path in self._shipped:
            return False
        folder, own_folder = parent(self._tree.real_path(path)), self._tree.real_path(distribution.path)
        while folder != own_folder:
            if folder in self._projects or folder == parent(folder):
                return False  # it is another project's, or lies outside this one
            folder = parent(folder)
        if not path.endswith("/__init__.py"):
            return True
        # The `__init__.py` of a level above what is shipped is left out on purpose, or is another rule's concern.
        return module not in self._evidence.outer_names and self._evidence.code(path).matters


def _finding(
    evidence: Evidence, distribution: Distribution, dropped: dict[str, str], imported: Sequence[FailingImport], use: str
) -> Finding:
    """Name each outermost package that the wheel lacks. `use` says where shipped code imports one, if it does."""
    shipped = importable_names(distribution.files)
    present = shipped.union(evidence.shared_levels, evidence.namespaces)
    outermost = sorted({_outermost(module, present, dropped) for module in dropped})
    levels = {parent_name(name) for name in outermost}
    is_portion = not levels.isdisjoint((*evidence.shared_levels, *evidence.namespaces))
    first_absent = next(step for step in lineage(outermost[0]) if step not in shipped or step == outermost[0])
    cause = distribution.selection.cause
    if len(top_level_modules(distribution, dropped)) == len(dropped):
        cause = "setuptools ships a module that lies in no package only if it is listed"
    # A module that nothing loads, and that needs the tests, only serves them.
    is_test_support = bool(imported) and all(
        is_test_name(failing.absence.name) and not start_of(failing) for failing in imported
    )
    return Finding(
        rule=RULE.name,
        severity="error" if is_portion or (use and not is_test_support) else "warning",
        path=distribution.project_file,
        message=f"the wheel lacks {listed(outermost)}",
        level=min(levels),
        concerns="wheel",
        distribution=distribution.path,
        notes=(
            *([use] if use else []),
            f"Left out: {listed(evidence.all_shown(sorted(dropped.values())), 2)}.",
            *([f"{cause}."] if cause else []),
            "Tests that run from the source tree do not notice.",
        ),
        remedy=how_to_ship(evidence, distribution, dropped)
        or "add it to the project's packages, or exclude it there by name",
        instances=tuple(Instance(distribution.project_file, name, distribution.path) for name in outermost),
        failure=failure_of(imported[0])
        if imported
        else Failure(kind="import", distribution=distribution.path, module=outermost[0], missing=first_absent),
        breaks=(
            *(Breakage(distribution.path, "absent", name) for name in outermost),
            *broken_by_imports(evidence, imported),
        ),
    )


def _use_on_import(evidence: Evidence, failing: FailingImport) -> str:
    file = evidence.shown(failing.site.path)
    return f"{file}:{failing.line} imports {failing.absence.name}. {consequence(evidence, failing)}"


def _late_import(evidence: Evidence, distribution: Distribution, dropped: dict[str, str]) -> _LateImport | None:
    """The first import of one of these modules in a shipped function."""
    if not dropped:
        return None
    words = "|".join(sorted({name.rpartition(".")[2] for name in dropped}))
    # Only a file with an indented import that has one of the words is parsed.
    indented_import = re.compile(rf"\n[ \t]+(?:from|import) [^\n(]*(?:\([^)]*)?\b(?:{words})\b".encode())
    wheels = evidence.imports.wheels
    for module in wheels.shipped.modules(distribution.path):
        source = evidence.read(module.source) or b""
        if is_meant_for_import(module.name) and indented_import.search(source):
            for statement, line in wheels.reader.code(module.source).imports_in_functions():
                base = statement.absolute(module.package) or ""
                names = (base, *(f"{base}.{name}" for name in statement.names))
                if name := next((name for name in names if name in dropped), None):
                    return _LateImport(module.source, line, name)
    return None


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
