from __future__ import annotations

from collections.abc import Iterator, Sequence

from nslint.analysis.scan import FailingImport
from nslint.evidence import Evidence
from nslint.model.findings import Finding
from nslint.model.wording import counted
from nslint.rule import Rule
from nslint_rules.common.breakages import broken_by_imports
from nslint_rules.common.failing_imports import (
    advice_for_moved_name,
    consequence,
    failure_of,
    grouped,
    instances_of,
    stops_release,
)


def check(evidence: Evidence) -> Iterator[Finding]:
    for skimmed in grouped(evidence, _subject):
        if imports := list(evidence.imports.confirmed(skimmed)):
            yield _finding(evidence, imports)


def _subject(failing: FailingImport) -> str | None:
    return failing.problem.module if failing.problem.kind == "no-name" and not failing.may_mean_module else None


def _finding(evidence: Evidence, imports: Sequence[FailingImport]) -> Finding:
    first = imports[0]
    module, _, name = first.problem.module.rpartition(".")
    holder, is_star = evidence.shown(first.problem.holder), "*" in first.site.statement.names
    notes = [consequence(evidence, first)]
    remedy = f"correct the import, or define {name} in {holder}"
    if is_star:
        notes.append(f"`import *` takes every name that `__all__` lists in {holder}.")
        remedy = f"take {name} out of `__all__` in {holder}, or define it there"
    elif moved := advice_for_moved_name(evidence, first):
        why, remedy = moved
        notes.append(why)
    elif similar := evidence.imports.similar_name(first.problem):
        notes.append(f"It may have been renamed: {holder} has {similar}.")
        remedy = f"import {similar}, if that is meant, and change the uses of {name} to match"
    if evidence.is_installed_environment and first.problem.holder_distribution != first.site.distribution:
        remedy = "install releases of the two that fit each other"
    if len(imports) > 1:
        notes.append(f"{counted(len(imports) - 1, 'more import')} of {name} would fail likewise.")
    return Finding(
        rule=RULE.name,
        severity="error" if stops_release(evidence, first) else "warning",
        path=first.site.path,
        line=first.line,
        message=f"{first.site.importer} imports {name} from {module}, which has no such name",
        level=first.problem.module,
        distribution=first.site.distribution,
        notes=tuple(notes),
        remedy=remedy,
        instances=instances_of(imports),
        failure=failure_of(first),
        breaks=broken_by_imports(evidence, imports),
    )


RULE = Rule("missing-name", "Shipped code imports a name that its module does not have", check, reads_imports=True)
