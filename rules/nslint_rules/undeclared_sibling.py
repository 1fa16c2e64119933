from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from nslint.analysis.problems import Cause
from nslint.analysis.scan import FailingImport
from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.failures import Failure
from nslint.model.findings import Finding, Instance
from nslint.model.installs import Step
from nslint.model.names import normalise, required_name
from nslint.model.wording import counted, listed
from nslint.rule import Rule
from nslint_rules.common.breakages import broken_by_imports
from nslint_rules.common.declaring import how_to_require
from nslint_rules.common.failing_imports import consequence, failure_of, grouped, start_of, stops_release


class _Undeclared(NamedTuple):
    sibling: Distribution
    imports: Sequence[FailingImport]
    is_cycle: bool  # the sibling requires the importer

    @property
    def first(self) -> FailingImport:
        """The import to show."""
        return self.imports[0]


def check(evidence: Evidence) -> Iterator[Finding]:
    by_importer: dict[str, list[_Undeclared]] = {}
    for skimmed in grouped(evidence, _sibling_of):
        imports = list(evidence.imports.confirmed(skimmed))
        if imports and imports[0].absence.owner:
            folder, sibling = imports[0].site.distribution, evidence.distributions[imports[0].absence.owner]
            is_cycle = evidence.requires(sibling.path, folder)
            by_importer.setdefault(folder, []).append(_Undeclared(sibling, imports, is_cycle))
    for folder, undeclared in by_importer.items():
        yield from _Importer(evidence, evidence.distributions[folder]).findings(undeclared)


def _sibling_of(failing: FailingImport) -> str | None:
    return failing.absence.owner if failing.absence.cause is Cause.SIBLING else None


class _Importer:
    """A distribution that imports siblings which its requirements do not bring."""

    def __init__(self, evidence: Evidence, importer: Distribution) -> None:
        self._evidence = evidence
        self._brings = evidence.requires
        self._importer = importer
        self._contents = evidence.imports.installations[importer.path].contents

    def findings(self, undeclared: Sequence[_Undeclared]) -> Iterator[Finding]:
        folded = [lower for lower in undeclared if any(self._covers(upper, lower) for upper in undeclared)]
        for upper in undeclared:
            if upper not in folded:
                yield self._finding(upper, [lower for lower in folded if self._covers(upper, lower)], undeclared)

    def _covers(self, upper: _Undeclared, lower: _Undeclared) -> bool:
        """Whether `lower` is folded into the finding of `upper`, because requiring `upper` installs it too.

        That is done only where it is not known what outside requirements bring: they may install `lower` already.
        """
        if upper is lower or upper.is_cycle or (start_of(lower.first) and not start_of(upper.first)):
            return False
        if self._importer.is_installed or self._contents.all_from_outside is not None:
            return False
        above, below = upper.sibling.path, lower.sibling.path
        return self._brings(above, below) and not self._brings(below, above)

    def _finding(self, undeclared: _Undeclared, covered: list[_Undeclared], every: Sequence[_Undeclared]) -> Finding:
        importer, first, (sibling, imports, is_cycle) = self._importer, undeclared.first, undeclared
        doubt = first.absence.doubt or self._comes_with_host(sibling)
        notes = [consequence(self._evidence, first), first.absence.condition]
        if is_cycle:
            notes.append(f"{sibling.name} requires {importer.name}, so requiring it in turn would make a cycle.")
        if doubt:
            notes.append(doubt)
        if len(imports) > 1:
            notes.append(f"{counted(len(imports) - 1, 'more import')} of {sibling.name} would fail likewise.")
        if covered:
            names = listed([lower.sibling.name for lower in covered], None)
            notes.append(f"It also imports {names} without a requirement. Requiring {sibling.name} cures that too.")
        return Finding(
            rule=RULE.name,
            severity="error" if stops_release(first) and not is_cycle and not doubt else "warning",
            path=first.site.path,
            line=first.line,
            message=f"{importer.name} imports {first.absence.name}, but does not require {sibling.name}",
            level=first.absence.missing,
            subject=sibling.name,
            distribution=importer.path,
            notes=tuple(filter(None, notes)),
            remedy="import it inside the function that needs it, or move the shared code"
            if is_cycle
            else how_to_require(self._evidence, importer, sibling),
            instances=tuple(
                Instance(importer.project_file, part.sibling.name, importer.path) for part in (undeclared, *covered)
            ),
            failure=self._failure(undeclared, every),
            concerns="requirements",
            breaks=broken_by_imports(
                self._evidence, (failing for part in (undeclared, *covered) for failing in part.imports)
            ),
        )

    def _comes_with_host(self, host: Distribution) -> str:
        """A sentence, if a host's extras bring the importer among several add-ons, and none requires the host."""
        offered = {required_name(text) for texts in host.metadata.extras.values() for text in texts}
        named_after_it = (name for name in offered if name.startswith(f"{normalise(host.name)}-"))
        add_ons = {folder for name in named_after_it for folder in self._evidence.distributions_named(name)}
        is_habit = len(add_ons) > 1 and not any(self._brings(add_on, host.path) for add_on in add_ons)
        if is_habit and self._importer.path in add_ons:
            return f"It may be meant to come only through an extra of {host.name}, whose other add-ons do the same."
        return ""

    def _failure(self, undeclared: _Undeclared, every: Sequence[_Undeclared]) -> Failure:
        """Return the failing install, with the other siblings that the import needs, so that it fails for this one."""
        failure = failure_of(undeclared.first)
        others = [
            Step("wheel", other.sibling.path)
            for other in every
            if failure_of(other.first).module == failure.module
            and not self._brings(other.sibling.path, undeclared.sibling.path)
        ]
        if others or self._importer.is_installed:
            return replace(failure, install=(*others, Step("wheel", failure.distribution)))
        return failure


RULE = Rule(
    "undeclared-sibling",
    "A distribution imports a sibling that its requirements do not bring",
    check,
    reads_imports=True,
)
