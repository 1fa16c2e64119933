"""GitHub-flavoured Markdown, for a pull request's comment or a job's summary."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nslint.model.findings import Report
from nslint.model.wording import counted
from nslint.reports.context import Context
from nslint.reports.escaping import printable
from nslint.reports.groups import Group, group_findings
from nslint.reports.reproduce import Reproducer, Reproduction
from nslint.reports.wording import consequences, location, remedy, shortened, summary, unjudged_import

_COMMENT_BYTES = 65_000  # a comment may have 65,536 characters
_SUMMARY_BYTES = 1_000_000  # under --verbose: a job's summary may have 1 MiB
_NAMED_OTHERS = 20
_NAMED_NOTES = 10
_NAMED_UNJUDGED = 200
_LONGEST_NOTE = 500
# A word that is not plain prose goes into a code span, where no markup, link, mention or emoji is recognised.
_PLAIN_WORD = re.compile(r"""[("']?(?!www\.)[^\W_]+(?:[-',][^\W_]+)*[)"']*[.,;:]?""")
_PIECE = re.compile(r"`([^`]+)`(?=[.,;:)]*(?: |$))|[^ ]+")  # a command that the sentence quotes, or a word
_PUNCTUATED = re.compile(r"(\(?)(.+?)([.,;:]?)")


def render(report: Report, context: Context) -> str:
    head = f"## nslint\n\n{_prose(summary(report, context))}\n"
    head += "".join(f"\n**Incomplete:** {_prose(shortened(sentence, _LONGEST_NOTE))}\n" for sentence in report.untried)
    foot = _footer(report, context.verbose)
    room = _room(context.verbose) - len((head + foot).encode())
    return head + _findings_that_fit(report, context, room) + foot


def _footer(report: Report, verbose: bool) -> str:
    notes = report.notes[:_NAMED_NOTES]
    foot = "".join(f"\nNote: {_prose(shortened(note, _LONGEST_NOTE))}\n" for note in notes)
    if len(report.notes) > len(notes):
        foot += f"\nAnd {counted(len(report.notes) - len(notes), 'more note')}.\n"
    if verbose and report.unjudged:
        named = report.unjudged[:_NAMED_UNJUDGED]
        items = [_prose(shortened(unjudged_import(unjudged), _LONGEST_NOTE)) for unjudged in named]
        foot += f"\n{_details('Imports that could not be judged', _bullets(items, len(report.unjudged)))}\n"
    return foot


def _findings_that_fit(report: Report, context: Context, room: int) -> str:
    """Write each group as long as there is room for it, in bytes. One that is too long is tried in its short form."""
    reproducer = Reproducer(context)
    sections, left_out = [], 0
    for group in group_findings(report.findings):
        shown, reproduction = group.shown(context), reproducer.of(group.lead)
        for verbose in dict.fromkeys((context.verbose, False)):
            section = "".join(f"\n{block}\n" for block in _blocks(shown, reproduction, verbose))
            if (size := len(section.encode())) <= room:
                sections.append(section)
                room -= size
                break
        else:
            left_out += len(group.findings)
    if left_out:
        sections.append(f"\n**{counted(left_out, 'more finding')} did not fit here.** `nslint check` prints them.\n")
    return "".join(sections)


def fitted_block(text: str, verbose: bool) -> str:
    """Printable lines as a code block, less those past the size limit."""
    kept = text.encode()[: _room(verbose)].rpartition(b"\n")[0].decode()
    left_out = text.count("\n") - kept.count("\n") - 1
    return _block("text", kept) + (f"\n\n{counted(left_out, 'more line')} did not fit here.\n" if left_out else "\n")


def _bullets(items: list[str], total: int) -> str:
    """List the first items of `total`, and count the others."""
    rest = [f"and {total - len(items):,} more"] if total > len(items) else []
    return "\n".join(f"- {item}" for item in (*items, *rest))


def _room(verbose: bool) -> int:
    return _SUMMARY_BYTES if verbose else _COMMENT_BYTES


def _blocks(group: Group, reproduction: Reproduction | None, verbose: bool) -> Iterator[str]:
    finding = group.lead
    yield f"### {finding.severity.capitalize()}: {_prose(finding.message)}"
    yield f"{_code(location(finding))} ({finding.rule})"
    facts = [f"- **Why:** {_prose(' '.join(finding.notes))}"] if finding.notes else []
    facts += [f"- **{label.capitalize()}:** {_prose(text)}" for label, text in consequences(finding, verbose)]
    facts += [f"- **Fix:** {_prose(remedy(finding))}"] if finding.remedy else []
    if facts:
        yield "\n".join(facts)
    if reproduction:
        caveat = f"\n\n{_prose(reproduction.caveat)}" if reproduction.caveat else ""
        yield _details("Reproduce", _block("sh", "\n".join(reproduction.commands)) + caveat)
    if group.others:
        shown = group.others if verbose else group.others[:_NAMED_OTHERS]
        items = [f"{_code(location(other))}: {_prose(other.message)}" for other in shown]
        yield _prose(f"Also: {group.also}.")
        yield _details("Files", _bullets(items, len(group.others)))


def _details(title: str, body: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"


def _prose(text: str) -> str:
    return _PIECE.sub(lambda piece: _code(piece[1]) if piece[1] else _word(piece[0]), printable(text).strip())


def _word(word: str) -> str:
    parts = _PUNCTUATED.fullmatch(word)
    if parts is None or _PLAIN_WORD.fullmatch(word) or not word.strip(".,;:)"):
        return word
    opening, core, closing = parts.groups()
    if core.endswith(")") and "(" not in core and len(core) > 1:
        core, closing = core[:-1], ")" + closing
    return opening + _code(core) + closing


def _code(text: str) -> str:
    text = printable(text)
    fence, padding = _fence(text, 1), " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def _block(language: str, text: str) -> str:
    fence = _fence(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
