"""A verification as text or JSON."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import get_args

from nslint.model.installs import Step
from nslint.model.wording import counted, listed
from nslint.reports.escaping import dump_json
from nslint.reports.terminal import Screen, Span
from nslint.reports.wording import location
from nslint.verify.results import FindingResult, Trial, Verdict, Verification, WheelResult, WheelVerdict

_STYLES = {"confirmed": "bold green", "refuted": "bold red", "differs": "bold red"}
_SHOWN = 3
_NO_WITNESS = "it names no install that would fail"


def as_json(verification: Verification) -> str:
    findings = [
        {
            "rule": result.finding.rule,
            "severity": result.finding.severity,
            "path": result.finding.path,
            "line": result.finding.line,
            "message": result.finding.message,
            "verdict": result.verdict,
            "trials": [trial._asdict() for trial in result.trials],
        }
        for result in verification.findings
    ]
    return dump_json({"findings": findings, "wheels": [wheel._asdict() for wheel in verification.wheels]})


def as_text(verification: Verification, color: bool, verbose: bool) -> str:
    screen = Screen(color)
    for result in verification.findings:
        _write_finding(screen, result, verbose)
    for wheel in verification.wheels:
        if wheel.verdict != "exact":
            _write_wheel(screen, wheel, verbose)
    if verification.findings:
        screen.line(_tally("finding", [result.verdict for result in verification.findings], get_args(Verdict)))
    else:
        screen.line("No findings to verify.")
    if verification.wheels:
        screen.line(_tally("wheel", [wheel.verdict for wheel in verification.wheels], get_args(WheelVerdict)))
    return screen.text()


def _write_finding(screen: Screen, result: FindingResult, verbose: bool) -> None:
    finding = result.finding
    screen.line(_label(result.verdict), f": {finding.severity}[{finding.rule}]: {finding.message}")
    screen.line(f"  --> {location(finding)}")
    if not result.trials:
        screen.line(f"   = {_NO_WITNESS}")
    for verdict in get_args(Verdict):
        trials = [trial for trial in result.trials if trial.verdict == verdict]
        _write_trials(screen, verdict, trials, in_full=verbose or verdict == "refuted")
    screen.gap()


def _write_trials(screen: Screen, verdict: str, trials: Sequence[Trial], *, in_full: bool) -> None:
    shown = trials if in_full else trials[:_SHOWN]
    for trial in shown:
        screen.line("   = ", _label(verdict), f": {trial.module or trial.distribution}: {trial.observed}")
        if trial.install and in_full:
            screen.line(f"     with {named_steps(trial.install)}")
    if len(trials) > len(shown):
        screen.line("   = ", _label(verdict), f": {len(trials) - len(shown):,} more (--verbose lists them)")


def named_steps(steps: Sequence[Step]) -> str:
    return listed([f"{folder} ({mode})" for mode, folder in steps])


def _write_wheel(screen: Screen, wheel: WheelResult, verbose: bool) -> None:
    screen.line(_label(wheel.verdict), f": the wheel of {wheel.distribution}")
    if wheel.reason:
        screen.line(f"   = {wheel.reason}")
    for label, paths in (("predicted, but not in it", wheel.missing), ("in it, but not predicted", wheel.unexpected)):
        if paths:
            screen.line(f"   = {label}: {listed(paths, None if verbose else _SHOWN)}")
    screen.gap()


def _label(verdict: str) -> Span:
    return verdict.replace("-", " "), _STYLES.get(verdict, "bold yellow")


def _tally(noun: str, verdicts: Sequence[str], order: Iterable[str]) -> str:
    counts = Counter(verdicts)
    parts = [f"{counts[verdict]:,} {verdict.replace('-', ' ')}" for verdict in order if counts[verdict]]
    return f"{counted(len(verdicts), noun)}: {', '.join(parts)}."
