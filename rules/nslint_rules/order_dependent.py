from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from nslint.evidence import Evidence
from nslint.model.faults import Fault, FaultKind
from nslint.model.findings import Finding, Instance
from nslint.model.names import lineage, normalise, top_name
from nslint.model.support import is_shared_by_tests
from nslint.model.wording import counted, listed
from nslint.rule import Repair, Rule
from nslint_rules.common.losses import finding_for, what_is_lost


class _ContestedNames(NamedTuple):
    names: list[str]
    owners: set[str]


def check(evidence: Evidence) -> Iterator[Finding]:
    accidents: dict[str, list[Fault]] = {}
    for fault in evidence.faults_of(RULE.speaks_for):
        if fault.kind is FaultKind.ACCIDENTAL_NAME:
            accidents.setdefault(_outermost_accident(fault.level), []).append(fault)
        else:
            yield _rival_package(evidence, fault)
    for names in _with_owners_in_common(evidence, accidents):
        faults = [fault for name in names for fault in accidents[name]]
        if len(owners := _owners(evidence, names, faults)) > 1:
            yield _accidental_names(evidence, names, faults, owners)


def _rival_package(evidence: Evidence, fault: Fault) -> Finding:
    why = (
        f"Several distributions have a regular package named {fault.level}, and Python takes only the first. "
        "Among editable installs, that is the one whose .pth file sorts first."
    )
    remedy = f"to share {fault.level}, remove its __init__.py from all of them; otherwise rename one"
    return finding_for(
        evidence, fault, RULE.name, f"this file {what_is_lost(fault)} when it is found first", [why], remedy
    )


def _outermost_accident(level: str) -> str:
    """`utils` for `utils.dates`, but `acme.tests` for `acme.tests.base`: `acme` may be shared on purpose."""
    return next(filter(is_shared_by_tests, lineage(level)), top_name(level))


def _with_owners_in_common(evidence: Evidence, names: Iterable[str]) -> list[list[str]]:
    """The names in groups, such that no distribution has names of two groups. Tests form their own."""
    groups: list[_ContestedNames] = []
    for name in names:
        group = _ContestedNames([name], set(evidence.shippers(name)))
        for earlier in list(groups):
            if is_shared_by_tests(earlier.names[0]) == is_shared_by_tests(name) and not earlier.owners.isdisjoint(
                group.owners
            ):
                groups.remove(earlier)
                group = _ContestedNames(earlier.names + group.names, earlier.owners | group.owners)
        groups.append(group)
    return [sorted(group.names) for group in groups]


def _owners(evidence: Evidence, names: Sequence[str], faults: Sequence[Fault]) -> list[str]:
    """Return who has the names. A culprit need not ship one: an editable install shows more than its wheel."""
    shippers = {folder for name in names for folder in evidence.shippers(name)}
    return sorted(shippers.union(fault.distribution for fault in faults) - {""})


def _accidental_names(evidence: Evidence, names: Sequence[str], faults: Sequence[Fault], owners: list[str]) -> Finding:
    instances = {
        Instance(shipped.source or evidence.distributions[folder].project_file, name, folder): None
        for name in names
        for folder, shipped in sorted(evidence.shippers(name).items())
    }
    subject = f"the name {names[0]} is" if len(names) == 1 else f"the names {listed(names)} are"
    message = f"{subject} taken by {counted(len(owners), 'distribution')}, which cannot share an environment"
    why = "They look like separate applications: nothing installs them together."
    remedy = "if they are ever to be installed together, rename the packages"
    if is_shared_by_tests(names[0]):
        message = f"{counted(len(owners), 'distribution')} have test helpers in {listed(names)}, and hide each other's"
        why = "It matters only to tests that import those helpers with several of them installed."
        remedy = "leave the tests out of the wheels"
    fault = max(faults, key=lambda fault: len(fault.claims))
    culprit = evidence.distributions.get(fault.distribution)
    if culprit and normalise(culprit.name) == normalise(names[0]) and len(culprit.importable_files()) == 1:
        message = f"this file {what_is_lost(fault)} wherever {culprit.name} is installed"
        why = f"{culprit.name} ships nothing else, and nothing here installs it together with the others."
        remedy = "if the project only reserves the name, have it ship no module; otherwise rename this one"
    finding = finding_for(
        evidence, fault, RULE.name, message, [f"They are {listed(evidence.all_shown(owners))}. {why}"], remedy
    )
    return replace(finding, instances=tuple(instances), concerns=None if finding.environments else "release")


RULE = Rule(
    "order-dependent",
    "Several regular packages have one name, and the order of installation picks the winner",
    check,
    speaks_for=(FaultKind.RIVAL_PACKAGES, FaultKind.ACCIDENTAL_NAME),
    repair=Repair.SHARE_LEVEL,
)
