"""Match the findings without victims against a baseline's entries."""

from __future__ import annotations

from collections import Counter

from nslint.gate.baseline_facts import Baseline, BaselineEntry, entry_of, is_worse, worst_by
from nslint.model.findings import Finding, Instance, Severity
from nslint.model.names import lineage
from nslint.model.paths import basename, parent, prefix

_PROJECT_SETTINGS = ("pyproject.toml", "setup.cfg", "setup.py", "MANIFEST.in", "hatch.toml", "CMakeLists.txt")
# What an empty wheel may turn out to lack still, once it holds something.
_PARTS_LEFT_OUT = ("unshipped-portion", "unshipped-data", "lost-in-sdist")


class KnownEntries:
    def __init__(self, before: Baseline, now: Baseline) -> None:
        self._before = Counter(map(_comparable, before.entries))
        self._now = Counter(map(_comparable, now.entries))
        # An entry whose finding is gone may live on in another form.
        self._gone = self._before - self._now
        self._gone_by_rule = worst_by(((entry.path, entry.rule), entry.severity) for entry in self._gone)
        self._gone_by_level = worst_by(((entry.path, entry.level), entry.severity) for entry in self._gone)
        self._gone_by_folder = worst_by(((parent(entry.path), entry.rule), entry.severity) for entry in self._gone)

    def had_mended(self, folder: str, rule: str) -> bool:
        """Whether a project had a finding of this rule, and no longer has it."""
        return (folder, rule) in self._gone_by_folder

    def count(self, finding: Finding, instance: Instance) -> int:
        """How many entries just like this one the baseline has."""
        return self._before[_comparable(entry_of(finding, instance))]

    def cover(self, finding: Finding, instance: Instance) -> bool:
        entry = _comparable(entry_of(finding, instance))
        if self._now[entry] <= self._before[entry] + self._with_other_severity(entry):
            return True
        if refusal := self._gone_by_folder.get((instance.distribution, "does-not-build")):
            # Nothing of it could be installed, so whatever shows now is no worse.
            return finding.rule != "does-not-build" or not is_worse(finding.severity, refusal)
        if finding.rule in _PARTS_LEFT_OUT and self.had_mended(instance.distribution, "empty-wheel"):
            return True
        return any(not is_worse(entry.severity, severity) for severity in self._earlier_forms(finding, entry))

    def _with_other_severity(self, entry: BaselineEntry) -> int:
        """How many recorded errors may have become this warning, or warnings have taken over from a mended error."""
        if entry.severity == "warning":
            return self._gone[entry._replace(severity="error")]
        follows_mended_error = self._gone_by_rule.get((entry.path, entry.rule)) == "error"
        return self._gone[entry._replace(severity="warning")] if follows_mended_error else 0

    def _earlier_forms(self, finding: Finding, entry: BaselineEntry) -> list[Severity]:
        """The severities of the entries that are gone, and that this one may continue."""
        forms = []
        had_another_rule = basename(entry.path) == "__init__.py" and (entry.path, entry.rule) not in self._gone_by_rule
        if had_another_rule:
            forms.append(self._gone_by_level.get((entry.path, entry.level)))
        if finding.instances:  # what is left of a package that was at fault as a whole
            forms += (self._gone_by_level.get((entry.path, name)) for name in lineage(entry.level)[:-1])
        return [severity for severity in forms if severity]


def _comparable(entry: BaselineEntry) -> BaselineEntry:
    """Return an entry with all of a project's settings files as one, since a finding moves between them."""
    if basename(entry.path) not in _PROJECT_SETTINGS:
        return entry
    return entry._replace(path=prefix(parent(entry.path)) + _PROJECT_SETTINGS[0])
