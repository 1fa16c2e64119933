from __future__ import annotations

from nslint.evidence import Evidence
from nslint.model.findings import Finding
from nslint.rule import Rule


def check(evidence: Evidence) -> list[Finding]:
    """Nothing here: the gate makes this rule's findings, as `--since` gives it an earlier commit to compare with."""
    return []


RULE = Rule("lost-module", "With --since: a wheel has lost a module whose source file is still there", check)
