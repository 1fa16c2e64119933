"""`nslint tree`: each shared namespace, who fills it, and what is hidden."""

from __future__ import annotations

from collections.abc import Sequence

from nslint.model.findings import Report
from nslint.model.levels import Level
from nslint.model.wording import listed
from nslint.reports.context import Context
from nslint.reports.escaping import dump_json
from nslint.reports.namespace_map import MarkedPortion, Node, namespace_map
from nslint.reports.terminal import SEVERITY_STYLES, Screen, Span
from nslint.reports.wording import summary

TREE_FORMATS = ("text", "json", "html")
_ROOM = 5  # of a level with more portions, only those that stand out are drawn


def render_namespaces(levels: Sequence[Level], report: Report, name: str | None, format: str, context: Context) -> str:
    roots = namespace_map(levels, report, name)
    if format == "json":
        return dump_json({"levels": [_record(node) for root in roots for node in root.walk()]})
    if format == "html":
        from nslint.reports.formats.html import render_page

        return render_page(report, roots, context, map_first=True)
    screen = Screen(context.color)
    for root in roots:
        _draw(screen, root, "", "", context.verbose, name)
        screen.gap()
    if not roots:
        screen.line("No import name is filled by more than one distribution.")
    elif not context.verbose and name is None and any(node.portions[_ROOM:] for root in roots for node in root.walk()):
        screen.line("nslint tree NAME lists all who fill one level.")
    screen.line((summary(report), "bold"))
    return screen.text()


def _record(node: Node) -> dict[str, object]:
    portions = [
        each.portion._asdict() | {"hidden": each.hidden, "rules": [finding.rule for finding in each.findings]}
        for each in node.portions
    ]
    return {"name": node.level.name, "style": node.level.style, "host": node.level.host, "portions": portions}


def _draw(screen: Screen, node: Node, branch: str, margin: str, verbose: bool, chosen: str | None) -> None:
    screen.line((branch, "dim"), (node.level.name, "bold"), "  ", (node.description, "dim"))
    inner = margin + ("│ " if node.children else "  ")
    whole = verbose or node.level.name == chosen or len(node.portions) <= _ROOM
    shown = [each for each in node.portions if verbose or (each.belongs_here if whole else each.stands_out)]
    drawn = shown if whole else shown[:_ROOM]
    screen.table([_row(each, node.level, verbose) for each in drawn], (inner, "dim"))
    if len(drawn) < len(shown):
        screen.line((f"{inner}... and {len(shown) - len(drawn):,} more that stand out", "dim"))
    if not whole and (hidden := node.hidden):
        screen.line((inner, "dim"), (f"{len(hidden):,} hidden: ", "bold red"), _below(node.level, hidden, 4))
    for child in node.children:
        fork, below = ("└── ", "    ") if child is node.children[-1] else ("├── ", "│   ")
        _draw(screen, child, margin + fork, margin + below, verbose, chosen)


def _row(marked: MarkedPortion, level: Level, verbose: bool) -> Sequence[Span]:
    limit = None if verbose else 2
    labels = [f"{finding.severity}[{finding.rule}]" for finding in marked.findings]
    labels += [f"hidden: {_below(level, marked.hidden, limit)}"] if marked.hidden else []
    style = SEVERITY_STYLES[marked.findings[0].severity] if marked.findings else "red"
    who = marked.portion.distribution + (f" ({', '.join(marked.traits)})" if marked.traits else "")
    return who, (_below(level, marked.names, limit), "dim"), (", ".join(labels), style)


def _below(level: Level, names: Sequence[str], limit: int | None) -> str:
    return listed([name.removeprefix(level.name) or name for name in names], limit)
