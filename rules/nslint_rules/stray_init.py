from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.faults import FaultKind
from nslint.model.findings import Finding, Severity
from nslint.model.installs import MappingFinder
from nslint.model.levels import Level, Portion
from nslint.model.names import lineage, normalise
from nslint.model.support import is_test_name
from nslint.rule import Repair, Rule
from nslint_rules.common.implied_namespaces import implied_namespaces
from nslint_rules.common.losses import finding_for, what_is_lost

_WHY = "It makes {} a regular package, so Python stops looking for the other distributions' folders of that name."


class _Wording(NamedTuple):
    severity: Severity
    message: str
    notes: tuple[str, ...]


def check(evidence: Evidence) -> Iterator[Finding]:
    for fault in evidence.faults_of(RULE.speaks_for):
        message, remedy = f"this file {what_is_lost(fault)}", _remedy(evidence, fault.path)
        yield finding_for(evidence, fault, RULE.name, message, [_WHY.format(fault.level)], remedy)
    implied = implied_namespaces(evidence)
    for name in sorted({*evidence.shared_levels, *evidence.namespaces, *implied}):
        if level := evidence.level(name):
            yield from _without_victims(evidence, level, implied.get(name, {}))


def _without_victims(evidence: Evidence, level: Level, implied: Mapping[str, str]) -> Iterator[Finding]:
    """Report files that hide nothing in sight: the victims are elsewhere, or another file comes first."""
    for portion in level.portions:
        if portion.kind != "regular" or portion.distribution == level.host or evidence.faults_in(portion.path):
            continue
        if level.name in evidence.namespaces:
            verdict = _at_declared_level(evidence, level, portion)
        elif portion.distribution in implied:
            verdict = _at_implied_level(evidence, level, portion, implied[portion.distribution])
        else:
            verdict = _among_siblings(evidence, level, portion)
        if verdict:
            yield Finding(
                rule=RULE.name,
                severity=verdict.severity,
                path=portion.path,
                message=verdict.message,
                level=level.name,
                distribution=portion.distribution,
                notes=verdict.notes,
                remedy=_remedy(evidence, portion.path),
            )


def _at_declared_level(evidence: Evidence, level: Level, portion: Portion) -> _Wording | None:
    owner = evidence.distributions[portion.distribution]
    if _is_host(evidence, level, portion):
        return None
    if _is_behind_import_hook(owner) and not portion.shipped:
        return _harmless_for_now(
            level, "The wheel leaves it out, and with setuptools' editable install Python does not see it."
        )
    is_certain = (
        not _has_code(evidence, portion) and not _is_behind_import_hook(owner) and not evidence.checks_one_install
    )
    message = f"this file hides other distributions' packages under {level.name}, which is a shared namespace"
    notes = (_WHY.format(level.name), "It shows as soon as this distribution or another is installed editable.")
    return _Wording("error" if is_certain else "warning", message, notes)


def _at_implied_level(evidence: Evidence, level: Level, portion: Portion, requirement: str) -> _Wording | None:
    owner = evidence.distributions[portion.distribution]
    if _has_code(evidence, portion) or (_is_behind_import_hook(owner) and not portion.shipped):
        return None
    # A dot in a distribution's name stands for a dot in its import name. A dash may stand for an underscore.
    is_dotted = "." in owner.name and "." in requirement
    is_certain = is_dotted and not _is_behind_import_hook(owner) and not evidence.checks_one_install
    message = f"this file {'hides' if is_certain else 'can hide'} what {requirement} installs under {level.name}"
    notes = (
        f"Going by their names, {owner.name} and {requirement}, which it requires, both install into {level.name}.",
        _WHY.format(level.name),
        f"It shows when one of them is installed editable. To be sure, check --with a wheel of {requirement}.",
    )
    return _Wording("error" if is_certain else "warning", message, notes)


def _among_siblings(evidence: Evidence, level: Level, portion: Portion) -> _Wording | None:
    owner = evidence.distributions[portion.distribution]
    is_shielded = _is_behind_import_hook(owner) or "editable" not in owner.installs
    if evidence.checks_one_install or is_test_name(level.name):
        return None
    # Where a regular package is the custom, only a file without code is out of place, and only if it is on sys.path.
    if level.style == "regular" and (is_shielded or _has_code(evidence, portion)):
        return None
    if not any(_is_at_risk(evidence, level, portion, other) for other in level.portions):
        return None
    if "editable" not in owner.installs:
        return _harmless_for_now(level, "Wheels all install into one folder, so it hides nothing from them.")
    if is_shielded:
        return _harmless_for_now(level, "With setuptools' editable install, Python finds the others' folders first.")
    why = "Today Python finds another __init__.py before this one. Once that is gone, this one hides the others."
    return _Wording("warning", _makes_regular(level), (_WHY.format(level.name), why))


def _is_at_risk(evidence: Evidence, level: Level, portion: Portion, other: Portion) -> bool:
    """Whether another distribution has something at the level that this portion's file could shut out."""
    is_same_file = evidence.tree.real_path(other.path) == evidence.tree.real_path(portion.path)
    if is_same_file or not _has_more(evidence, other, portion):
        return False
    return evidence.meet(portion.distribution, other.distribution, level.name)


def _has_more(evidence: Evidence, other: Portion, own: Portion) -> bool:
    """Whether the other portion has a name, at any depth, that this one lacks. A copy of a package has none."""
    for name in other.names:
        if name not in own.names:
            return True
        inner, own_inner = evidence.portion(name, other.distribution), evidence.portion(name, own.distribution)
        if inner and own_inner and _has_more(evidence, inner, own_inner):
            return True
    return False


def _harmless_for_now(level: Level, why: str) -> _Wording:
    danger = "It would hide them on PYTHONPATH, or in the editable install of a backend such as hatchling."
    return _Wording("warning", _makes_regular(level), (f"{why} {danger}",))


def _makes_regular(level: Level) -> str:
    return f"this file makes {level.name} a regular package, where the other distributions share it"


def _is_host(evidence: Evidence, level: Level, portion: Portion) -> bool:
    host, owner = evidence.namespaces[level.name].host, evidence.distributions[portion.distribution]
    if host is not None and (normalise(host) == normalise(owner.name) or _has_code(evidence, portion)):
        return True
    # A library that has the whole name to itself, as `airflow` and `llama_index` once had, is no plugin.
    above = filter(None, (evidence.portion(name, owner.path) for name in lineage(level.name)[:-1]))
    return any(outer.kind == "regular" and _has_code(evidence, outer) for outer in above)


def _has_code(evidence: Evidence, portion: Portion) -> bool:
    return evidence.code(portion.path).substance == "code"


def _is_behind_import_hook(owner: Distribution) -> bool:
    """Whether its editable install is setuptools' finder, which is asked only after the other portions are found."""
    editable = owner.installs.get("editable")
    return any(isinstance(line, MappingFinder) for line in editable.lines) if editable else False


def _remedy(evidence: Evidence, path: str) -> str:
    if evidence.code(path).matters:
        return "move its code into this distribution's own subpackage, then delete the file"
    return "delete the file, and see with `nslint list` that the wheel still holds the packages below it"


RULE = Rule(
    "stray-init",
    "An __init__.py closes a package that other distributions add to",
    check,
    speaks_for=(FaultKind.STRAY_INIT,),
    repair=Repair.MATCH_STYLE,
)
