"""Follow an import in the shell's Python, and turn what it meets into the answer of `why`."""

from __future__ import annotations

import keyword
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from nslint.analysis.follower import Follower
from nslint.analysis.installation import FoundModule
from nslint.analysis.problems import Frame, Problem
from nslint.analysis.shell_installation import ShellInstallation
from nslint.diagnosis.causes import cause_of_absence, proven_cause
from nslint.diagnosis.causes.fails_at_import import cause_in_module
from nslint.diagnosis.causes.hidden_module import hides_another, rival_of
from nslint.diagnosis.causes.question import ImportQuestion
from nslint.diagnosis.commands import Commands
from nslint.diagnosis.members import Members
from nslint.diagnosis.read_question import FORMS, Asked
from nslint.diagnosis.shown_failure import is_from_here, lines_leading_to, notes_on, shown_cause
from nslint.diagnosis.tracebacks import ShownFailure
from nslint.installed.shell import Shell
from nslint.installed.shell_installs import ShellInstalls
from nslint.model.diagnoses import SCRIPT, Diagnosis, ImportCause, ImportLine, PythonEnvironment
from nslint.model.errors import FileError, MalformedFileError, NslintError
from nslint.model.names import top_name
from nslint.model.wording import listed
from nslint.pysource.actions import Import
from nslint.pysource.parsing import parse_python

# With one of these causes, code that extends `sys.path` does not help: Python has settled on another folder.
_FINAL_CAUSES = ("stray-init", "shadowed")


class _ImportVerdict(NamedTuple):
    imports: bool | None
    cause: ImportCause | None = None
    chain: tuple[ImportLine, ...] = ()
    notes: tuple[str, ...] = ()
    failing: str | None = None  # the module that is not found
    assumed: tuple[str, ...] = ()  # modules and names that are there only if code makes them


def diagnose(shell: Shell, installs: ShellInstalls, members: Members, asked: Asked) -> Diagnosis:
    question = ImportQuestion(SCRIPT, None, shell, installs, members, Commands(shell, installs, members))
    statement, verdict = _first_that_fails(question, asked)
    if home := _foreign_home(shell):
        note = (
            f"PYTHONHOME makes Python take its library from {home}, which nslint has not read. Unset it, and ask again."
        )
        verdict = verdict._replace(imports=None, notes=(*verdict.notes, note))
    module = statement.module
    origin = None if shell.standard_library.is_built_in(module) else shell.python.import_module(module).origin
    notes = list(verdict.notes)
    if asked.file and origin and not Path(origin).resolve().is_relative_to(asked.file.resolve()):
        notes.append(f"Python takes {origin} for {module}, and not {asked.file}.")
    if asked.shown:
        notes += notes_on(shell, asked.shown, verdict.imports)
    traced = [name for name in (module, verdict.failing) if name and name != SCRIPT]
    return Diagnosis(
        module=module,
        names=tuple(name for name in statement.names if name != "*"),
        script=shell.script,
        imports=verdict.imports,
        origin=shell.script if module == SCRIPT else origin,
        chain=verdict.chain,
        cause=verdict.cause,
        notes=(*notes, *_notes_on_environment(shell)),
        environment=PythonEnvironment(
            shell.layout.folder, "{}.{}".format(*shell.stack.release), shell.choice.chosen_by
        ),
        trace=shell.trace(list(dict.fromkeys(traced))),
    )


def _notes_on_environment(shell: Shell) -> Iterator[str]:
    if not shell.layout.release:
        yield "No file there tells the version of Python, so {}.{} is assumed.".format(*shell.stack.release)
    if shell.choice.note:
        yield shell.choice.note


def _foreign_home(shell: Shell) -> str | None:
    """The value of PYTHONHOME, unless that is the installation which this Python would use anyway."""
    home, base = shell.invocation.variables.get("PYTHONHOME"), shell.layout.base
    return home if home and not (base and shell.is_same_place(shell.tree.path(home), base.folder)) else None


def _first_that_fails(question: ImportQuestion, asked: Asked) -> tuple[Import, _ImportVerdict]:
    """Return the first statement that fails with its verdict. Failing that the first in doubt, or the first."""
    shell, shown = question.shell, asked.shown
    answers = []
    for statement in asked.statements or [Import(SCRIPT)]:
        verdict = _verdict_after_traceback(question, statement, shown if asked.statements else None)
        if verdict.imports is False:
            return statement, verdict
        answers.append((statement, verdict))
    in_doubt = [(statement, verdict) for statement, verdict in answers if verdict.imports is None]
    statement, verdict = (in_doubt or answers)[0]
    if shown and _only_running_shows(shown, statement, verdict) and is_from_here(shell, shown):
        cause = verdict.cause if in_doubt else None
        verdict = verdict._replace(imports=False, cause=cause or shown_cause(shell, shown), notes=())
    elif verdict.imports:
        verdict = verdict._replace(chain=())
    return statement, verdict


