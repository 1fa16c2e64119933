"""Phrases that several formats share."""

from __future__ import annotations

from collections.abc import Iterator

from nslint.model.findings import Finding, Instance, Report, Unjudged
from nslint.model.paths import ROOT
from nslint.model.wording import counted, listed
from nslint.reports.context import Context
from nslint.reports.groups import group_findings

VERBOSE_HINT = " (--verbose lists them)"

_NAMED_VICTIMS = 2


def location(finding: Finding) -> str:
    """Return `path:line`, or the path alone for line 1, which stands for the whole file."""
    return finding.path if finding.line <= 1 else f"{finding.path}:{finding.line}"


def folder_name(folder: str) -> str:
    return "(this folder)" if folder == ROOT else folder


def remedy(finding: Finding) -> str:
    return finding.remedy + (" (nslint check --fix)" if finding.fixable else "")


def consequences(finding: Finding, verbose: bool = False, hint: str = "") -> Iterator[tuple[str, str]]:
    """Labelled lines on who suffers. `hint` follows a list that `verbose` would make longer."""
    most = None if verbose else _NAMED_VICTIMS
    for label, claims, count in (("hidden", finding.hidden, finding.hidden_count), ("skipped", finding.skipped, 0)):
        if names := list(dict.fromkeys(claim.module for claim in claims)):
            elsewhere = max(count - len(claims), 0)
            text = listed(names, most, elsewhere)
            if text != listed(names, None, elsewhere):
                text += hint
            elif elsewhere:
                text += " (listed under other findings)"
            yield label, text
    if len(finding.instances) > 1 and verbose:
        yield "all", listed([_instance(instance, finding) for instance in finding.instances], None)
    if finding.environments:
        yield "breaks in", listed(finding.environments, most)


def _instance(instance: Instance, finding: Finding) -> str:
    is_elsewhere = instance.name and instance.path != finding.path
    return f"{instance.name} ({instance.path})" if is_elsewhere else instance.name or instance.path


def paragraphs(finding: Finding) -> list[str]:
    """A finding in full, for the formats that have only a message to say it in."""
    fix = [f"Fix: {remedy(finding)}"] if finding.remedy else []
    suffering = (f"{label.capitalize()}: {text}" for label, text in consequences(finding))
    return [finding.message, *finding.notes, *suffering, *fix]


def summary(report: Report, context: Context) -> str:
    unjudged = unjudged_count(report, "" if context.verbose else VERBOSE_HINT)
    return " ".join(filter(None, (left_out(report), verdict(report, context), unjudged)))


def unjudged_count(report: Report, hint: str = "") -> str:
    """A sentence that counts the imports which are neither known to work nor to fail; empty if there are none."""
    return f"{counted(len(report.unjudged), 'import')} could not be judged{hint}." if report.unjudged else ""


def unjudged_import(unjudged: Unjudged) -> str:
    return f"{unjudged.path} imports {unjudged.module}: {unjudged.reason}"


def left_out(report: Report) -> str:
    """A sentence on the findings that the report lacks; empty if it has them all."""
    parts = [f"{counted(count, 'finding')} {reason}" for count, reason in report.left_out]
    return f"Left out: {listed(parts, None)}." if parts else ""


def verdict(report: Report, context: Context) -> str:
    checked = _what_was_checked(report, context)
    counts = [(len(report.errors), "error"), (len(report.warnings), "warning")]
    found = listed([counted(number, noun) for number, noun in counts if number])
    if not found and report.untried:
        return f"The check of {checked} is incomplete."
    if not found:
        return f"Nothing else was found in {checked}." if report.left_out else f"No problems found in {checked}."
    fixable = sum(finding.fixable for finding in report.findings)
    problems = sum(group.causes for group in group_findings(report.findings))
    sentences = [f"Found {found} in {checked}."]
    if problems < len(report.findings):
        sentences.append(f"They come down to {counted(problems, 'problem')}.")
    if fixable:
        sentences.append(f"nslint check --fix can fix {fixable:,}.")
    if report.untried:
        sentences.append("The check is incomplete, so there may be more.")
    return " ".join(sentences)


def _what_was_checked(report: Report, context: Context) -> str:
    checked = counted(report.checked, "distribution")
    if context.members is None:
        return checked
    reported = sum(member.path in context.members for member in context.repository.kept)
    return f"{reported:,} of {checked}" if reported else f"the given files, which are in none of the {checked}"


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."
