"""What a baseline records of a report: facts that stay the same when lines move or a neighbour is mended."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, TypeVar

from nslint.model.failures import Breakage
from nslint.model.findings import Claim, Finding, Instance, Report, Severity
from nslint.model.levels import Level
from nslint.model.names import lineage

Harm = Literal["hidden", "skipped"]
_Key = TypeVar("_Key")

FORMAT = 2
LOST_MODULE = "lost-module"  # the one rule that no baseline records: only `--since` reports it


class BaselineCulprit(NamedTuple):
    """A file that hides or skips modules. It has no rule: which one speaks for a file may change."""

    level: str
    path: str
    severity: Severity


class MaskedFile(NamedTuple):
    """A file below a culprit's import name that is not reported, and may take over once that culprit is mended."""

    level: str
    path: str


class BaselineVictim(NamedTuple):
    level: str
    harm: Harm
    module: str
    distribution: str


class BaselineEntry(NamedTuple):
    """One instance of a finding without victims. Lines and messages change, so several alike are only counted."""

    path: str
    rule: str
    level: str
    severity: Severity


class Failing(NamedTuple):
    breakage: Breakage
    severity: Severity  # of the worst finding that it fails through


class Baseline(NamedTuple):
    culprits: frozenset[BaselineCulprit] = frozenset()
    victims: frozenset[BaselineVictim] = frozenset()
    entries: tuple[BaselineEntry, ...] = ()
    masked: frozenset[MaskedFile] = frozenset()
    failing: frozenset[Failing] = frozenset()
    format: int = FORMAT

    def moved(self, move: Callable[[str], str], move_distribution: Callable[[str], str] | None = None) -> Baseline:
        """Return the same facts, with each path as `move` spells it."""
        folder = move_distribution or move
        return self._replace(
            culprits=frozenset(culprit._replace(path=move(culprit.path)) for culprit in self.culprits),
            victims=frozenset(victim._replace(distribution=folder(victim.distribution)) for victim in self.victims),
            entries=tuple(entry._replace(path=move(entry.path)) for entry in self.entries),
            masked=frozenset(file._replace(path=move(file.path)) for file in self.masked),
            failing=frozenset(
                Failing(breakage._replace(distribution=folder(breakage.distribution)), severity)
                for breakage, severity in self.failing
            ),
        )


def baseline_of(report: Report, shared_levels: Iterable[Level] = ()) -> Baseline:
    culprits: set[BaselineCulprit] = set()
    victims: set[BaselineVictim] = set()
    entries: list[BaselineEntry] = []
    for finding in report.findings:
        if has_victims(finding):
            for instance in instances_of(finding):
                culprits.add(BaselineCulprit(instance.name, instance.path, finding.severity))
            for harm, claim in claims_of(finding):
                victims.add(BaselineVictim(finding.level, harm, claim.module, claim.distribution))
        else:
            entries += entries_of(finding)
    masked, failing = _masked_files(culprits, shared_levels), failing_through(report.findings)
    return Baseline(frozenset(culprits), frozenset(victims), tuple(sorted(entries)), frozenset(masked), failing)


def failing_through(findings: Iterable[Finding]) -> frozenset[Failing]:
    severities = worst_by((breakage, finding.severity) for finding in findings for breakage in finding.breaks)
    return frozenset(Failing(breakage, severity) for breakage, severity in severities.items())


def sufferers_of(finding: Finding) -> set[str]:
    """The folders of the distributions that lose a module or an entry point through a finding."""
    return {claim.distribution for _, claim in claims_of(finding)} | {broken.distribution for broken in finding.breaks}


def has_victims(finding: Finding) -> bool:
    return bool(finding.hidden or finding.skipped)


def instances_of(finding: Finding) -> tuple[Instance, ...]:
    names = (finding.level, *finding.further_levels)
    return finding.instances or tuple(
        Instance(finding.path, name, finding.distribution, finding.line) for name in names
    )


def claims_of(finding: Finding) -> Iterator[tuple[Harm, Claim]]:
    yield from (("hidden", claim) for claim in finding.hidden)
    yield from (("skipped", claim) for claim in finding.skipped)


def entry_of(finding: Finding, instance: Instance) -> BaselineEntry:
    return BaselineEntry(instance.path, finding.rule, instance.name, finding.severity)


def entries_of(finding: Finding) -> list[BaselineEntry]:
    return [entry_of(finding, instance) for instance in instances_of(finding)]


def narrowed_to(finding: Finding, instances: Sequence[Instance]) -> Finding:
    """A group with only these of its instances, reported in a distribution that has one of them."""
    narrowed = replace(finding, instances=tuple(instances), narrowed_from=finding.identity)
    if any(instance.distribution == finding.distribution for instance in instances):
        return narrowed
    return replace(narrowed, path=instances[0].path, line=instances[0].line, distribution=instances[0].distribution)


def is_worse(severity: Severity, before: Severity) -> bool:
    return severity == "error" and before == "warning"


def worst_by(severities: Iterable[tuple[_Key, Severity]]) -> dict[_Key, Severity]:
    worst: dict[_Key, Severity] = {}
    for key, severity in severities:
        if worst.get(key) != "error":
            worst[key] = severity
    return worst


def _masked_files(culprits: set[BaselineCulprit], shared_levels: Iterable[Level]) -> Iterator[MaskedFile]:
    broken_levels = {culprit.level for culprit in culprits}
    reported = {culprit.path for culprit in culprits}
    for level in shared_levels:
        if not broken_levels.isdisjoint(lineage(level.name)):
            files = (portion.path for portion in level.portions if portion.kind not in ("native", "pkgutil"))
            yield from (MaskedFile(level.name, path) for path in files if path not in reported)
