from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from nslint.analysis.outside import extra_with
from nslint.analysis.problems import Cause
from nslint.analysis.scan import FailingImport
from nslint.analysis.starts import is_command
from nslint.discovery.signs import lock_file
from nslint.discovery.workspaces import conflict_sets
from nslint.evidence import Evidence
from nslint.model.findings import Finding, Instance
from nslint.model.names import normalise, required_name
from nslint.model.wording import listed
from nslint.rule import Rule
from nslint_rules.common.breakages import broken_by_imports
from nslint_rules.common.declaring import how_to_require
from nslint_rules.common.failing_imports import (
    consequence,
    failure_of,
    grouped,
    is_on_offer,
    start_of,
    stops_release,
)
from nslint_rules.common.hosts import hosts_by_habit, meant_for_users_of


def check(evidence: Evidence) -> Iterator[Finding]:
    groups = list(filter(None, (list(evidence.imports.confirmed(skimmed)) for skimmed in grouped(evidence, _subject))))
    deliberate = (first for first, *_ in groups if is_on_offer(evidence, first) or _is_of_plugin(evidence, first))
    hosts = hosts_by_habit((failing.site.distribution, failing.absence.real_name) for failing in deliberate)
    for imports in groups:
        first = imports[0]
        is_masked = not first.absence.owner or _masking_sibling(evidence, first)
        if not is_masked and lock_file(evidence.tree, first.site.distribution):
            continue  # no sibling masks the gap there, so it is deptry's to report
        for finding in _findings(evidence, imports):
            if not is_masked:
                finding = replace(finding, severity="warning")
            if host := hosts.get(first.site.distribution):
                finding = meant_for_users_of(host, finding)
            elif _is_choice_between_extras(evidence, first):
                note = "Its users may be meant to choose one of the extras that exclude each other."
                finding = replace(finding, severity="warning", notes=(*finding.notes, note))
            yield finding


def _findings(evidence: Evidence, imports: Sequence[FailingImport]) -> Iterator[Finding]:
    """An extra is sound where only dependents need the optional module, so the gap is then each dependent's."""
    importer, breaks = imports[0].site.distribution, broken_by_imports(evidence, imports)
    if not imports[0].absence.condition:
        yield replace(_finding(evidence, imports[0]), breaks=breaks)
        return
    needing = _by_project_that_fails(imports)
    if own := needing.pop(importer, None):
        yield replace(_finding(evidence, own), breaks=breaks)
        if stops_release(evidence, own):
            return
    statements = [broken for broken in breaks if broken.kind == "import"]
    for folder, failing in needing.items():
        if any(evidence.requires(folder, other) and not evidence.requires(other, folder) for other in needing):
            continue  # it requires another dependent, whose fix mends it too
        through_it = (broken for broken in breaks if evidence.requires(broken.distribution, folder))
        own_breaks = (*(statement._replace(distribution=folder) for statement in statements), *through_it)
        yield replace(_finding(evidence, failing), breaks=own_breaks)


def _by_project_that_fails(imports: Sequence[FailingImport]) -> dict[str, FailingImport]:
    """For each distribution that cannot do without one of these imports, the first, as that one runs into it."""
    needing: dict[str, FailingImport] = {}
    for failing in imports:
        for start in failing.starts:
            if start_of(alone := failing._replace(starts=(start,))):
                is_own = start.distribution == failing.site.distribution
                needing.setdefault(start.distribution, failing if is_own else alone)
    return needing


def _is_of_plugin(evidence: Evidence, failing: FailingImport) -> bool:
    return not all(map(is_command, evidence.distributions[failing.site.distribution].metadata.entry_points))


def _subject(failing: FailingImport) -> str | None:
    """Name the missing requirement, unless only a plugin needs it, or a module that nothing loads.

    Such a module may be meant to be optional, and the host of a plugin brings its own packages.
    """
    start = start_of(failing)
    if failing.absence.cause is not Cause.OUTSIDE or start is None or start.role == "plugin":
        return None
    return failing.absence.real_name


def _is_choice_between_extras(evidence: Evidence, failing: FailingImport) -> bool:
    """Whether it stands in one of several extras that exclude each other, such as `cpu` and `gpu`."""
    folder = failing.site.distribution
    pyproject, extras = evidence.repository.pyprojects.get(folder), evidence.distributions[folder].metadata.extras
    choices = (item.peek(str, "extra") for items in conflict_sets(pyproject) for item in items) if pyproject else ()
    offered = (text for extra in choices for text in extras.get(normalise(extra or ""), ()))
    return failing.absence.real_name in map(required_name, offered)


def _masking_sibling(evidence: Evidence, failing: FailingImport) -> str | None:
    """A sibling that requires the package, and that something shows to be installed together with the importer."""
    importer = failing.site.distribution
    for sibling in evidence.imports.wheels.requirers[failing.absence.real_name]:
        if evidence.in_one_workspace(importer, sibling) or evidence.requires(sibling, importer):
            return sibling
        if any(evidence.meet(importer, sibling, name) for name in evidence.top_level_names.get(importer, ())):
            return sibling
    return None


def _finding(evidence: Evidence, failing: FailingImport) -> Finding:
    absence, importer, start = failing.absence, evidence.distributions[failing.site.distribution], start_of(failing)
    assert start is not None
    if absence.owner is None:
        why = "which only an extra requires"
        note = "A handler that only raises another error is no fallback." if failing.problem.raised_as else ""
    else:
        requirer = evidence.distributions[_masking_sibling(evidence, failing) or absence.owner].name
        others = len(set(evidence.imports.wheels.requirers[absence.real_name])) - 1
        why = f"but only {listed([requirer], unnamed=others)} require{'' if others else 's'} it"
        note = "Where the siblings are installed together, that hides the gap."
    lacking = evidence.distributions[start.distribution] if absence.condition else importer
    remedy = how_to_require(evidence, lacking, absence.real_name)
    path, line = failing.site.path, failing.line
    if lacking is not importer:
        note = f"The import is at {evidence.shown(path)}:{line}. {note}".strip()
        path, line = lacking.project_file, evidence.tree.line_of(lacking.project_file, importer.name)
        if extra := extra_with(importer, absence.real_name):
            remedy = f"have {lacking.name} require `{importer.name}[{extra}]`"
    return Finding(
        rule=RULE.name,
        severity="error" if stops_release(evidence, failing) else "warning",
        path=path,
        line=line,
        message=f"{importer.name} imports {absence.name}, {why}",
        level=absence.missing,
        distribution=lacking.path,
        notes=tuple(filter(None, (consequence(evidence, failing), note, absence.doubt))),
        remedy=f"{remedy}, or import it only where it is needed" if absence.condition else remedy,
        instances=(Instance(lacking.project_file, absence.real_name, lacking.path),),
        failure=failure_of(failing),
        concerns="requirements",
        common_cause=importer.path if absence.owner is None else "",  # an extra is left out with all that it names
    )


RULE = Rule(
    "undeclared-dependency",
    "A package or a command needs an outside package that only an extra, or only a sibling, requires",
    check,
    reads_imports=True,
)
