from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, combinations

from nslint.evidence import Evidence
from nslint.model.distribution import Distribution, Doubt
from nslint.model.findings import Finding, Instance
from nslint.model.levels import Level
from nslint.model.paths import basename
from nslint.model.wording import listed
from nslint.rule import Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    owners: dict[Doubt, str] = dict.fromkeys(evidence.doubts, "")
    by_helper: dict[str, dict[Doubt, str]] = {}
    shared = _shared_helpers(evidence)
    for folder, distribution in evidence.distributions.items():
        for doubts in _by_cause(_open_doubts(distribution)):
            if helper := next((doubt.helper for doubt in doubts if doubt.helper in shared), None):
                helper_first = sorted(doubts, key=lambda doubt: doubt.helper != helper)
                by_helper.setdefault(helper, {}).update(dict.fromkeys(helper_first, folder))
            else:
                owners.update(dict.fromkeys(doubts, folder))
    for helper, caused in by_helper.items():
        if len(set(caused.values())) > 1:
            yield _shared_cause(evidence, helper, caused)
        else:
            owners |= caused
    for level in evidence.shared_levels.values():
        owners.update(_unknown_path_changes(evidence, level))
    for path, folder in _files_that_decide(evidence).items():
        if error := evidence.read_error(path):
            owners[Doubt(path, error.line, error.reason, error.hint)] = folder
    for folder, surveyed in evidence.imports.surveyed.items():
        for doubt in surveyed.unread:
            owners.setdefault(doubt, folder if doubt.path.endswith(".py") else "")
    for doubts in _by_cause(owners):
        yield _finding(evidence, doubts, owners[doubts[0]])


def _open_doubts(distribution: Distribution) -> list[Doubt]:
    return [doubt for doubt in distribution.doubts if not doubt.stops_build]


def _shared_helpers(evidence: Evidence) -> set[str]:
    helpers = ({doubt.helper for doubt in _open_doubts(member)} for member in evidence.distributions.values())
    return {helper for helper, users in Counter(chain.from_iterable(helpers)).items() if helper and users > 1}


def _by_cause(doubts: Iterable[Doubt]) -> Iterable[list[Doubt]]:
    """Each doubt alone, but those of one setup.py together: one remedy settles them all."""
    groups: dict[str | Doubt, list[Doubt]] = {}
    for doubt in doubts:
        groups.setdefault(doubt.path if basename(doubt.path) == "setup.py" else doubt, []).append(doubt)
    return groups.values()


def _finding(evidence: Evidence, doubts: list[Doubt], owner: str) -> Finding:
    first, *others = doubts
    return Finding(
        rule=RULE.name,
        severity="warning",
        path=first.path,
        line=first.line,
        message=first.reason,
        subject=f"{first.path}: {first.reason}",
        distribution=owner,
        notes=tuple(f"Also, on line {other.line}, {other.reason.rstrip('.')}." for other in others),
        remedy=first.hint,
        # A baseline counts the doubts of a file, so each stays an instance.
        instances=tuple(Instance(doubt.path, "", owner, doubt.line) for doubt in doubts if others),
        common_cause=_common_cause(evidence, doubts, owner),
    )


def _common_cause(evidence: Evidence, doubts: list[Doubt], owner: str) -> str:
    """Copies of one build script have the same doubts. A file that cannot be read is its own project's to repair."""
    path, reasons = doubts[0].path, " ".join(doubt.reason for doubt in doubts)
    if path in evidence.tree.unlisted:
        return f"{owner}: {reasons}" if owner else ""
    return reasons if path.endswith(".py") and not evidence.read_error(path) else ""


def _shared_cause(evidence: Evidence, helper: str, owners: dict[Doubt, str]) -> Finding:
    """One finding for all the projects that one set-up helper, plugin or backend leaves undetermined."""
    first, folder = next(iter(owners.items()))
    names = [evidence.distributions[owner].name for owner in dict.fromkeys(owners.values())]
    return Finding(
        rule=RULE.name,
        severity="warning",
        path=first.path,
        line=first.line,
        message=f"{len(names)} projects are built with {helper}, so what they ship is not known",
        subject=helper,
        distribution=folder,
        notes=(f"They are {listed(names)}.", f"In the first, {first.reason}."),
        remedy=f"{first.hint}, and likewise for the others",
        instances=tuple(Instance(doubt.path, "", owner, doubt.line) for doubt, owner in owners.items()),
    )


def _unknown_path_changes(evidence: Evidence, level: Level) -> dict[Doubt, str]:
    """Map a doubt for each `__path__` change that is not understood to its distribution."""
    doubts = {}
    for portion in level.portions:
        is_unknown = portion.kind == "pkgutil" and evidence.path_effect(portion.path) == "unknown"
        if is_unknown and not evidence.read_error(portion.path):
            reason = f"this file sets {level.name}.__path__ in a way of its own, which is taken for extend_path"
            hint = "use `__path__ = pkgutil.extend_path(__path__, __name__)`"
            line = evidence.tree.line_of(portion.path, "__path__")
            doubts[Doubt(portion.path, line, reason, hint)] = portion.distribution
    return doubts


def _files_that_decide(evidence: Evidence) -> dict[str, str]:
    """The source files whose contents settle who hides whom, each with its distribution."""
    files: dict[str, str] = {}
    for level in evidence.shared_levels.values():
        with_file = (portion for portion in level.portions if portion.kind != "native")
        unknown = {
            portion.path: portion.distribution
            for portion in with_file
            if evidence.path_effect(portion.path) == "unknown"
        }
        if unknown and _is_really_shared(evidence, level):
            files |= unknown
    for fault in evidence.faults:
        shipped = evidence.shippers(fault.level).get(fault.distribution)
        # Any other module hides by its name alone, so it is not worth parsing.
        needs_reading = fault.path.endswith("__init__.py") or evidence.read(fault.path) is None
        if shipped and shipped.source == fault.path and needs_reading:
            files[fault.path] = fault.distribution
    return files


def _is_really_shared(evidence: Evidence, level: Level) -> bool:
    folders = [portion.distribution for portion in level.portions]
    return any(evidence.meet(one, other, level.name) for one, other in combinations(folders, 2))


RULE = Rule(
    "undetermined",
    "Something could not be worked out without running code, so the check is incomplete",
    check,
    reads_imports=True,
)
