from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from nslint.evidence import Evidence
from nslint.model.faults import Fault, FaultKind
from nslint.model.findings import Claim, Finding, Instance
from nslint.model.names import required_name, top_name
from nslint.model.paths import ancestors
from nslint.model.support import SUPPORT_NAMES, is_test_name
from nslint.model.wording import counted, listed
from nslint.rule import Repair, Rule
from nslint_rules.common.losses import finding_for, what_is_lost

_WHY = "Installers do not warn: the last wheel overwrites the file, and uninstalling any of them deletes it."
_REMEDY = "ship each module from one distribution, and have the others require that one"
# A pin without a marker. Trailing zeros do not count: 2.8 is 2.8.0.
_EXACT_PIN = re.compile(r"^[^;]*==\s*(\d[\d.]*?)(?:\.0)*\s*$")

_Owners = tuple[str, ...]  # the distributions that ship a file under one name, sorted


def check(evidence: Evidence) -> Iterator[Finding]:
    """Yield one finding for all the modules that the same distributions have in common."""
    differing: dict[_Owners, list[Fault]] = {}
    for fault in evidence.faults_of(RULE.speaks_for):
        if fault.kind is FaultKind.PTH_OVERWRITTEN:
            yield _overwritten_pth(evidence, fault)
        else:
            differing.setdefault(tuple(_files_at(evidence, fault.level)), []).append(fault)
    identical = _identical_modules(evidence)
    for owners, faults in differing.items():
        yield from _with_different_code(evidence, owners, faults, identical.pop(owners, []))
    for owners, names in identical.items():
        yield _with_same_code(evidence, owners, names)


def _files_at(evidence: Evidence, name: str) -> dict[str, str]:
    """By distribution and sorted, the source file that each ships as this module."""
    return {folder: shipped.source for folder, shipped in sorted(evidence.shippers(name).items()) if shipped.source}


def _instances(evidence: Evidence, names: Iterable[str]) -> tuple[Instance, ...]:
    return tuple(Instance(file, name, folder) for name in names for folder, file in _files_at(evidence, name).items())


def _subject(owners: _Owners, names: Sequence[str]) -> str:
    modules = names[0] if len(names) == 1 else counted(len(names), "module")
    return f"{counted(len(owners), 'distribution')} ship {modules}"


def _overwritten_pth(evidence: Evidence, fault: Fault) -> Finding:
    message = f"installed editable, this project replaces the {fault.rival} of another, and {what_is_lost(fault)}"
    why = "The file puts a project's sources on the path. The backend gives it the same name for both."
    return finding_for(evidence, fault, RULE.name, message, [why], "name each project's own package as its module")


def _with_different_code(
    evidence: Evidence, owners: _Owners, faults: Sequence[Fault], identical: Sequence[str]
) -> Iterator[Finding]:
    names = sorted({fault.level for fault in faults})
    message = f"{_subject(owners, names)}, with different code"
    notes = [f"They are {listed(evidence.all_shown(owners))}.", _WHY]
    instances = _instances(evidence, [*names, *identical])
    pinned = _pinned_apart(evidence, owners)
    if pinned:
        notes.append(f"They need different versions of {pinned}, so they seem to be alternatives to each other.")
    remedy = f"give the modules names of their own; or merge their code, {_REMEDY}"
    for fault in _merged(faults):
        finding = replace(finding_for(evidence, fault, RULE.name, message, notes, remedy), instances=instances)
        yield replace(finding, severity="warning") if pinned and not fault.environments else finding


def _pinned_apart(evidence: Evidence, owners: _Owners) -> str | None:
    """A requirement that each of the distributions pins to another version, so that no installer takes two of them."""
    if evidence.checks_one_install:
        return None
    versions: dict[str, set[str]] = {}
    for owner in owners:
        for requirement in evidence.distributions[owner].metadata.requires:
            if pin := _EXACT_PIN.search(requirement):
                versions.setdefault(required_name(requirement), set()).add(pin[1])
    return min((name for name in versions if len(versions[name]) == len(owners) > 1), default=None)


