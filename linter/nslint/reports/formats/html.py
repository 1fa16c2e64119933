"""One self-contained page: the findings with their evidence, and a map of the namespaces."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from nslint.model.findings import Report
from nslint.model.wording import counted, listed
from nslint.reports import story, wording
from nslint.reports.context import Context
from nslint.reports.escaping import printable
from nslint.reports.grouping import group_findings
from nslint.reports.namespace_map import Node, namespace_map
from nslint.reports.reproduce import Reproducer
from nslint.search.levels import shared_levels

# Past this many in one group, repeats go without trace and reproduction: each can be as long as the whole plan.
_TRACED_IN_A_GROUP = 25


def render(report: Report, context: Context) -> str:
    return render_page(report, namespace_map(shared_levels(context.repository), report), context, map_first=False)


def render_page(report: Report, roots: Sequence[Node], context: Context, map_first: bool) -> str:
    numbers = {id(finding): number for number, finding in enumerate(report.findings, 1)}
    templates = Environment(
        loader=PackageLoader("nslint.reports", "page"),
        autoescape=True,
        finalize=_as_text,
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(
        wording=wording,
        counted=counted,
        listed=listed,
        story=story,
        anchor=lambda finding: f"finding-{numbers[id(finding)]}",
        TRACED=_TRACED_IN_A_GROUP,
        reproducer=Reproducer(context),
        rules=context.rules,
        tell=lambda explanation, members: story.Story(explanation, context.repository._replace(distributions=members)),
    )
    style, script = _asset("page.css"), _asset("page.js")
    return templates.get_template("page.html").render(
        title=context.root.resolve().name,
        version=context.version,
        report=report,
        context=context,
        groups=group_findings(report.findings),
        roots=roots,
        levels=[node for root in roots for node in root.walk()],
        hidden={claim.module for finding in report.findings for claim in finding.hidden},
        map_first=map_first,
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_permit(style)}; script-src {_permit(script)}",
    )


def _as_text(value: object) -> object:
    """Autoescaping disarms markup, but lets control characters and direction overrides through."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _asset(name: str) -> Markup:
    return Markup((files("nslint.reports") / "page" / name).read_text(encoding="utf-8"))


def _permit(asset: str) -> str:
    """The page's content security policy allows its own style and script, by their hashes, and nothing else."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(asset.encode()).digest()).decode()}'"
