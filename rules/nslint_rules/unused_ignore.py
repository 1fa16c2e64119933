from __future__ import annotations

from nslint.evidence import Evidence
from nslint.model.findings import Finding
from nslint.rule import Rule


def check(evidence: Evidence) -> list[Finding]:
    """Nothing here: the gate makes this rule's findings, as it applies the ignores to those of all the others."""
    return []


RULE = Rule("unused-ignore", "An ignore in the configuration matches no finding", check)
