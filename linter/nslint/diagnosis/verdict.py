"""From an import's course to the answer."""

from __future__ import annotations

import ast
import keyword
import sys
from collections.abc import Callable
from typing import NamedTuple

from nslint.diagnosis.causes import cause_of_absence, proven_cause
from nslint.diagnosis.causes.hiding import hides_another, rival_of
from nslint.diagnosis.causes.question import Question
from nslint.diagnosis.commands import Commands
from nslint.diagnosis.following import FailedImport, ImportRun
from nslint.diagnosis.installs import Installs
from nslint.diagnosis.members import Checkout, Members
from nslint.diagnosis.shell import Shell
from nslint.files.python import parse_python
from nslint.imports.interpreter import Module
from nslint.model.diagnoses import Diagnosis, ImportCause, ImportLine, PythonEnvironment
from nslint.model.errors import FileError
from nslint.model.names import parent_name

# With one of these causes, code that extends `sys.path` does not help: Python has settled on another folder.
_FINAL_CAUSES = ("stray-init", "shadowed")


class _Verdict(NamedTuple):
    imports: bool | None
    cause: ImportCause | None = None
    chain: tuple[ImportLine, ...] = ()
    notes: tuple[str, ...] = ()
    failing: str | None = None  # the module that is not found


def diagnose(shell: Shell, module: str, read_checkout: Callable[[], Checkout | None]) -> Diagnosis:
    installs = Installs(shell)
    members = Members(shell, installs, read_checkout)
    question = Question(module, None, shell, installs, members, Commands(shell, members))
    try:
        verdict = _verdict(question)
    except RecursionError:
        verdict = _Verdict(None, ImportCause("broken-module", "its imports nest more deeply than nslint can follow"))
    version = "{}.{}".format(*shell.stack.release)
    assumed = () if shell.layout.release else (f"No file there tells the version of Python, so {version} is assumed.",)
    return Diagnosis(
        module=module,
        imports=verdict.imports,
        origin=None if shell.standard_library.is_built_in(module) else shell.python.import_module(module).origin,
        chain=verdict.chain,
        cause=verdict.cause,
        notes=(*verdict.notes, *assumed),
        environment=PythonEnvironment(shell.layout.folder, version, shell.choice.chosen_by),
        trace=shell.trace(list(dict.fromkeys(filter(None, (module, verdict.failing))))),
    )


def _verdict(question: Question) -> _Verdict:
    if not all(part.isidentifier() and not keyword.iskeyword(part) for part in question.module.split(".")):
        return _Verdict(False, _cause_of_bad_name(question))
    run = ImportRun(question.shell, question.installs)
    if failure := run.failure_of(question.module):
        return _of_failure(question, failure)
    broken = (_broken(question, step) for step in question.steps)
    return next(filter(None, broken), None) or _of_success(question, run)


def _cause_of_bad_name(question: Question) -> ImportCause:
    cause = cause_of_absence(question) if question.steps[-1].result == "missing" else None
    if cause and cause.kind in ("distribution-name", "misspelling"):
        return cause
    message = f"`import {question.module}` is not valid Python: an import name is identifiers, joined by dots"
    return ImportCause("misspelling", message, None, "give the name as an import statement has it")


def _broken(question: Question, module: Module) -> _Verdict | None:
    """Only the module and its parents are parsed whole. All that they import would take too long."""
    shell, path = question.shell, module.origin
    if path is None or not path.endswith(".py") or shell.standard_library.holds(path):
        return None
    try:
        statements = parse_python(shell.tree.read(path), path).body
    except FileError as error:
        is_certain = "not valid Python" in error.reason and shell.stack.release[:2] <= sys.version_info[:2]
        cause = ImportCause("broken-module", f"{path}:{error.line}: {error.reason}", path, "correct the file")
        if is_certain:
            return _Verdict(False, cause)
        return _Verdict(None, cause, notes=("The environment's Python may well read what nslint's own cannot.",))
    for statement in statements:
        if isinstance(statement, ast.Raise):
            message = f"{path}:{statement.lineno} raises an error whenever the module is imported"
            return _Verdict(False, ImportCause("broken-module", message, path, "read what that error says"))
    return None


