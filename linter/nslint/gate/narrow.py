"""Leave findings out of a report: those that the configuration accepts, and those outside `--only`."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import product

from nslint.gate.baseline_facts import narrowed_to, sufferers_of
from nslint.gate.earlier_releases import SPLIT_FROM
from nslint.model.distribution import Distribution
from nslint.model.errors import NslintError
from nslint.model.findings import Finding, Report
from nslint.model.names import normalise
from nslint.model.paths import ROOT, is_within, join
from nslint.model.settings import Ignore, Settings
from nslint.model.spelling import suggestion
from nslint.model.wording import counted

_UNUSED_IGNORE = "unused-ignore"


def apply_ignores(report: Report, ignores: Sequence[Ignore], settings: Settings, ran: Collection[str]) -> Report:
    """Drop the findings that the configuration ignores, and add one for each ignore that is unused.

    `ran` names the rules that saw the whole repository: only their ignores can be called unused.
    """
    paths_by_rule: dict[str, set[str]] = {}
    for finding in report.findings:
        for rule, path in _ways_to_ignore(finding):
            paths_by_rule.setdefault(rule, set()).add(path)
    judged = _rules_whose_ignores_are_judged(ran)
    accepted: set[tuple[str, str]] = set()
    unused = []
    for ignore in ignores:
        paths = _covered(ignore.path, paths_by_rule.get(ignore.rule, set()))
        accepted.update((ignore.rule, path) for path in paths)
        if not paths and ignore.rule in judged:
            others = [rule for rule, reported in sorted(paths_by_rule.items()) if ignore.path in reported]
            unused.append(_unused(ignore, others, settings))
    kept = [finding for finding in report.findings if accepted.isdisjoint(_ways_to_ignore(finding))]
    count = len(report.findings) - len(kept)
    notes = [f"The configuration ignores {counted(count, 'finding')}."] if count else []
    findings = sorted([*kept, *unused], key=lambda finding: finding.severity != "error")
    report = report.leaving_out(count, "that the configuration ignores")
    return replace(report, findings=tuple(findings), notes=(*report.notes, *notes))


def _rules_whose_ignores_are_judged(ran: Collection[str]) -> set[str]:
    if _UNUSED_IGNORE not in ran:
        return set()
    # An ignore may be there for a rule that has taken over its finding, and that did not run.
    return set(ran) - {earlier for rule, earlier in SPLIT_FROM.items() if rule not in ran}


def _ways_to_ignore(finding: Finding) -> Iterable[tuple[str, str]]:
    """Return each (rule, path) that an ignore of this finding may name. A group counts under any of its files."""
    paths = {finding.path, *(instance.path for instance in finding.instances)}
    return product({finding.rule, SPLIT_FROM.get(finding.rule, finding.rule)}, paths)


def _covered(pattern: str, paths: set[str]) -> list[str]:
    if pattern in paths:
        return [pattern]
    matches = _matcher("/" + pattern)
    return [path for path in paths if is_within(path, pattern) or matches(path)]


def _unused(ignore: Ignore, other_rules: list[str], settings: Settings) -> Finding:
    return Finding(
        rule=_UNUSED_IGNORE,
        severity=settings.severities.get(_UNUSED_IGNORE, "warning"),
        path=ignore.declared_in,
        line=ignore.line,
        message=f"this ignore matches no {ignore.rule} finding in {settings.viewpoint.path(ignore.path)}",
        subject=f"{ignore.rule} {ignore.path}",
        notes=tuple(f"That file is reported by {rule}." for rule in other_rules),
        remedy="remove the entry, or correct its rule or path",
    )


def narrow(report: Report, only: Sequence[str], distributions: Sequence[Distribution]) -> Report:
    """Keep the findings whose culprit, or one of whose victims, is among the distributions that `only` picks."""
    folders = _folders_picked_by(only, distributions)
    kept = tuple(filter(None, (part_within(finding, folders) for finding in report.findings)))
    count = len(report.findings) - len(kept)
    notes = [f"--only leaves out {counted(count, 'finding')} of other distributions."] if count else []
    report = report.leaving_out(count, "outside --only")
    return replace(report, findings=kept, notes=(*report.notes, *notes))


def _folders_picked_by(only: Sequence[str], distributions: Sequence[Distribution]) -> set[str]:
    wanted = [pattern for pattern in only if not pattern.startswith("!")]
    # What belongs to no distribution (the folder "") stays, unless particular ones are asked for.
    folders = set() if wanted else {"", *(distribution.path for distribution in distributions)}
    for pattern in wanted:
        picked = _picked(pattern, distributions)
        if not picked:  # a slip of the pen must not turn the gate green
            known = [word for member in distributions for word in (member.path, member.name)]
            raise NslintError(f"only: no distribution's folder or name matches {pattern!r}{suggestion(pattern, known)}")
        folders |= picked
    for pattern in only:
        if pattern.startswith("!"):
            folders -= _picked(pattern[1:], distributions)
    return folders


def part_within(finding: Finding, folders: Collection[str]) -> Finding | None:
    """The finding as far as it concerns the distributions in these folders, as culprits or as victims."""
    if instances := [instance for instance in finding.instances if instance.distribution in folders]:
        return narrowed_to(finding, instances)
    concerned = (finding.distribution, *sufferers_of(finding))
    return finding if any(folder in folders for folder in concerned) else None


def _picked(pattern: str, distributions: Sequence[Distribution]) -> set[str]:
    pattern = pattern.replace("\\", "/")
    folder = join(ROOT, pattern)
    if folder == ROOT:
        return {member.path for member in distributions if member.path == ROOT}
    matches = _matcher("/" + folder if pattern.startswith("./") else folder)
    return {
        member.path
        for member in distributions
        if member.path == folder or matches(member.path) or fnmatchcase(normalise(member.name), normalise(pattern))
    }


def _matcher(pattern: str) -> Callable[[str], bool]:
    """Return a test of paths, as `.gitignore` reads the pattern: what is below a matching folder matches too."""
    from pathspec import GitIgnoreSpec  # slow to import

    try:
        return GitIgnoreSpec.from_lines([pattern]).match_file
    except (ValueError, re.error):
        raise NslintError(f"{pattern.lstrip('/')!r} is not a valid pattern") from None
