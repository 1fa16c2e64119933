"""`nslint rule`: the list of rules, or one rule's page."""

from __future__ import annotations

from collections.abc import Mapping

from nslint.reports.context import DocumentedRule
from nslint.reports.escaping import dump_json
from nslint.reports.terminal import Screen

_PAGE_WIDTH = 100


def render_rules(rules: Mapping[str, DocumentedRule], name: str | None, format: str, color: bool) -> str:
    """`name` is one of `rules`, or None for all."""
    if name is not None:
        rule = rules[name]
        if format == "json":
            return dump_json(_record(rule) | {"page": rule.page()})
        return _painted_page(rule.page()) if color else rule.page()
    if format == "json":
        return dump_json({"rules": [_record(rule) for rule in rules.values()]})
    screen = Screen(color)
    screen.table(
        [((rule.name, "bold"), rule.summary + (" (opt-in)" if rule.opt_in else "")) for rule in rules.values()]
    )
    screen.gap()
    screen.line("nslint rule NAME explains one, with an example and the remedy.")
    return screen.text()


def _record(rule: DocumentedRule) -> dict[str, object]:
    return {"name": rule.name, "summary": rule.summary, "opt_in": rule.opt_in}


def _painted_page(page: str) -> str:
    from rich.console import Console
    from rich.markdown import Markdown

    console = Console(force_terminal=True, color_system="standard", no_color=False)
    with console.capture() as capture:
        console.print(Markdown(page, code_theme="ansi_dark", hyperlinks=False), width=min(console.width, _PAGE_WIDTH))
    return capture.get()