def _of_success(question: Question, run: ImportRun) -> _Verdict:
    shell = question.shell
    for name, frame in run.loaded.items():
        module = shell.python.import_module(name)
        if not (frame and "." not in name and shell.is_installed(frame.path)):
            continue
        # Installed code is handed a file of the user's. Only a copy of the same package is meant for that.
        rival = rival_of(shell, module)
        is_users = module.origin is not None and not shell.is_installed(module.origin)
        if rival and is_users and (rival.kind != module.result or shell.standard_library.holds(rival.place)):
            note = f"{frame.path} gets that file in place of the {name} that it expects, and may fail on it."
            return _Verdict(None, hides_another(question, module), (run.line_of(frame),), (note,))
    surprises = (hides_another(question, step) for step in question.steps)
    return _Verdict(True, next(filter(None, surprises), None) or _cause_of_empty_package(question))


def _cause_of_empty_package(question: Question) -> ImportCause | None:
    """Any folder imports, so a project that is not installed may seem to be, or one that has lost its files."""
    module = question.steps[-1]
    if module.result != "namespace":
        return None
    members = (
        each
        for each in question.members.all
        if f"{module.name.replace('.', '/')}/__init__.py" in each.distribution.files
    )
    is_meant_to_be_regular = any(each.name not in question.installs for each in members)
    is_empty = not any(name != "__pycache__" for location in module.path.items for name in location.names())
    is_local = all(not question.shell.is_installed(location.place) for location in module.path.items)
    return (
        proven_cause(question)
        if is_empty or (is_meant_to_be_regular and is_local and len(module.path.items) == 1)
        else None
    )


def _of_failure(question: Question, failure: FailedImport) -> _Verdict:
    importer = failure.chain[-1].path if failure.chain else None
    question = question._replace(module=failure.module, importer=importer)
    if failure.kind == "absent":
        return _of_absence(question, failure)
    if failure.kind == "unreadable" and (broken := _broken(question, question.steps[-1])):
        return broken._replace(chain=failure.chain)
    if failure.kind == "no-name":
        cause = _cause_of_missing_name(question, failure)
    elif failure.kind == "raises":
        entry = question.steps[-1].entry
        path = entry.origin if entry else None
        message = f"{path} imports pkg_resources, which this environment lacks: setuptools no longer ships it"
        remedy = "delete the file, or until then install a setuptools that has it"
        cause = ImportCause("broken-module", message, path, remedy, question.commands.install("setuptools<81"))
    else:
        message = (
            f"this relative import climbs out of the top-level package, since the file is imported as {failure.module}"
        )
        cause = ImportCause(
            "broken-module", message, importer, "import the file by its package's name, from the folder above"
        )
    return _Verdict(False, cause, failure.chain)


def _of_absence(question: Question, failure: FailedImport) -> _Verdict:
    cause = cause_of_absence(question)
    reasons = [f"{doubt.path}:{doubt.line}: {doubt.reason}." for doubt in question.shell.unread]
    if failure.unless:
        reasons.insert(0, f"{failure.unless} may provide {failure.module} in a way that only running it would show.")
    is_open = bool(reasons) and (cause.kind not in _FINAL_CAUSES or failure.unless is not None)
    return _Verdict(None if is_open else False, cause, failure.chain, tuple(reasons), failure.module)


def _cause_of_missing_name(question: Question, failure: FailedImport) -> ImportCause:
    holder = question.shell.python.import_module(parent_name(failure.module))
    name, path = failure.module.rpartition(".")[2], holder.origin
    if cause := hides_another(question, holder) or (proven_cause(question) if holder.has_submodules else None):
        return cause
    if any(link.path == path for link in failure.chain[:-1]):
        message = f"the imports form a circle: {path} is still at its own import, and has not defined {name} yet"
        return ImportCause("missing-name", message, path, "move one of these imports into the function that needs it")
    owner = question.installs.owner_of(path) if path else None
    whose = f", from {owner.metadata.name} {owner.metadata.version or ''}".rstrip() + "," if owner else ""
    message = f"{path}{whose} defines no {name}" + (", and has no module of that name" if holder.has_submodules else "")
    return ImportCause("missing-name", message, path, "correct the import, or install a version that has it")
