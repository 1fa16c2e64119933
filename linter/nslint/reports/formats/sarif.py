"""SARIF 2.1.0, with what GitHub code scanning requires of it."""

from __future__ import annotations

import os
from urllib.parse import quote

from nslint.model.findings import Report
from nslint.model.wording import counted
from nslint.reports.anchors import Anchor, anchors
from nslint.reports.context import Context, DocumentedRule
from nslint.reports.escaping import dump_json, printable
from nslint.reports.wording import paragraphs, unjudged_count

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_MAX_RESULTS = 25_000  # GitHub rejects a run with more
# In a message, square brackets make a link and braces a placeholder.
_MESSAGE_ESCAPES = str.maketrans({"[": r"\[", "]": r"\]", "{": "{{", "}": "}}"})


def render(report: Report, context: Context) -> str:
    findings, notes = report.findings[:_MAX_RESULTS], list(report.notes)
    if report.unjudged:
        notes.append(unjudged_count(report, " (--format json lists them)"))
    if left_out := len(report.findings) - len(findings):
        notes.append(f"{counted(left_out, 'more finding')} did not fit; --format json has them all")
    indexes = {name: index for index, name in enumerate(context.rules)}
    driver = {"name": "nslint", "version": context.version, "rules": list(map(_rule, context.rules.values()))}
    notifications = [{"level": "note", "message": _message([note])} for note in notes]
    notifications += [{"level": "error", "message": _message([sentence])} for sentence in report.untried]
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": not report.untried, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(anchor, indexes[anchor.finding.rule]) for anchor in anchors(findings, context)],
    }
    return dump_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(rule: DocumentedRule) -> dict[str, object]:
    page = rule.page()
    return {
        "id": rule.name,
        "name": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.summary},
        "help": {"text": page, "markdown": page},
    }


def _result(anchor: Anchor, rule_index: int) -> dict[str, object]:
    finding = anchor.finding
    place = {
        "artifactLocation": {"uri": quote(os.fsencode(anchor.path))},
        # The file as a whole is at fault, and is often empty, so the region is the point where the line starts.
        "region": {"startLine": finding.line, "startColumn": 1, "endLine": finding.line, "endColumn": 1},
    }
    first, *rest = paragraphs(finding)
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": _message([first.removesuffix(".") + ".", *rest]),  # tight spaces show the first sentence
        "locations": [{"physicalLocation": place}],
        # GitHub's uploader computes `primaryLocationLineHash` itself, and warns of any other value there.
        "partialFingerprints": {"nslintFinding/v1": anchor.fingerprint},
    }


def _message(lines: list[str]) -> dict[str, str]:
    return {"text": "\n".join(map(printable, lines)).translate(_MESSAGE_ESCAPES)}
