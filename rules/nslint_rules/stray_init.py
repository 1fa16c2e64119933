from __future__ import annotations

from collections.abc import Iterator

from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.faults import FaultKind
from nslint.model.findings import Finding, Severity
from nslint.model.installs import MappingFinder
from nslint.model.levels import Level, Portion
from nslint.model.names import lineage, normalise, top_name
from nslint.model.settings import Namespace
from nslint.rule import Repair, Rule
from nslint_rules.common.losses import finding_for, what_is_lost

_WHY = "It makes {} a regular package, so Python stops looking for the other distributions' folders of that name."


def check(evidence: Evidence) -> Iterator[Finding]:
    for fault in evidence.faults_of(RULE.speaks_for):
        remedy = _remedy(evidence, fault.path)
        yield finding_for(fault, RULE.name, f"this file {what_is_lost(fault)}", [_WHY.format(fault.level)], remedy)
    for name in sorted(evidence.shared_levels.keys() | evidence.namespaces.keys()):
        if level := evidence.level(name):
            yield from _without_victims(evidence, level, evidence.namespaces.get(name))


def _without_victims(evidence: Evidence, level: Level, declared: Namespace | None) -> Iterator[Finding]:
    """Files that hide nothing in sight: their victims are in other repositories, or a finder keeps them harmless."""
    for portion in level.portions:
        if portion.kind != "regular" or evidence.faults_in(portion.path) or portion.distribution == level.host:
            continue
        owner = evidence.distributions[portion.distribution]
        has_code = evidence.code(portion.path).substance == "code"
        if declared and not _is_host(evidence, owner, level, declared, has_code):
            is_certain = not has_code and not _is_shielded(owner) and not evidence.checks_one_install
            message = f"this file hides other distributions' packages under {level.name}, which is a shared namespace"
            notes = (_WHY.format(level.name), "It shows as soon as this distribution or another is installed editable.")
            yield _finding(evidence, level, portion, "error" if is_certain else "warning", message, notes)
        elif not declared and _breaks_style(evidence, level, owner):
            keeper = "an editable install's import finder" if "editable" in owner.installs else "installing wheels"
            message = f"this file makes {level.name} a regular package, where the other distributions share it"
            note = f"Only {keeper} keeps it harmless. Put on PYTHONPATH, or with another backend, it hides them."
            yield _finding(evidence, level, portion, "warning", message, (note,))


def _is_host(evidence: Evidence, owner: Distribution, level: Level, declared: Namespace, has_code: bool) -> bool:
    if declared.host is not None and (has_code or normalise(declared.host) == normalise(owner.name)):
        return True
    # A library that has the whole name to itself, as `airflow` and `llama_index` once had, is no plugin.
    above = (evidence.portion(name, owner.path) for name in lineage(level.name)[:-1])
    code = evidence.code
    return any(each and each.kind == "regular" and code(each.path).substance == "code" for each in above)


def _is_shielded(owner: Distribution) -> bool:
    """Whether its editable install is setuptools' finder, which is asked only after the other portions are found."""
    editable = owner.installs.get("editable")
    return any(isinstance(line, MappingFinder) for line in editable.lines) if editable else False


def _breaks_style(evidence: Evidence, level: Level, owner: Distribution) -> bool:
    if evidence.checks_one_install or top_name(level.name) in evidence.settings.application_names:
        return False
    sharing = (each for each in level.portions if each.kind in ("native", "pkgutil") and each.names)
    return level.style != "regular" and any(
        evidence.can_be_installed_together(owner.path, each.distribution) for each in sharing
    )


def _finding(
    evidence: Evidence, level: Level, portion: Portion, severity: Severity, message: str, notes: tuple[str, ...]
) -> Finding:
    return Finding(
        rule=RULE.name,
        severity=severity,
        path=portion.path,
        message=message,
        level=level.name,
        distribution=portion.distribution,
        notes=notes,
        remedy=_remedy(evidence, portion.path),
    )


def _remedy(evidence: Evidence, path: str) -> str:
    if evidence.code(path).matters:
        return "move its code into this distribution's own subpackage, then delete the file"
    return "delete the file, and see with `nslint list` that the wheel still holds the packages below it"


RULE = Rule(
    "stray-init",
    "A plain __init__.py stands at a level that other distributions fill too",
    check,
    speaks_for=(FaultKind.STRAY_INIT,),
    repair=Repair.MATCH_STYLE,
)
