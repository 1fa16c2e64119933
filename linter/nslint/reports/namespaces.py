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

_ONE_SCREEN = 30  # of a map with more portions, only those that stand out are drawn
_NAMED = 4


def render_namespaces(levels: Sequence[Level], report: Report, name: str | None, format: str, context: Context) -> str:
    drawn = namespace_map(levels, report, name)
    roots = drawn.roots
    if format == "json":
        return dump_json({"levels": [_record(node) for root in roots for node in root.walk()]})
    if format == "html":
        from nslint.reports.formats.html import render_page

        return render_page(report, drawn, context, map_first=True)
    if format == "markdown":
        from nslint.reports.formats.markdown import fitted_block

        return fitted_block(_drawing(roots, report, name, context._replace(color=False)), context.verbose)
    return _drawing(roots, report, name, context)


def _record(node: Node) -> dict[str, object]:
    portions = [
        marked.portion._asdict() | {"hidden": marked.hidden, "rules": [finding.rule for finding in marked.findings]}
        for marked in node.portions
    ]
    return {"name": node.level.name, "style": node.level.style, "host": node.level.host, "portions": portions}


def _drawing(roots: Sequence[Node], report: Report, name: str | None, context: Context) -> str:
    screen = Screen(context.color)
    nodes = [node for root in roots for node in root.walk()]
    whole = {node.level.name for node in nodes}  # the levels whose portions are all drawn
    if not context.verbose and sum(marked.belongs_here for node in nodes for marked in node.portions) > _ONE_SCREEN:
        whole &= {name}
    for root in roots:
        _draw(screen, root, "", "", whole, context.verbose)
        screen.gap()
    if not roots:
        screen.line("No two distributions ship anything under the same import name.")
    if len(whole) < len(nodes):
        screen.line("nslint tree NAME lists every distribution under one name, and --verbose does so for all names.")
    screen.line((summary(report, context), "bold"))
    return screen.text()


def _draw(screen: Screen, node: Node, branch: str, margin: str, whole: set[str], verbose: bool) -> None:
    screen.line((branch, "dim"), (node.level.name, "bold"), "  ", (node.description, "dim"))
    indent = (margin + ("| " if node.children else "  "), "dim")
    if node.level.name in whole:
        screen.table([_row(marked, node.level, verbose) for marked in node.portions if marked.belongs_here], indent)
    else:
        _draw_in_short(screen, node, indent)
    for child in node.children:
        fork, below = ("`-- ", "    ") if child is node.children[-1] else ("|-- ", "|   ")
        _draw(screen, child, margin + fork, margin + below, whole, verbose)


def _draw_in_short(screen: Screen, node: Node, indent: Span) -> None:
    """Draw the first few portions of a level that stand out, and count what the others have."""
    notable = [marked for marked in node.portions if marked.stands_out]
    drawn = notable[:_NAMED]
    screen.table([_row(marked, node.level, verbose=False) for marked in drawn], indent)
    if len(notable) > len(drawn):
        screen.line(indent, (f"... and {len(notable) - len(drawn):,} more that stand out", "dim"))
    hidden = node.hidden
    if not {name for marked in drawn for name in marked.hidden}.issuperset(hidden):
        screen.line(indent, (f"{len(hidden):,} hidden: ", "bold red"), _below(node.level, hidden, _NAMED))


def _row(marked: MarkedPortion, level: Level, verbose: bool) -> Sequence[Span]:
    most = None if verbose else 2
    labels = [*marked.traits, *(f"{finding.severity}[{finding.rule}]" for finding in marked.findings)]
    if marked.hidden:
        labels.append("hidden" if marked.hidden == marked.names else f"hidden: {_below(level, marked.hidden, most)}")
    style = "red" if marked.hidden else "cyan"
    if marked.findings:
        style = SEVERITY_STYLES[marked.findings[0].severity]
    return (
        _below(level, marked.names, most) or "(itself)",
        (", ".join(labels), style),
        (marked.portion.distribution, "dim"),
    )


def _below(level: Level, names: Sequence[str], most: int | None) -> str:
    public_first = sorted(names, key=lambda name: ("._" in name, name))
    return listed([name.removeprefix(level.name) or name for name in public_first], most)
