"""From an import's course to the answer."""

from __future__ import annotations

import keyword
import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from nslint.analysis.follower import FailedImport, ImportRun
from nslint.diagnosis.causes import cause_of_absence, proven_cause
from nslint.diagnosis.causes.fails_at_import import cause_in_module
from nslint.diagnosis.causes.hiding import hides_another, rival_of
from nslint.diagnosis.causes.question import Question
from nslint.diagnosis.commands import Commands
from nslint.diagnosis.members import Checkout, Members
from nslint.importsystem.interpreter import Module
from nslint.installed.shell import Shell
from nslint.installed.shell_installs import Installs
from nslint.model.diagnoses import Diagnosis, ImportCause, ImportLine, PythonEnvironment
from nslint.model.errors import FileError
from nslint.model.wording import listed
from nslint.pysource.parsing import parse_python

# With one of these causes, code that extends `sys.path` does not help: Python has settled on another folder.
_FINAL_CAUSES = ("stray-init", "shadowed")
_MOST_BYTES_PARSED = 200_000  # about a tenth of a second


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
        return _of_failure(question, failure, tuple(map(run.line_of, failure.frames)))
    for name in _modules_to_parse(question, run):
        if invalid := _of_invalid_file(question.shell, question.shell.python.import_module(name)):
            frame = run.loaded.get(name)
            return invalid._replace(chain=(run.line_of(frame),) if frame else ())
    return _of_success(question, run)


def _cause_of_bad_name(question: Question) -> ImportCause:
    cause = cause_of_absence(question) if question.steps[-1].result == "missing" else None
    if cause and cause.kind in ("distribution-name", "misspelling"):
        return cause
    message = f"`import {question.module}` is not valid Python: an import name is identifiers, joined by dots"
    return ImportCause("misspelling", message, None, "give the name as an import statement has it")


def _modules_to_parse(question: Question, run: ImportRun) -> Iterator[str]:
    """Parsing all would take too long: the module, its parents, and the user's files that were last edited."""
    shell = question.shell
    yield from (step.name for step in question.steps)
    origins = {name: shell.python.import_module(name).origin for name in run.loaded}
    own = {name: path for name, path in origins.items() if path and not shell.is_installed(path)}
    statuses = {name: os.stat(shell.tree.location(path)) for name, path in own.items() if path.endswith(".py")}
    parsed = 0
    for name in sorted(statuses, key=lambda name: -statuses[name].st_mtime):
        if parsed < _MOST_BYTES_PARSED:
            yield name
        parsed += statuses[name].st_size


def _of_invalid_file(shell: Shell, module: Module) -> _Verdict | None:
    path = module.origin
    if path is None or not path.endswith(".py") or shell.standard_library.holds(path):
        return None
    try:
        parse_python(shell.tree.read(path), path)
    except FileError as error:
        cause = ImportCause("broken-module", f"{path}:{error.line}: {error.reason}", path, "correct the file")
        if "not valid Python" in error.reason and not shell.is_newer_than_own_python:
            return _Verdict(False, cause)
        return _Verdict(None, cause, notes=("The environment's Python may well read what nslint's own cannot.",))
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
    cause = next(filter(None, surprises), None) or _cause_of_empty_package(question)
    return _Verdict(True, cause, notes=tuple(_reservations(question, run)))


def _reservations(question: Question, run: ImportRun) -> Iterator[str]:
    """Why the import may fail all the same when the user tries it."""
    shell = question.shell
    in_own_code = (frame for frame in run.assumed if not shell.is_installed(frame.path))
    names = (frame.imported for frame in in_own_code if not shell.standard_library.holds(frame.path))
    if unseen := [name for name in dict.fromkeys(names) if not name.endswith("*")]:
        yield f"Only running it would show whether this Python has {listed(unseen)}."
    if shell.choice.chosen_by == ".venv" and (python := question.commands.python) != "python":
        yield f"`python` in this shell is another one. Activate {shell.layout.folder}, or start {python}."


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


def _of_failure(question: Question, failure: FailedImport, chain: tuple[ImportLine, ...]) -> _Verdict:
    question = question._replace(module=failure.module, importer=chain[-1].path if chain else None)
    if failure.kind == "absent":
        return _of_absence(question, failure)._replace(chain=chain)
    if failure.kind == "unreadable" and (invalid := _of_invalid_file(question.shell, question.steps[-1])):
        return invalid._replace(chain=chain)
    return _Verdict(False, cause_in_module(question, failure), chain)


def _of_absence(question: Question, failure: FailedImport) -> _Verdict:
    cause = cause_of_absence(question)
    reasons = [f"{doubt.path}:{doubt.line}: {doubt.reason}." for doubt in question.shell.unread]
    if failure.unless:
        reasons.insert(0, f"{failure.unless} may provide {failure.module} in a way that only running it would show.")
    is_open = bool(reasons) and (cause.kind not in _FINAL_CAUSES or failure.unless is not None)
    return _Verdict(None if is_open else False, cause, notes=tuple(reasons), failing=failure.module)
