"""Search a repository for faults, and let the given rules speak."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence

from nslint.analysis.scan import ImportScan
from nslint.environments import declared_environments
from nslint.evidence import Evidence
from nslint.model.findings import Finding, Report
from nslint.model.names import ARCHIVE_SUFFIXES
from nslint.model.settings import Settings
from nslint.model.wording import counted, listed
from nslint.repository import UNOWNED, Repository
from nslint.rule import Rule
from nslint.search.analysis import Analysis
from nslint.search.budget import Progress
from nslint.search.cache import SearchCache
from nslint.severity import weigh

_EMPTY = "Nothing is installed in this environment, so nothing was checked."


def gather_evidence(
    repository: Repository,
    settings: Settings,
    rules: Sequence[Rule],
    earlier: Evidence | None = None,
    within: Collection[str] | None = None,
    progress: Progress | None = None,
) -> Evidence:
    """Run the search.

    `earlier` is the evidence about much the same repository, whose simulations are used again. `within` narrows the
    search to the modules at or below some import names.
    """
    import_scan = ImportScan(repository, settings, earlier.imports if earlier else None)
    if any(rule.reads_imports for rule in rules):
        import_scan.start()
    cache = earlier.search_cache if earlier else SearchCache()
    if repository.only_environment:
        analysis = Analysis(repository, settings, None, cache, within)
        analysis.try_environment(repository.only_environment, every_module=True)
        return Evidence(repository, settings, analysis, import_scan, repository.doubts)
    environments = declared_environments(repository, settings)
    analysis = Analysis(repository, settings, environments, cache, within, progress)
    analysis.search_all_plans()
    # To an error, a declared environment adds only its name, which a second look does not need.
    if earlier is None or environments.configured or analysis.has_warnings:
        analysis.try_declared_environments(environments, environments.configured)
    # No fix edits what these doubts are about.
    doubts = earlier.doubts if earlier else (*repository.doubts, *environments.doubts)
    return Evidence(repository, settings, analysis, import_scan, doubts)


def report_on(evidence: Evidence, rules: Sequence[Rule]) -> Report:
    # The first run while the scan is still at work. The last want the second core for themselves.
    in_turn = sorted(rules, key=lambda rule: (rule.reads_history, rule.reads_imports))
    found = (finding for rule in in_turn for finding in rule.check(evidence))
    findings, unreported = weigh(_said_once(found, rules), evidence)
    findings.sort(
        key=lambda finding: (finding.severity != "error", finding.level, finding.rule, finding.path, finding.line)
    )
    is_empty_environment = evidence.checks_one_install and not evidence.repository.kept
    return Report(
        findings=tuple(findings),
        checked=sum(member.name != UNOWNED for member in evidence.repository.kept),
        notes=tuple(_notes(evidence, findings, unreported)),
        unjudged=tuple(evidence.imports.unjudged) if any(rule.reads_imports for rule in rules) else (),
        untried=(_EMPTY,) if is_empty_environment else tuple(evidence.untried),
    )


def _said_once(found: Iterable[Finding], rules: Sequence[Rule]) -> list[Finding]:
    """Drop the findings of the rules that give way, where another rule reports the same file at the same level."""
    findings = list(found)
    giving_way = {rule.name for rule in rules if rule.gives_way}
    firm = [finding for finding in findings if finding.rule not in giving_way]
    reported = {(finding.path, finding.level) for finding in firm if _is_about_file(finding)}
    return [
        finding
        for finding in findings
        if finding.rule not in giving_way or (finding.path, finding.level) not in reported
    ]


def _is_about_file(finding: Finding) -> bool:
    """Whether a finding blames a module. That has one fault at a level, where a project file may have many."""
    return finding.path.endswith(".py") and not finding.path.endswith("setup.py")


def _notes(evidence: Evidence, findings: Sequence[Finding], unreported: Sequence[Finding]) -> Iterator[str]:
    repository = evidence.repository
    yield from repository.notes
    if (projects := len(repository.not_checked)) and not evidence.checks_one_install:
        such_as = "those that build no wheel" if repository.without_wheel else "samples and templates"
        yield f"Not checked: {counted(projects, 'project')}, such as {such_as}. `nslint list` says why."
    for member in repository.kept:
        if (
            member.path.lower().endswith(ARCHIVE_SUFFIXES)
            and member.metadata.requires
            and member.is_empty
            and not member.doubts
            and not any(finding.distribution == member.path for finding in findings)
        ):
            yield f"{member.path} ships no module. It has requirements, so it is taken to be there only for those."
    if unreported:
        rules = listed(sorted({finding.rule for finding in unreported}), None)
        yield (
            f"Not reported: {counted(len(unreported), 'finding')} of {rules}, about packaging that nothing seems to "
            "rely on. `nslint list` shows what each project is taken for."
        )
    if dynamic := sum(not member.metadata.requires_known for member in repository.kept):
        yield f"Only a build would reveal all dependencies of {counted(dynamic, 'distribution')}."
