from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from nslint.engine import Evidence
from nslint.model.findings import Finding
from nslint.model.names import top_name
from nslint.model.support import SUPPORT_NAMES
from nslint.model.wording import counted, listed
from nslint.search.faults import Fault
from nslint.search.scopes import Scope
from nslint_rules.common.losses import finding_for, what_is_lost
from nslint_rules.common.table import faults_of

NAME = "file-collision"
SUMMARY = "Several wheels ship one module, so installing or uninstalling one damages the others"

_WHY = "Installers do not warn: the last wheel overwrites the file, and uninstalling any of them deletes it."
_REMEDY = "ship each module from one distribution, and have the others require that one"

Sharers = frozenset[int]


def check(evidence: Evidence) -> Iterator[Finding]:
    scopes = evidence.survey.scopes.by_name
    differing: dict[Sharers, list[Fault]] = {}
    for fault in faults_of(NAME, evidence):
        if cause := fault.causes.get("displaced"):
            message = (
                f"installed editable, this project replaces the {cause.place} of another, and {what_is_lost(fault)}"
            )
            why = "The file puts a project's sources on the path. The backend gives it the same name for both."
            yield finding_for(fault, NAME, message, [why], "name each project's own package as its module")
        else:
            differing.setdefault(_sharers(scopes[fault.level]), []).append(fault)
    for sharers, faults in differing.items():
        yield from _with_different_code(evidence, sharers, faults)
    if evidence.repository.only_environment:
        return  # in an installed environment the damage is done, and `broken-install` tells it
    identical: dict[Sharers, list[Scope]] = {}
    for scope in scopes.values():
        if len(scope.shipped) > 1 and (sharers := _sharers(scope)) not in differing and _is_copy(evidence, scope):
            identical.setdefault(sharers, []).append(scope)
    for sharers, shared in identical.items():
        yield _with_same_code(evidence, sharers, sorted(shared, key=lambda scope: scope.name))


def _sharers(scope: Scope) -> Sharers:
    return frozenset(index for index, entry in scope.shipped.items() if entry.origin)


def _folders(evidence: Evidence, sharers: Sharers) -> list[str]:
    return sorted(evidence.survey.graph.folders[index] for index in sharers)


def _with_different_code(evidence: Evidence, sharers: Sharers, faults: Sequence[Fault]) -> Iterator[Finding]:
    """One finding, unless some loss does not involve the first distribution at all."""
    names = sorted({fault.level for fault in faults})
    subject = names[0] if len(names) == 1 else counted(len(names), "module")
    message = f"{counted(len(sharers), 'distribution')} ship {subject}, with different code"
    notes = [f"They are {listed(_folders(evidence, sharers))}.", _WHY]
    merged: dict[str, Fault] = {}
    told: set[tuple[str, str]] = set()
    uniform = {(claim.module, claim.distribution) for fault in faults for claim in fault.claims if claim.uniform}
    for fault in sorted(faults, key=lambda fault: (fault.distribution, fault.path)):
        for is_hidden, claims in ((True, fault.hidden), (False, fault.skipped)):
            for key in [key for key in claims if key not in told and (claims[key].uniform or key not in uniform)]:
                told.add(key)
                owner = key[1] if key[1] in merged else fault.distribution
                if owner not in merged:
                    merged[owner] = replace(fault, hidden={}, skipped={}, environments=[], unlisted=0)
                into = merged[owner]
                (into.hidden if is_hidden else into.skipped)[key] = claims[key]
                into.is_error |= fault.is_error
                into.environments = list(dict.fromkeys((*into.environments, *fault.environments)))
    return (finding_for(fault, NAME, message, notes, _REMEDY) for fault in merged.values())


def _is_copy(evidence: Evidence, scope: Scope) -> bool:
    """Whether distributions that can be installed together ship the same real code under this name."""
    survey = evidence.survey
    files = {index: entry.origin for index, entry in scope.shipped.items() if entry.origin}
    top = top_name(scope.name)
    if len(files) < 2 or top in evidence.settings.application_names or top in SUPPORT_NAMES:
        return False
    (first, file), *others = files.items()
    # Polylith builds several deployables from the very same source files. They are not meant to meet.
    others = [(index, copy) for index, copy in others if copy != file or survey.graph.is_dependency(first, index)]
    return (
        not any(each in evidence.faults for each in files.values())
        and survey.sources.code(file).substance == "code"
        and any(survey.graph.can_meet(first, index) and survey.sources.same_code(file, copy) for index, copy in others)
    )


def _with_same_code(evidence: Evidence, sharers: Sharers, shared: Sequence[Scope]) -> Finding:
    folders = _folders(evidence, sharers)
    subject = shared[0].name if len(shared) == 1 else counted(len(shared), "module")
    return Finding(
        rule=NAME,
        severity="warning",
        path=shared[0].shipped[evidence.survey.graph.index[folders[0]]].origin or "",
        message=f"{counted(len(sharers), 'distribution')} ship {subject}, with the same code",
        level=shared[0].name,
        distribution=folders[0],
        notes=(f"They are {listed(folders)}.", _WHY),
        remedy=_REMEDY,
    )
