"""What speaks against a simulated repository: a damaged wheel, or an import that is worse off than before."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from nslint.fixes.simulation import Outcome
from nslint.fixes.state import Focus, State
from nslint.model.distribution import Distribution
from nslint.model.faults import Fault
from nslint.model.findings import Claim
from nslint.model.names import lineage, module_name
from nslint.model.paths import parent
from nslint.model.support import is_support
from nslint.model.wording import listed


class Objection(NamedTuple):
    # `file`: the edit cannot be made. `useless`: the finding stays. `moved`: a warning elsewhere takes its place.
    kind: Literal["file", "wheel", "useless", "harm", "moved"]
    reason: str
    name: str = ""  # the import name that suffers
    distributions: tuple[str, ...] = ()


class Critic:
    def __init__(self, before: State) -> None:
        self._before = before

    def of_wheels(self, outcome: Outcome) -> Iterator[Objection]:
        after = {each.path: each for each in outcome.repository.distributions}
        for old in self._before.repository.distributions:
            if old.path in outcome.touched and (reason := _damage(old, after.get(old.path), outcome)):
                yield Objection("wheel", reason, distributions=(old.path,))

    def of_imports(self, after: State, focus: Focus) -> Iterator[Objection]:
        for fault in after.evidence.faults:
            yield from self._of_fault(fault)
        for finding in after.findings:
            is_surveyed = focus.names is None or any(name in focus.names for name in lineage(finding.level))
            is_new = finding.path not in after.faults and (finding.path, finding.level) not in self._errors
            if finding.severity == "error" and is_surveyed and is_new:
                reason = f"{finding.path} would get a new error: {finding.message}"
                yield Objection("harm", reason, finding.level, (finding.distribution,))

    def _of_fault(self, fault: Fault) -> Iterator[Objection]:
        for is_hidden, claims in ((True, fault.hidden), (False, fault.skipped)):
            for claim in claims:
                if not self._was_lost(claim, is_hidden):
                    harm = f"{claim.module} would not import" if is_hidden else f"{claim.source} would not run"
                    parties = (fault.distribution, claim.distribution)
                    yield Objection("harm", f"{harm} under some installs", claim.module, parties)
        old, claim = self._before.faults.get(fault.path), fault.claims[0]
        parties = (fault.distribution, claim.distribution)
        if old is None or (fault.is_error and not old.is_error):
            reason = f"{claim.module} would be lost through {fault.path} instead"
            yield Objection("harm" if fault.is_error else "moved", reason, claim.module, parties)
        elif old.masked_by and not fault.masked_by:
            reason = f"{fault.path} would break the install of everything editable, which works now"
            yield Objection("harm", reason, claim.module, parties)

    def _was_lost(self, claim: Claim, is_hidden: bool) -> bool:
        """Whether it was as badly off before. A hidden package takes along all that is below it."""
        keys = [(True, name) for name in lineage(claim.module)] + [(False, claim.module)] * (not is_hidden)
        return any((*key, claim.distribution, claim.uniform) in self._losses for key in keys)

    @cached_property
    def _losses(self) -> set[tuple[bool, str, str, bool]]:
        """(hidden, module, distribution, under a uniform plan). A loss under a uniform plan covers a mixed one."""
        return {
            (is_hidden, claim.module, claim.distribution, uniform)
            for fault in self._before.evidence.faults
            for is_hidden, claims in ((True, fault.hidden), (False, fault.skipped))
            for claim in claims
            for uniform in (False, claim.uniform)
        }

    @cached_property
    def _errors(self) -> set[tuple[str, str]]:
        return {(finding.path, finding.level) for finding in self._before.findings if finding.severity == "error"}


def _damage(old: Distribution, new: Distribution | None, outcome: Outcome) -> str | None:
    if new is None:
        return f"{old.path} would no longer be a distribution"
    known = {doubt.reason for doubt in old.doubts}
    if doubt := next((doubt for doubt in new.doubts if doubt.reason not in known), None):
        return f"in {doubt.path}, {doubt.reason}"
    if old.doubts and None in map(outcome.by_name.get, outcome.touched[old.path]) and old.set_aside is None:
        return f"what the wheel of {old.name} would hold cannot be worked out"
    if modes := sorted(old.installs.keys() - new.installs.keys()):
        return f"{old.name} could no longer be installed as {modes[0]}"
    staying = {path: source for path, source in old.files.items() if outcome.by_name.get(source, b"") is not None}
    if lost := [path for path, source in staying.items() if new.files.get(path) != source]:
        return f"the wheel of {old.name} would lose {listed(sorted(lost), 2)}"
    folders = set(map(parent, old.files))
    gained = (module_name(path) or "" for path in new.files if parent(path) not in folders)
    if support := sorted(name for name in gained if any(map(is_support, name.split(".")))):
        return f"the wheel of {old.name} would start to ship {listed(support, 2)}"
    return None
