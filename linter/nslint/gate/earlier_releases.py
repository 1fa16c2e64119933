"""Translate what earlier releases stored into today's terms. No other module knows how they differed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import filterfalse

from nslint.gate.baseline_facts import (
    Baseline,
    BaselineCulprit,
    BaselineEntry,
    baseline_of,
    claims_of,
    entries_of,
    failing_through,
    has_victims,
    instances_of,
    is_worse,
)
from nslint.gate.entries import KnownEntries
from nslint.model.failures import Breakage
from nslint.model.findings import Finding, Report
from nslint.model.names import lineage
from nslint.model.paths import parent

# By rule, the rule under which nslint 0.1 reported its findings. Ignores and baselines of that time name the latter.
SPLIT_FROM = {"empty-wheel": "unshipped-portion", "does-not-build": "undetermined"}
# One entry of these rules stood for several files, under the path of the first.
_SPANNING_FILES = ("pkg-resources", "file-collision", "case-collision")


def converted(
    baseline: Baseline, report: Report, empty_wheels: Collection[str], is_top_package: Callable[[Breakage], bool]
) -> Baseline:
    """A baseline with the facts that its format left out, taken from the findings that it stands for in `report`.

    `empty_wheels` are the folders of the distributions that ship no module at all.
    """
    if baseline.format == 1:
        culprits = baseline.culprits.union(*(_parties(baseline, finding) for finding in report.findings))
        baseline = baseline._replace(culprits=culprits, entries=_entries(baseline, report, empty_wheels))
    if not baseline.failing and any(finding.breaks for finding in report.findings):
        baseline = baseline._replace(failing=failing_through(_with_known_entries(baseline, report, is_top_package)))
    return baseline


def is_outdated(stored: Baseline, today: Baseline) -> bool:
    """Whether converting a baseline had to take anything on trust."""
    return len(today.failing) > len(stored.failing) or (stored.format == 1 and bool(stored.entries))


def _with_known_entries(
    baseline: Baseline, report: Report, is_top_package: Callable[[Breakage], bool]
) -> Iterator[Finding]:
    """Yield the findings that a baseline has. Up to nslint 0.2 it did not record what fails through them."""
    entries = KnownEntries(baseline, baseline_of(report))
    for finding in report.findings:
        if all(entries.cover(finding, instance) for instance in instances_of(finding)):
            yield finding
        elif all(entries.count(replace(finding, severity="warning"), instance) for instance in instances_of(finding)):
            # An import was then an error only if a top package or an entry point ran into it.
            stops_start = (broken.kind == "entry-point" or is_top_package(broken) for broken in finding.breaks)
            if finding.failure and finding.failure.kind == "import" and not any(stops_start):
                yield finding


def _parties(baseline: Baseline, finding: Finding) -> Iterator[BaselineCulprit]:
    """The parties to a recorded clash. Format 1 has one as the culprit, and of the others only what they lose."""
    recorded_losses = {(name, victim.distribution) for victim in baseline.victims for name in lineage(victim.module)}
    losses = {(name, claim.distribution) for _, claim in claims_of(finding) for name in lineage(claim.module)}
    if any((party.name, party.distribution) in recorded_losses for party in finding.instances):
        newcomers = losses - recorded_losses
        for party in finding.instances:
            if (party.name, party.distribution) not in newcomers:
                yield BaselineCulprit(party.name, party.path, finding.severity)


def _entries(baseline: Baseline, report: Report, empty_wheels: Collection[str]) -> tuple[BaselineEntry, ...]:
    """Return an entry for each instance of a recorded finding, and the old entries that stand for no finding."""
    regrouped = []  # the findings that format 1 recorded in another way
    as_before: Counter[BaselineEntry] = Counter()  # the entries of the others
    for finding in filterfalse(has_victims, report.findings):
        if finding.instances or finding.rule in SPLIT_FROM:
            regrouped.append(finding)
        else:
            as_before.update(entries_of(finding))
    stored = Counter(baseline.entries)
    to_convert = stored - as_before
    entries = list((stored & as_before).elements())
    used: set[BaselineEntry] = set()
    for finding in regrouped:
        is_empty = finding.distribution in empty_wheels
        if recorded := [entry for entry in to_convert if _stands_for(entry, finding, is_empty)]:
            used.update(recorded)
            entries += entries_of(finding)
    return (*entries, *(entry for entry in to_convert.elements() if entry not in used))


def _stands_for(entry: BaselineEntry, finding: Finding, is_empty: bool) -> bool:
    """Whether nslint 0.1 would have taken this entry for the finding, or for a finding that it is the rest of."""
    if entry.rule not in (finding.rule, SPLIT_FROM.get(finding.rule)):
        return False
    if finding.rule == "does-not-build":  # then always a warning, and not always at the same file of the project
        return entry.path == finding.path or parent(entry.path) == finding.distribution
    is_no_worse = not is_worse(finding.severity, entry.severity)
    names = {finding.level, *(instance.name for instance in finding.instances)}
    if entry.rule in _SPANNING_FILES:
        return is_no_worse and entry.level in names
    if entry.path != finding.path:
        return False
    if entry.rule != "unshipped-portion":
        return is_no_worse and entry.level in names
    # Its level is the first, in sorted order, of the packages that lack something, so mending moves it on.
    if is_no_worse:
        return entry.level <= finding.level
    # A package that shipped code imports was then only a warning. An empty wheel was an error already.
    return entry.level == finding.level and not is_empty
