"""What `explain` adds to a trace: a cause that `why` knows, and a word on what the trace leaves out."""

from __future__ import annotations

import os

from nslint.api.diagnosing import diagnose_in, start_shell
from nslint.api.loading import Loaded
from nslint.diagnosis.in_repository import failing_own_import, local_rival, why_unshipped
from nslint.diagnosis.installers import command_line
from nslint.diagnosis.members import source_of
from nslint.importsystem.explain import interpreter_of
from nslint.installed.find_python import has_project_environment
from nslint.model.diagnoses import Diagnosis
from nslint.model.environments import Environment
from nslint.model.errors import NslintError
from nslint.model.explanations import Explanation, ModuleTrace, Remarks
from nslint.reports.story import imports


def remarks_on(loaded: Loaded, explanation: Explanation) -> dict[str, Remarks]:
    if loaded.target.venv is None:
        return _in_repository(loaded, explanation)
    if loaded.target.archives:  # `why` knows nothing of them
        return {trace.module: Remarks() for trace in explanation.modules}
    return _in_environment(loaded, explanation)


def _in_environment(loaded: Loaded, explanation: Explanation) -> dict[str, Remarks]:
    venvs = list(filter(None, (loaded.target.venv, *loaded.target.later_venvs)))
    shell, isolated = start_shell(venvs), start_shell(venvs, is_isolated=True)
    options = [word for path in venvs for word in ("--venv", str(path))]
    remarks = {}
    for trace in explanation.modules:
        diagnosis = diagnose_in(shell, trace.module)
        is_same_file = trace.origin is None or shell.is_same_place(diagnosis.origin or "", trace.origin)
        differs = diagnosis.imports != imports(trace) or (imports(trace) and not is_same_file)
        caveat = _pointing_to_why(_outcome(diagnosis), trace.module, *options) if differs else None
        remarks[trace.module] = Remarks(None if imports(trace) else _cause(diagnose_in(isolated, trace.module)), caveat)
    return remarks


def _cause(diagnosis: Diagnosis) -> str | None:
    cause = diagnosis.cause
    if cause is None or cause.kind == "not-found" or diagnosis.chain:
        return None
    return f"The cause: {cause.message}" + ("" if cause.message.endswith("?") else ".")


def _in_repository(loaded: Loaded, explanation: Explanation) -> dict[str, Remarks]:
    repository = loaded.repository
    python = interpreter_of(repository, repository.only_environment or Environment("", explanation.plan))
    remarks = {}
    for trace in explanation.modules:
        name = trace.module
        is_shipped = any(source_of(each, name) for each in repository.distributions)
        cause = None if imports(trace) or is_shipped else why_unshipped(repository, name, trace.steps[-1].name)
        clause = local_rival(loaded.root, python, name, os.environ)
        if clause is None and imports(trace):
            clause = failing_own_import(repository, python, name)
        clause = clause or _in_this_shell(trace)
        remarks[name] = Remarks(cause, clause and _pointing_to_why(clause, name))
    return remarks


def _in_this_shell(trace: ModuleTrace) -> str | None:
    """How the environment that the user works in differs from the installs that were traced."""
    if not has_project_environment(os.environ):
        return None
    try:
        diagnosis = diagnose_in(start_shell(()), trace.module)
    except NslintError:
        return None  # `explain` was not asked about that environment
    return _outcome(diagnosis) if diagnosis.imports == (not imports(trace)) else None


def _outcome(diagnosis: Diagnosis) -> str:
    verdict = {True: "imports", False: "does not import", None: "may or may not import"}[diagnosis.imports]
    source = f" from {diagnosis.origin}" if diagnosis.imports and diagnosis.origin else ""
    links = [f"{link.path}:{link.line} imports {link.module}" for link in diagnosis.chain[-1:]]
    reasons = ", and ".join([*links, *([diagnosis.cause.message] if diagnosis.cause else [])])
    return f"in this shell, with {diagnosis.environment.path}, it {verdict}{source}" + (reasons and f": {reasons}")


def _pointing_to_why(clause: str, module: str, *options: str) -> str:
    return f"{clause.removesuffix('?')}. See `{command_line('nslint', 'why', module, *options)}`."
