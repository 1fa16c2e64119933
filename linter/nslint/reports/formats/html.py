"""One self-contained page: the findings with their evidence, and a map of the namespaces."""

from __future__ import annotations

import base64
import hashlib
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from nslint.files.git import top_of_checkout
from nslint.model.explanations import ImportStep, Look
from nslint.model.findings import Finding, Report
from nslint.model.wording import counted, listed
from nslint.reports import trace_summary, wording
from nslint.reports.anchors import anchors
from nslint.reports.circumstances import circumstances_of
from nslint.reports.context import Context
from nslint.reports.escaping import printable
from nslint.reports.groups import group_findings
from nslint.reports.namespace_map import NamespaceMap, namespace_map
from nslint.reports.reproduce import Reproducer, Reproduction
from nslint.reports.shipped_files import ShippedFiles
from nslint.search.levels import shared_levels

# Past this many in one group, repeats go without trace and reproduction: each can be as long as the whole plan.
_TRACED_IN_A_GROUP = 25


def render(report: Report, context: Context) -> str:
    return render_page(report, namespace_map(shared_levels(context.repository), report), context, map_first=False)


def render_page(report: Report, drawn: NamespaceMap, context: Context, map_first: bool) -> str:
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
        trace_summary=trace_summary,
        context=context,
        page=_Page(report, context),
    )
    style, script = _asset("page.css"), _asset("page.js")
    return templates.get_template("page.html").render(
        title=(context.root / context.viewpoint.folder).resolve().name,
        report=report,
        about=circumstances_of(context),
        groups=group_findings(report.findings),
        drawn=drawn,
        levels=[node for root in drawn.roots for node in root.walk()],
        hidden={claim.module for finding in report.findings for claim in finding.hidden},
        map_first=map_first,
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_permit(style)}; script-src {_permit(script)}",
    )


class _Page:
    """What the templates ask about a finding or a distribution. They pass findings whose paths start at the root."""

    traced_in_a_group = _TRACED_IN_A_GROUP

    def __init__(self, report: Report, context: Context) -> None:
        self._context = context
        self._fingerprints = {id(anchor.finding): anchor.fingerprint for anchor in anchors(report.findings, context)}
        self._distributions = {distribution.path: distribution for distribution in context.repository.distributions}
        self.shipped = ShippedFiles(self._distributions)
        self.reproducer = Reproducer(context)

    @property
    def checked_folder(self) -> str:
        """The checked folder from the top of the checkout. The page may travel, and must not tell where that is."""
        folder = (self._context.root / self._context.viewpoint.folder).resolve()
        return folder.relative_to(top_of_checkout(folder) or self._context.root.resolve()).as_posix()

    def anchor(self, finding: Finding) -> str:
        return f"finding-{self._fingerprints[id(finding)]}"

    def distribution_name(self, folder: str) -> str:
        return self._distributions[folder].name if folder in self._distributions else ""

    def folder(self, folder: str) -> str:
        return wording.folder_name(self._context.viewpoint.path(folder))

    def parties(self, finding: Finding) -> list[str]:
        """The folders of the distributions that cause a finding or suffer from it."""
        victims = [claim.distribution for claim in (*finding.hidden, *finding.skipped)]
        victims += (broken.distribution for broken in finding.breaks)
        grouped = (instance.distribution for instance in finding.instances)
        return list(dict.fromkeys(filter(None, (finding.distribution, *victims, *grouped))))

    def search_words(self, finding: Finding) -> str:
        shown, parties = self._context.shown(finding), self.parties(finding)
        about = (finding.severity, finding.rule, finding.path, shown.path, finding.level, shown.message)
        return " ".join((*about, *parties, *map(self.distribution_name, parties)))

    def tell(self, reproduction: Reproduction) -> trace_summary.ExplanationSummary:
        assert reproduction.explanation is not None  # the template asks only then
        repository = self._context.repository._replace(distributions=reproduction.members)
        return trace_summary.ExplanationSummary(reproduction.explanation, repository, viewpoint=self._context.viewpoint)

    def is_at_fault(self, look: Look, step: ImportStep, finding: Finding) -> bool:
        """Whether a place that Python looked at is, or holds, the file that the finding blames."""
        is_origin = look.outcome == "wins" and step.origin == finding.path
        return is_origin or finding.path in (look.place, f"{look.place}/__init__.py")


def _as_text(value: object) -> object:
    """Escape control characters and direction overrides, which Jinja's autoescaping lets through."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _asset(name: str) -> Markup:
    return Markup((files("nslint.reports") / "page" / name).read_text(encoding="utf-8"))


def _permit(asset: str) -> str:
    """Return the hash by which the page's content security policy allows its own style or script."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(asset.encode()).digest()).decode()}'"
