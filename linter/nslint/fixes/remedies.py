"""Put fixes into words: the one that is confirmed, or why the obvious ones are not made."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nslint.backends.advice import patterns_in_words
from nslint.evidence import Evidence
from nslint.fixes.aliases import Aliases
from nslint.fixes.edits import EXTEND_PATH, Edit, EditAction, Fix
from nslint.fixes.planner import FixPlan
from nslint.fixes.tasks import Objection, ObjectionKind, Task
from nslint.model.findings import Finding
from nslint.model.names import lineage
from nslint.model.paths import basename
from nslint.model.wording import counted
from nslint.rule import Repair

_NAMED_DISTRIBUTIONS = 3  # of a group, whose refusals get a note each
_NAMESPACE_SEARCHES = {
    "setup.py": "replace find_packages() with find_namespace_packages()",
    "setup.cfg": "replace `find:` with `find_namespace:`",
    "pyproject.toml": "set `namespaces = true`",
}
_ATTEMPTS = {
    EditAction.DELETE: "Deleting the file",
    EditAction.EXTEND: "Adding extend_path",
    EditAction.FIND_NAMESPACES: "Having setuptools find folders without __init__.py",
    EditAction.DROP_NAMESPACE_PACKAGES: "Removing namespace_packages",
}
_NOT_TRIED = (ObjectionKind.REFUSED, ObjectionKind.NEEDED, ObjectionKind.UNCONFIRMED)


def with_remedies(findings: Sequence[Finding], plan: FixPlan) -> tuple[Finding, ...]:
    """The findings that the plan was made for, each with what became of it."""
    tasks: dict[int, list[Task]] = {}
    for task in plan.tasks:
        tasks.setdefault(id(task.finding), []).append(task)
    findings_under = Counter(name for finding in plan.before.findings for name in lineage(finding.level))
    remedied = []
    for finding in findings:
        own = tasks.get(id(finding), [])
        if len(own) == 1:
            remedied.append(_with_remedy(own[0], plan.before.evidence, findings_under[finding.level] > 1))
        else:
            remedied.append(_with_group_remedy(finding, own, plan.before.evidence))
    return tuple(remedied)


def edit_descriptions(plan: FixPlan) -> list[str]:
    """Each confirmed edit, once, with the path of the file that it really changes."""
    evidence = plan.before.evidence
    aliases = Aliases(evidence.tree)
    descriptions = []
    for edit in dict.fromkeys(edit for task in plan.tasks for edit in task.fix):
        description, entry = _describe(edit, evidence), aliases.entry_changed_by(edit)
        if entry != edit.path:
            description += f" (through a link, this is {evidence.shown(entry)})"
        descriptions.append(description)
    return descriptions


def _with_remedy(task: Task, evidence: Evidence, has_neighbours: bool) -> Finding:
    finding = task.finding
    if task.fix:
        remedy = ", and ".join(_describe(edit, evidence, finding.path) for edit in task.fix)
        return replace(finding, fixable=True, remedy=remedy)
    if not (objections := _last_objections(task)):
        return finding
    remedy = _remedy_by_hand(task, next(iter(objections.values())), evidence, has_neighbours)
    telling = {
        attempt: objection for attempt, objection in objections.items() if finding.message not in objection.reason
    }
    return replace(finding, notes=(*finding.notes, *_explanations(telling)), remedy=remedy)


def _with_group_remedy(finding: Finding, tasks: Sequence[Task], evidence: Evidence) -> Finding:
    fixed = sum(bool(task.fix) for task in tasks)
    if tasks and fixed == len(tasks):
        return replace(finding, fixable=True)
    notes = [f"`nslint check --fix` mends {fixed:,} of the {counted(len(tasks), 'distribution')}."] if fixed else []
    refused = [task for task in tasks if task.rejections and not task.fix]
    for task in refused[:_NAMED_DISTRIBUTIONS]:
        folder = evidence.shown(task.distribution)
        notes += (f"{folder}: {sentence}" for sentence in _explanations(_last_objections(task)))
    return replace(finding, notes=(*finding.notes, *notes))


def _last_objections(task: Task) -> dict[str, Objection]:
    """Return the objection to each kind of edit. Of several tries at one kind, the last came furthest."""
    return {_attempt(fix): objection for fix, objection in task.rejections}


def _attempt(fix: Fix) -> str:
    edit = fix[0]
    return _ATTEMPTS.get(edit.action) or (_ATTEMPTS[EditAction.EXTEND] if edit.text else "Adding the file")


def _explanations(objections: dict[str, Objection]) -> Iterator[str]:
    attempts: dict[Objection, list[str]] = {}
    for attempt, objection in objections.items():
        attempts.setdefault(objection, []).append(attempt)
    for objection, (first, *others) in attempts.items():
        subject = " or ".join([first, *(other[0].lower() + other[1:] for other in others)])
        verdict = "is left to you" if objection.kind in _NOT_TRIED else "does not help"
        yield f"{subject} {verdict}: {objection.reason}."


def _describe(edit: Edit, evidence: Evidence, subject: str | None = None) -> str:
    """Describe an edit in the imperative. The file `subject` is called "this file"."""
    file = "this file" if edit.path == subject else evidence.shown(edit.path)
    if edit.action is EditAction.FIND_NAMESPACES:
        return f"{_NAMESPACE_SEARCHES[basename(edit.path)]} in {file}{_patterns_of(edit)}"
    if edit.action is EditAction.DROP_NAMESPACE_PACKAGES:
        return f"remove namespace_packages from {file}"
    if edit.action is EditAction.WRITE:
        return _describe_writing(edit, file, exists=evidence.tree.is_file(edit.path))
    if edit.action is EditAction.EXTEND:
        call = f"`{EXTEND_PATH}`" + (" (under `try`, as the build runs the file too)" if edit.is_executed else "")
        if evidence.code(edit.path).effect == "raises":
            return f"replace declare_namespace in {file} with {call}"
        return f"add {call} to {file}"
    return f"delete {'the file' if edit.path == subject else file}, which {_what_it_holds(edit.path, evidence)}"


def _describe_writing(edit: Edit, file: str, *, exists: bool) -> str:
    if exists:
        return f"write the configured template into {file}"
    if not edit.text:
        return f"add {file}, empty"
    return f"add {file}, " + (
        f"with `{EXTEND_PATH}`" if edit.text.strip() == EXTEND_PATH else "from the configured template"
    )


def _what_it_holds(path: str, evidence: Evidence) -> str:
    if not (evidence.read(path) or b"").strip():
        return "is empty"
    return "holds no code" if evidence.code(path).substance == "empty" else "only sets up the namespace"


def _patterns_of(edit: Edit) -> str:
    settings = {"include": edit.include, "exclude": edit.exclude}
    phrases = [patterns_in_words(setting, patterns) for setting, patterns in settings.items() if patterns]
    return f", with {', and '.join(phrases)}" if phrases else ""


def _remedy_by_hand(task: Task, objection: Objection, evidence: Evidence, has_neighbours: bool) -> str:
    """The rule's own remedy, unless that is what the simulation refuted."""
    finding, level = task.finding, evidence.level(task.level)
    is_host = level is not None and level.host == task.distribution and bool(finding.hidden)
    if objection.kind is ObjectionKind.NEEDED:
        return f"first change what depends on the file as it is, then {finding.remedy}"
    if objection.kind in _NOT_TRIED or is_host:
        return finding.remedy
    if task.repair is Repair.SHIP_PACKAGES and objection.kind in (ObjectionKind.USELESS, ObjectionKind.DAMAGES_WHEEL):
        return finding.remedy  # it names the setting
    if objection.kind is ObjectionKind.DAMAGES_WHEEL:
        return "change the project's settings so that its wheel does not depend on this file, then check again"
    if basename(task.path) != "__init__.py" or not evidence.tree.is_file(task.path):
        return f"first remove the cause of that, then {finding.remedy}"
    return _remedy_for_init(task, evidence, has_neighbours)


def _remedy_for_init(task: Task, evidence: Evidence, has_neighbours: bool) -> str:
    if evidence.code(task.path).matters:
        return "move this file's code into a module that only this distribution ships, then check again"
    if has_neighbours:
        return f"fix the other findings under {task.level} first, then check again"
    return f"have all distributions share {task.level} in one way: every backend supports having no __init__.py there"