def _verdict_after_traceback(question: ImportQuestion, statement: Import, shown: ShownFailure | None) -> _ImportVerdict:
    """Judge a statement. Its chain starts with the lines of the traceback that lead to it, if there is one."""
    leading = lines_leading_to(question.shell, shown, statement.module) if shown else ()
    importer = leading[-1].path if leading else None
    verdict = _verdict(question._replace(module=statement.module, importer=importer), statement.names)
    return verdict._replace(chain=(*leading, *verdict.chain))


def _only_running_shows(shown: ShownFailure, statement: Import, verdict: _ImportVerdict) -> bool:
    """Whether the files leave room for the error. If they show what it calls absent, it comes from somewhere else."""
    wanted = {statement.module, *(f"{statement.module}.{name}" for name in statement.names)}
    return not shown.is_absence or verdict.imports is None or not wanted.isdisjoint(verdict.assumed)


def _verdict(question: ImportQuestion, names: Sequence[str]) -> _ImportVerdict:
    if not all(part.isidentifier() and not keyword.iskeyword(part) for part in question.module.split(".")):
        return _ImportVerdict(False, _cause_of_bad_name(question))
    shell = question.shell
    if question.module == SCRIPT and (invalid := _of_invalid_source(shell, shell.script)):
        return invalid
    try:
        return _ImportAttempt(question, names).verdict()
    except RecursionError:
        return _ImportVerdict(None, ImportCause("broken-module", "its imports nest more deeply than nslint can follow"))


def _cause_of_bad_name(question: ImportQuestion) -> ImportCause:
    is_dotted = all(question.module.split("."))
    cause = cause_of_absence(question) if is_dotted and question.steps[-1].result == "missing" else None
    if cause and cause.kind in ("distribution-name", "misspelling"):
        return cause
    raise NslintError(f"{question.module} is no import name, and no distribution that is known here", FORMS)


class _ImportAttempt:
    """One statement, followed in the shell's Python."""

    def __init__(self, question: ImportQuestion, names: Sequence[str]) -> None:
        self._question = question
        self._shell = question.shell
        self._installation = ShellInstallation(question.shell, question.installs)
        self._follower = Follower()
        if question.module == SCRIPT and self._shell.script:
            met = self._follower.follow_script(self._installation, self._shell.script)
        else:
            met = self._follower.follow(self._installation, question.module, names)
        problems = (problem for _, problem in self._follower.problems_in(met))
        # A script may well end itself, as with `sys.exit(main())`.
        self._problems = [problem for problem in problems if (problem.kind, problem.module) != ("raises", SCRIPT)]

    def verdict(self) -> _ImportVerdict:
        if failure := next((problem for problem in self._problems if problem.unknown is None), None):
            return self._of_problem(failure)
        for found in self._modules_to_parse():
            if invalid := _of_invalid_file(self._shell, found.module.origin):
                frame = self._follower.first_imports.get(found)
                return invalid._replace(chain=(self._line(frame, found.name),) if frame else ())
        for problem in self._problems:
            if problem.unknown and not problem.unknown.is_likely_to_work:
                return self._of_problem(problem)
        return self._of_success()

    def _of_problem(self, problem: Problem) -> _ImportVerdict:
        frames = problem.frames
        imported = [frame.importer for frame in frames[1:]] + [problem.module]
        chain = tuple(self._line(frame, module) for frame, module in zip(frames, imported, strict=False))
        importer = frames[-1].path if frames else self._question.importer
        question = self._question._replace(module=problem.module, importer=importer)
        if problem.kind == "absent":
            return _of_absence(question, problem)._replace(chain=chain)
        if problem.kind == "unreadable" and (invalid := _of_invalid_file(self._shell, question.steps[-1].origin)):
            return invalid._replace(chain=chain)
        cause = cause_in_module(question, problem, self._installation.reader)
        if problem.unknown:
            return _ImportVerdict(None, cause, chain, (f"{problem.unknown.reason}.",))
        return _ImportVerdict(False, cause, chain)

    def _line(self, frame: Frame, imported: str) -> ImportLine:
        """Return the line of a frame's statement. `imported` is what it led to, perhaps a package above its target."""
        code = self._installation.reader.code(frame.path)
        package = self._installation.route(frame.importer).target
        named = frame.statement.absolute(package.package if package else "") or frame.statement.written
        return ImportLine(frame.path, code.line_of(frame.statement) or 1, max(named, imported, key=len))

    def _modules_to_parse(self) -> Iterator[FoundModule]:
        """Yield the loaded modules that may hold a syntax error: those that this Python has not compiled.

        The follower only skims, since parsing takes long.
        """
        for found in self._follower.loaded:
            path = found.module.origin or ""
            if path.endswith(".py") and not _has_current_bytecode(self._shell, path):
                yield found

    def _of_success(self) -> _ImportVerdict:
        """Return the verdict where nothing is known to fail."""
        question = self._question
        is_asked_name_in_doubt = any(problem.kind == "no-name" and not problem.frames for problem in self._problems)
        if is_asked_name_in_doubt:
            return _ImportVerdict(None, notes=tuple(self._reservations()))
        if verdict := self._of_wrong_file_for_installed_code():
            return verdict
        surprises = (hides_another(question, step) for step in question.steps)
        cause = next(filter(None, surprises), None) or _cause_of_empty_package(question)
        assumed = tuple(problem.module for problem in self._problems)
        return _ImportVerdict(True, cause, notes=tuple(self._reservations()), assumed=assumed)

    def _of_wrong_file_for_installed_code(self) -> _ImportVerdict | None:
        """Return a doubt if installed code is handed a file of the user's that is no copy of the package it wants."""
        shell = self._shell
        for found, frame in self._follower.first_imports.items():
            module = found.module
            if frame is None or "." in found.name or not shell.is_installed(frame.path):
                continue
            if module.origin is None or shell.is_installed(module.origin):
                continue
            rival = rival_of(shell, module)
            if rival and (rival.kind != module.result or shell.standard_library.holds(rival.place)):
                note = f"{frame.path} gets that file in place of the {found.name} that it expects, and may fail on it."
                chain = (self._line(frame, found.name),)
                return _ImportVerdict(None, hides_another(self._question, module), chain, (note,))
        return None

    def _reservations(self) -> Iterator[str]:
        """Why the import may fail all the same when the user tries it."""
        shell = self._shell
        if unseen := list(dict.fromkeys(problem.module for problem in self._problems if self._is_near(problem))):
            yield f"Only running it would show whether this Python has {listed(unseen)}."
        if (
            shell.choice.chosen_by in (".venv", "UV_PROJECT_ENVIRONMENT")
            and (python := self._question.commands.python) != "python"
        ):
            yield f"`python` in this shell is another one. Activate {shell.layout.folder}, or start {python}."

    def _is_near(self, problem: Problem) -> bool:
        """Whether a statement is the user's, or stands in the package that was asked about."""
        if not problem.frames:
            return True
        frame = problem.frames[-1]
        if self._shell.standard_library.holds(frame.path):
            return False
        if not self._shell.is_installed(frame.path):
            return True
        # A release fits its own extensions and the standard library.
        is_settled = problem.kind == "no-name" and not self._is_source_of_a_package(problem.holder)
        return not is_settled and top_name(frame.importer) == top_name(self._question.module)

    def _is_source_of_a_package(self, path: str) -> bool:
        return path.endswith(".py") and not self._shell.standard_library.holds(path)


