"""Put fixes into words: the one that is confirmed, or why the obvious ones do not help."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from nslint.fixes.edits import EXTEND_PATH, Edit, Fix
from nslint.fixes.objections import Objection
from nslint.fixes.planner import Case, Plan
from nslint.fixes.state import State
from nslint.model.findings import Finding
from nslint.model.names import lineage
from nslint.model.paths import basename
from nslint.model.wording import listed
from nslint.rule import Repair

_SWITCHES = {
    "setup.py": "replace find_packages() with find_namespace_packages()",
    "setup.cfg": "replace `find:` with `find_namespace:`",
    "pyproject.toml": "set `namespaces = true`",
}
_ATTEMPTS = {"delete": "Deleting the file", "extend": "Adding extend_path", "switch": "Finding namespace packages"}


def remedied(plan: Plan) -> tuple[Finding, ...]:
    findings_under = Counter(name for finding in plan.state.findings for name in lineage(finding.level))
    return tuple(_with_remedy(case, plan.state, findings_under[case.finding.level] > 1) for case in plan.cases)


def _with_remedy(case: Case, state: State, has_neighbours: bool) -> Finding:
    finding = case.finding
    if case.fix:
        remedy = ", and ".join(_describe(edit, state, finding.path) for edit in case.fix)
        return replace(finding, fixable=True, remedy=remedy)
    # Of several tries at one kind of edit, the last came furthest.
    refuted = {_attempt(fix): objection for fix, objection in case.refuted}
    if not refuted:
        return finding
    notes = [
        f"{attempt} is left to you. {objection.reason}."
        if objection.kind == "file"
        else f"{attempt} does not help: {objection.reason}."
        for attempt, objection in refuted.items()
    ]
    remedy = _by_hand(finding, next(iter(refuted.values())), state, has_neighbours)
    return replace(finding, notes=(*finding.notes, *notes), remedy=remedy)


def deeds(plan: Plan) -> list[str]:
    """Each confirmed edit, once."""
    return [_describe(edit, plan.state) for edit in dict.fromkeys(edit for case in plan.cases for edit in case.fix)]


def _describe(edit: Edit, state: State, subject: str | None = None) -> str:
    """In the imperative. The file `subject` is not named."""
    sources, is_subject = state.evidence, edit.path == subject
    file = "this file" if is_subject else edit.path
    if edit.action == "switch":
        limits = [f", {verb} {listed(names)}" for verb, names in _limits(edit) if names]
        return f"{_SWITCHES[basename(edit.path)]} in {file}{''.join(limits)}"
    if edit.action == "write":
        if sources.tree.is_file(edit.path):
            return f"write the configured template into {file}"
        text = f"with `{EXTEND_PATH}`" if edit.text.strip() == EXTEND_PATH else "from the configured template"
        return f"add {file}, {text if edit.text else 'empty'}"
    code = sources.code(edit.path)
    if edit.action == "extend" and code.effect == "raises":
        return f"replace declare_namespace in {file} with `{EXTEND_PATH}`"
    if edit.action == "extend":
        return f"add `{EXTEND_PATH}` to {file}"
    is_blank = not (sources.read(edit.path) or b"").strip()
    holds = "is empty" if is_blank else "holds no code" if code.substance == "empty" else "only sets up the namespace"
    return f"delete {'the file' if is_subject else file}, which {holds}"


def _limits(edit: Edit) -> list[tuple[str, list[str]]]:
    patterns = (("limited to", edit.include), ("leaving out", edit.exclude))
    return [(verb, [name for name in names if not name.endswith("*")]) for verb, names in patterns]


def _attempt(fix: Fix) -> str:
    edit = fix[0]
    return _ATTEMPTS.get(edit.action) or (_ATTEMPTS["extend"] if edit.text else "Adding the file")


def _by_hand(finding: Finding, objection: Objection, state: State, has_neighbours: bool) -> str:
    """The rule's own remedy, unless that is what the simulation refuted."""
    level = state.evidence.level(finding.level)
    if objection.kind == "file" or (level and level.host == finding.distribution and finding.hidden):
        return finding.remedy
    if state.repair(finding) is Repair.SHIP_PACKAGES and objection.kind in ("useless", "wheel"):
        return "name the missing packages in the project's settings, or exclude them there"
    if objection.kind == "wheel":
        return "change the project's settings so that its wheel does not depend on this file, then check again"
    if state.repair(finding) in (Repair.SHIP_PACKAGES, Repair.ADD_INIT) or not state.repository.tree.is_file(
        finding.path
    ):
        return f"first remove the cause of that, then {finding.remedy}"
    if state.evidence.code(finding.path).matters:
        return "move this file's code into a module that only this distribution ships, then check again"
    if has_neighbours:
        return f"fix the other findings under {finding.level} first, then check again"
    return f"give {finding.level} one style: no __init__.py in any distribution is the one that every backend supports"