def _merged(faults: Sequence[Fault]) -> list[Fault]:
    """One fault with a claim for each lost module; a further one only for losses that do not involve its owner."""
    claims_by_owner: dict[str, list[Claim]] = {}
    faults_by_owner: dict[str, list[Fault]] = {}
    for fault, claim in _best_claims(faults):
        # A finding's file has to belong to the install that each of its claims names.
        owner = claim.distribution if claim.distribution in claims_by_owner else fault.distribution
        claims_by_owner.setdefault(owner, []).append(claim)
        faults_by_owner.setdefault(owner, []).append(fault)
    return [_combined(faults_by_owner[owner], claims) for owner, claims in claims_by_owner.items()]


def _best_claims(faults: Sequence[Fault]) -> list[tuple[Fault, Claim]]:
    """For each lost module its first claim, or the first with a uniform witness if there is one."""
    ordered = sorted(faults, key=lambda fault: (fault.distribution, fault.path))
    pairs = [(fault, claim) for fault in ordered for claim in fault.claims]
    best: dict[tuple[str, str], Claim] = {}
    for _, claim in sorted(pairs, key=lambda pair: not pair[1].uniform):
        best.setdefault((claim.module, claim.distribution), claim)
    return [(fault, claim) for fault, claim in pairs if best[claim.module, claim.distribution] is claim]


def _combined(faults: Sequence[Fault], claims: list[Claim]) -> Fault:
    distinct = list({id(fault): fault for fault in faults}.values())
    skipped_ids = {id(claim) for fault in distinct for claim in fault.skipped}
    claims.sort(key=lambda claim: (claim.module, claim.distribution))
    hidden = tuple(claim for claim in claims if id(claim) not in skipped_ids)
    return distinct[0]._replace(
        hidden=hidden,
        skipped=tuple(claim for claim in claims if id(claim) in skipped_ids),
        hidden_count=len(hidden),
        is_error=any(fault.is_error for fault in distinct),
        environments=tuple(dict.fromkeys(name for fault in distinct for name in fault.environments)),
    )


def _identical_modules(evidence: Evidence) -> dict[_Owners, list[str]]:
    if evidence.is_installed_environment:
        return {}  # there nothing is wrong until one of them is uninstalled
    names: dict[_Owners, list[str]] = {}
    for name in evidence.contested_names:
        files = _files_at(evidence, name)
        if len(files) > 1 and _is_copy(evidence, name, files):
            names.setdefault(tuple(files), []).append(name)
    return names


def _is_copy(evidence: Evidence, name: str, files: dict[str, str]) -> bool:
    """Whether distributions that meet ship the same real code under this name."""
    if top_name(name) in SUPPORT_NAMES or is_test_name(name):
        return False
    if any(map(evidence.faults_in, files.values())):
        return False  # the copies hide something, and that is said of this very file
    (first, first_file), *others = files.items()
    for other, file in others:
        # Polylith builds several deployables from the very same source files. They are not meant to meet.
        is_deployable = file == first_file and not (evidence.requires(first, other) or evidence.requires(other, first))
        if is_deployable or not evidence.meet(first, other, name):
            continue
        if evidence.same_code(first_file, file):
            return evidence.code(first_file).substance == "code"
    return False


def _borrower(evidence: Evidence, name: str) -> str:
    """A distribution that takes a module from another's folder, as one does that bundles its siblings."""
    sources = _files_at(evidence, name)
    homes = {owner: next(filter(sources.__contains__, ancestors(source)), owner) for owner, source in sources.items()}
    return next((owner for owner, home in homes.items() if home != owner), "")


def _with_same_code(evidence: Evidence, owners: _Owners, names: Sequence[str]) -> Finding:
    return Finding(
        rule=RULE.name,
        severity="warning",
        path=_files_at(evidence, names[0])[owners[0]],
        message=f"{_subject(owners, names)}, with the same code",
        level=names[0],
        distribution=owners[0],
        notes=(f"They are {listed(evidence.all_shown(owners))}.", _WHY),
        remedy=_REMEDY,
        instances=_instances(evidence, names),
        common_cause=_borrower(evidence, names[0]),
    )


RULE = Rule(
    "file-collision",
    "Several wheels ship one module, so installing or uninstalling one damages the others",
    check,
    speaks_for=(FaultKind.SAME_FILE, FaultKind.PTH_OVERWRITTEN),
    repair=Repair.SHARE_LEVEL,
)