def _has_current_bytecode(shell: Shell, path: str) -> bool:
    """Whether this Python has compiled a file as it is now. A `.pyc` has its source's time and size (PEP 552)."""
    source = Path(shell.tree.location(path))
    cached = source.parent / "__pycache__" / "{}.cpython-{}{}.pyc".format(source.stem, *shell.stack.release)
    try:
        with cached.open("rb") as file:
            header, status = file.read(16), source.stat()
    except OSError:
        return False
    return header[8:] == struct.pack("<II", int(status.st_mtime) % 2**32, status.st_size % 2**32)


def _of_invalid_file(shell: Shell, path: str | None) -> _ImportVerdict | None:
    if path is None or not path.endswith(".py") or shell.standard_library.holds(path):
        return None
    return _of_invalid_source(shell, path)


def _of_invalid_source(shell: Shell, path: str | None) -> _ImportVerdict | None:
    if path is None:
        return None
    try:
        parse_python(shell.tree.read(path), path, shell.stack.release[:2])
    except FileError as error:
        cause = ImportCause("broken-module", f"{path}:{error.line}: {error.reason}", path, "correct the file")
        if isinstance(error, MalformedFileError):
            return _ImportVerdict(False, cause)
        return _ImportVerdict(None, cause, notes=("The environment's Python may well read what nslint cannot.",))
    return None


def _cause_of_empty_package(question: ImportQuestion) -> ImportCause | None:
    """Return the cause if the module imports only because any folder does.

    Its files may have been deleted, or a local folder may stand in for a project that is not installed.
    """
    module = question.steps[-1]
    if module.result != "namespace":
        return None
    locations = module.path.items
    if all(name == "__pycache__" for location in locations for name in location.names()):
        return proven_cause(question)
    if len(locations) != 1 or question.shell.is_installed(locations[0].place):
        return None
    init = f"{module.name.replace('.', '/')}/__init__.py"
    for member in question.members.all:
        if init in member.distribution.files and member.name not in question.installs:
            return proven_cause(question)
    return None


def _of_absence(question: ImportQuestion, problem: Problem) -> _ImportVerdict:
    cause = cause_of_absence(question)
    reasons = [f"{doubt.path}:{doubt.line}: {doubt.reason}." for doubt in question.shell.unread]
    if problem.unknown:
        reasons.insert(0, f"{problem.unknown.reason}.")
    is_open = bool(reasons) and (cause.kind not in _FINAL_CAUSES or problem.unknown is not None)
    return _ImportVerdict(None if is_open else False, cause, notes=tuple(reasons), failing=problem.module)
