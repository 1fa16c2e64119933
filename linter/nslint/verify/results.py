"""What a verification found."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from nslint.model.findings import Finding
from nslint.model.installs import Plan

Verdict = Literal["confirmed", "refuted", "not-tried"]
# `undetermined`: it differs, and `check` had said that it could not tell.
WheelVerdict = Literal["exact", "differs", "undetermined", "not-built"]


class Outcome(NamedTuple):
    verdict: Verdict
    observed: str  # what really happened, or why nothing could be tried


class Trial(NamedTuple):
    """One claim of a finding, held against a real build or install."""

    module: str
    distribution: str
    install: Plan
    verdict: Verdict
    observed: str  # what really happened, or why nothing could be tried


class FindingResult(NamedTuple):
    finding: Finding
    trials: tuple[Trial, ...]  # none where the finding has no witness

    @property
    def verdict(self) -> Verdict:
        verdicts = {trial.verdict for trial in self.trials}
        if "refuted" in verdicts:
            return "refuted"
        return "confirmed" if "confirmed" in verdicts else "not-tried"


class WheelResult(NamedTuple):
    distribution: str
    verdict: WheelVerdict
    missing: tuple[str, ...] = ()  # predicted, and not in the real wheel
    unexpected: tuple[str, ...] = ()  # in the real wheel, and not predicted
    reason: str = ""  # why it was not built


class Verification(NamedTuple):
    findings: tuple[FindingResult, ...]
    wheels: tuple[WheelResult, ...]

    def _verdicts(self) -> Iterable[str]:
        yield from (trial.verdict for result in self.findings for trial in result.trials)
        yield from (wheel.verdict for wheel in self.wheels)

    @property
    def refutes(self) -> bool:
        return not {"refuted", "differs"}.isdisjoint(self._verdicts())

    @property
    def is_void(self) -> bool:
        """Whether there was something to try, and none of it could be."""
        verdicts = set(self._verdicts())
        return bool(verdicts) and verdicts <= {"not-tried", "not-built"}
