from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from nslint.analysis.problems import Cause
from nslint.analysis.scan import FailingImport
from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.failures import Failure
from nslint.model.findings import Finding, Instance
from nslint.model.installs import Step
from nslint.model.roles import FEWEST_FOR_HABIT
from nslint.model.wording import counted, listed
from nslint.requirements.clean_install import Requirements
from nslint.rule import Rule
from nslint_rules.common.breakages import broken_by_imports
from nslint_rules.common.declaring import how_to_require
from nslint_rules.common.failing_imports import consequence, failure_of, grouped, is_on_offer, start_of, stops_release
from nslint_rules.common.hosts import AddOns, hosts_by_habit, meant_for_users_of


class _Undeclared(NamedTuple):
    sibling: Distribution
    imports: Sequence[FailingImport]
    cycle: str = ""  # a clause on why requiring the sibling would make a cycle

    @property
    def first(self) -> FailingImport:
        """The import to show."""
        return self.imports[0]


def check(evidence: Evidence) -> Iterator[Finding]:
    by_importer: dict[str, list[_Undeclared]] = {}
    importers_of: dict[str, set[str]] = {}
    for skimmed in grouped(evidence, _sibling_of):
        imports = list(evidence.imports.confirmed(skimmed))
        if imports and imports[0].absence.owner:
            folder, sibling = imports[0].site.distribution, evidence.distributions[imports[0].absence.owner]
            by_importer.setdefault(folder, []).append(_Undeclared(sibling, imports))
            importers_of.setdefault(sibling.path, set()).add(folder)
    if not by_importer:
        return
    by_importer = _with_cycles(evidence, by_importer)
    add_ons = AddOns(evidence)
    add_ons_of = {
        host: add_ons.that_count_on(evidence.distributions[host], importers) for host, importers in importers_of.items()
    }
    in_extras = {
        (folder, needed.sibling.name)
        for folder, undeclared in by_importer.items()
        for needed in undeclared
        if is_on_offer(evidence, needed.first)
    }
    hosts, findings = hosts_by_habit(sorted(in_extras)), []
    for folder, undeclared in by_importer.items():
        for finding in _Importer(evidence, evidence.distributions[folder], add_ons_of).findings(undeclared):
            is_habit = folder in hosts and (folder, finding.subject) in in_extras
            findings.append(meant_for_users_of(hosts[folder], finding) if is_habit else finding)
    # A sibling or two that overlook a requirement have each made a slip.
    alike = Counter(finding.common_cause for finding in findings)
    for finding in findings:
        yield finding if alike[finding.common_cause] >= FEWEST_FOR_HABIT else replace(finding, common_cause="")


def _with_cycles(evidence: Evidence, by_importer: Mapping[str, list[_Undeclared]]) -> dict[str, list[_Undeclared]]:
    """Mark the siblings that require their importer, or that another finding says have to."""
    # What a sibling is only taken to have beside it, as a plugin has its host, makes no cycle for an installer.
    stated = Requirements(evidence.repository._replace(required_elsewhere={}))
    indispensable = {
        (folder, needed.sibling.path)
        for folder, undeclared in by_importer.items()
        for needed in undeclared
        if start_of(needed.first)
    }

    def cycle(folder: str, sibling: Distribution) -> str:
        name = evidence.distributions[folder].name
        if evidence.requires(sibling.path, folder):
            return f"{sibling.name} requires {name}" if stated.brings(sibling.path, folder) else ""
        is_upper_layer = (sibling.path, folder) in indispensable and (folder, sibling.path) not in indispensable
        return f"{sibling.name} has to require {name}" if is_upper_layer else ""

    return {
        folder: [needed._replace(cycle=cycle(folder, needed.sibling)) for needed in undeclared]
        for folder, undeclared in by_importer.items()
    }


def _sibling_of(failing: FailingImport) -> str | None:
    return failing.absence.owner if failing.absence.cause is Cause.SIBLING else None


class _Importer:
    """A distribution that imports siblings which its requirements do not bring."""

    def __init__(self, evidence: Evidence, importer: Distribution, add_ons_of: Mapping[str, set[str]]) -> None:
        self._evidence = evidence
        self._add_ons_of = add_ons_of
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
        if upper is lower or upper.cycle or (start_of(lower.first) and not start_of(upper.first)):
            return False
        if self._importer.is_installed or self._contents.all_from_outside is not None:
            return False
        above, below = upper.sibling.path, lower.sibling.path
        return self._brings(above, below) and not self._brings(below, above)

    def _finding(self, undeclared: _Undeclared, covered: list[_Undeclared], every: Sequence[_Undeclared]) -> Finding:
        importer, first, (sibling, imports, cycle) = self._importer, undeclared.first, undeclared
        doubt = first.absence.doubt
        if not doubt and importer.path in self._add_ons_of[sibling.path]:
            doubt = f"It may be meant only for those who have {sibling.name} already: no other add-on requires that."
        notes = [consequence(self._evidence, first), first.absence.condition]
        if cycle:
            notes.append(f"{cycle}, so requiring it in turn would make a cycle.")
        if doubt:
            notes.append(doubt)
        if len(imports) > 1:
            notes.append(f"{counted(len(imports) - 1, 'more import')} of {sibling.name} would fail likewise.")
        if covered:
            names = listed([lower.sibling.name for lower in covered], None)
            notes.append(f"It also imports {names} without a requirement. Requiring {sibling.name} cures that too.")
        needed = sibling.name if sibling.metadata.name_known else f"the project in {self._evidence.shown(sibling.path)}"
        is_error = stops_release(self._evidence, first) and not cycle and not doubt
        habit = f"{importer.name} importing its dependents" if cycle else f"counting on {sibling.name}"
        return Finding(
            rule=RULE.name,
            severity="error" if is_error else "warning",
            path=first.site.path,
            line=first.line,
            message=f"{importer.name} imports {first.absence.name}, but does not require {needed}",
            level=first.absence.missing,
            subject=sibling.name,
            distribution=importer.path,
            notes=tuple(filter(None, notes)),
            remedy="import it inside the function that needs it, or move the shared code"
            if cycle
            else how_to_require(self._evidence, importer, sibling),
            instances=tuple(
                Instance(importer.project_file, part.sibling.name, importer.path) for part in (undeclared, *covered)
            ),
            failure=self._failure(undeclared, every),
            concerns="requirements",
            common_cause="" if is_error else f"{habit} in {'a package' if start_of(first) else 'an inner module'}",
            breaks=broken_by_imports(
                self._evidence, (failing for part in (undeclared, *covered) for failing in part.imports)
            ),
        )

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
