"""Match the findings without victims against a baseline's entries."""

from __future__ import annotations

from collections import Counter

from nslint.gate.recorded import Baseline, Entry, FormerRules, entry_of, is_worse, worst_by
from nslint.model.findings import Finding, Instance, Severity
from nslint.model.names import lineage
from nslint.model.paths import basename, parent

# In format 1, one entry of these rules stands for several files, under the first one's path.
_GROUPED_IN_FORMAT_1 = ("pkg-resources", "file-collision", "case-collision")


class KnownEntries:
    def __init__(self, before: Baseline, now: Baseline, former_rules: FormerRules) -> None:
        self._before = Counter(before.entries)
        self._now = Counter(now.entries)
        self._former_rules = former_rules
        self._format_1 = _Format1(before, former_rules) if before.format == 1 else None
        # An entry whose finding is gone may live on in another form.
        self._gone = self._before - self._now
        self._gone_by_rule = worst_by(((each.path, each.rule), each.severity) for each in self._gone)
        self._gone_by_level = worst_by(((each.path, each.level), each.severity) for each in self._gone)

    def count(self, entry: Entry) -> int:
        return self._before[entry]

    def cover(self, finding: Finding, instance: Instance) -> bool:
        entry = entry_of(finding, instance)
        if self._now[entry] <= self._before[entry] + self._eased(entry):
            return True
        if any(not is_worse(entry.severity, severity) for severity in self._earlier_forms(finding, entry)):
            return True
        return self._format_1 is not None and self._format_1.covers(finding, entry, self._now[entry])

    def _eased(self, entry: Entry) -> int:
        """How many recorded errors may have become this warning."""
        return self._gone[entry._replace(severity="error")] if entry.severity == "warning" else 0

    def _earlier_forms(self, finding: Finding, entry: Entry) -> list[Severity]:
        """The severities of the entries that are gone, and that this one may continue."""
        later = (rule for rule, former in self._former_rules.items() if entry.rule in former)
        related = (*self._former_rules.get(entry.rule, ()), *later)
        forms = [self._gone_by_rule.get((entry.path, rule)) for rule in related]
        if basename(entry.path) == "__init__.py" and (entry.path, entry.rule) not in self._gone_by_rule:
            forms.append(self._gone_by_level.get((entry.path, entry.level)))  # another rule speaks for the file
        if finding.instances:  # what is left of a package that was at fault as a whole
            forms += (self._gone_by_level.get((entry.path, name)) for name in lineage(entry.level)[:-1])
        return [severity for severity in forms if severity]


class _Format1:
    """What nslint 0.1 wrote. It had fewer rules, judged some findings more mildly, and did not list a group's parts."""

    def __init__(self, baseline: Baseline, former_rules: FormerRules) -> None:
        self._former_rules = former_rules
        self._counts = Counter((each.path, each.rule, each.level) for each in baseline.entries)
        self._files = {(each.path, each.rule) for each in baseline.entries}
        self._folders = {(parent(each.path), each.rule) for each in baseline.entries}
        self._groups = {(each.rule, each.level) for each in baseline.entries if each.rule in _GROUPED_IN_FORMAT_1}

    def covers(self, finding: Finding, entry: Entry, count: int) -> bool:
        if count <= self._counts[entry.path, entry.rule, entry.level]:
            return True
        if finding.instances and (entry.rule, finding.level) in self._groups:
            return True
        if finding.instances and (entry.path, entry.rule) in self._files and not finding.further_levels:
            return True
        return any(
            (entry.path, rule) in self._files or (finding.distribution, rule) in self._folders
            for rule in self._former_rules.get(entry.rule, ())
        )
