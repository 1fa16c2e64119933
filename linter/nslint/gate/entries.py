"""Match the findings without victims against a baseline's entries."""

from __future__ import annotations

from collections import Counter

from nslint.gate.recorded import Baseline, Entry, FormerRules, entry_of, is_worse, worst_by
from nslint.model.findings import Finding, Instance, Severity
from nslint.model.names import lineage
from nslint.model.paths import basename, parent, prefix

_PROJECT_SETTINGS = ("pyproject.toml", "setup.cfg", "setup.py", "MANIFEST.in", "hatch.toml")
# In format 1, one entry of these rules stands for several files, under the first one's path.
_GROUPED_IN_FORMAT_1 = ("pkg-resources", "file-collision", "case-collision")


class KnownEntries:
    def __init__(self, before: Baseline, now: Baseline, former_rules: FormerRules) -> None:
        self._before = Counter(map(_comparable, before.entries))
        self._now = Counter(map(_comparable, now.entries))
        self._former_rules = former_rules
        self._format_1 = _Format1(before, now, former_rules) if before.format == 1 else None
        # An entry whose finding is gone may live on in another form.
        self._gone = self._before - self._now
        self._gone_by_rule = worst_by(((each.path, each.rule), each.severity) for each in self._gone)
        self._gone_by_level = worst_by(((each.path, each.level), each.severity) for each in self._gone)

    def count(self, finding: Finding, instance: Instance) -> int:
        """How many entries just like this one the baseline has."""
        return self._before[_comparable(entry_of(finding, instance))]

    def cover(self, finding: Finding, instance: Instance) -> bool:
        exact = entry_of(finding, instance)
        entry = _comparable(exact)
        if self._now[entry] <= self._before[entry] + self._with_other_severity(entry):
            return True
        if any(not is_worse(entry.severity, severity) for severity in self._earlier_forms(finding, entry)):
            return True
        return self._format_1 is not None and self._format_1.covers(finding, exact)

    def _with_other_severity(self, entry: Entry) -> int:
        """How many recorded errors may have become this warning, or warnings have taken over from a mended error."""
        if entry.severity == "warning":
            return self._gone[entry._replace(severity="error")]
        follows_mended_error = self._gone_by_rule.get((entry.path, entry.rule)) == "error"
        return self._gone[entry._replace(severity="warning")] if follows_mended_error else 0

    def _earlier_forms(self, finding: Finding, entry: Entry) -> list[Severity]:
        """The severities of the entries that are gone, and that this one may continue."""
        # A newer rule took the gravest findings of an older one, so the way back to the older is an improvement.
        graver_rules = (rule for rule, former in self._former_rules.items() if entry.rule in former)
        forms = [self._gone_by_rule.get((entry.path, rule)) for rule in graver_rules]
        was_under_former_rule = (entry.path, finding.former_rule) in self._gone_by_rule
        had_another_rule = basename(entry.path) == "__init__.py" and (entry.path, entry.rule) not in self._gone_by_rule
        if was_under_former_rule or had_another_rule:
            forms.append(self._gone_by_level.get((entry.path, entry.level)))
        if finding.instances:  # what is left of a package that was at fault as a whole
            forms += (self._gone_by_level.get((entry.path, name)) for name in lineage(entry.level)[:-1])
        return [severity for severity in forms if severity]


def _comparable(entry: Entry) -> Entry:
    """A project's settings count as one file: a finding moves between them with the setting that it blames."""
    if basename(entry.path) not in _PROJECT_SETTINGS:
        return entry
    return entry._replace(path=prefix(parent(entry.path)) + _PROJECT_SETTINGS[0])


class _Format1:
    """What nslint 0.1 wrote. It had fewer rules, judged some findings more mildly, and did not list a group's parts."""

    def __init__(self, before: Baseline, now: Baseline, former_rules: FormerRules) -> None:
        self._former_rules = former_rules
        self._counts = Counter((each.path, each.rule, each.level) for each in before.entries)
        self._counts_now = Counter(now.entries)
        self._files = {(each.path, each.rule) for each in before.entries}
        self._folders = {(parent(each.path), each.rule) for each in before.entries}
        self._groups = {(each.rule, each.level) for each in before.entries if each.rule in _GROUPED_IN_FORMAT_1}

    def covers(self, finding: Finding, entry: Entry) -> bool:
        if self._counts_now[entry] <= self._counts[entry.path, entry.rule, entry.level]:
            return True
        if finding.instances and (entry.rule, finding.level) in self._groups:
            return True
        if finding.instances and (entry.path, entry.rule) in self._files and not finding.further_levels:
            return True
        return any(
            (entry.path, rule) in self._files or (finding.distribution, rule) in self._folders
            for rule in self._former_rules.get(entry.rule, ())
        )
