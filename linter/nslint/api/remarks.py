"""What `explain` adds to a trace: a cause that `why` knows, and a word on what the trace leaves out."""

from __future__ import annotations

import os
from dataclasses import replace

from nslint.api.load_repository import Loaded
from nslint.api.why import diagnose_in, start_shell
from nslint.diagnosis.in_repository import failing_own_import, local_rival, why_unshipped
from nslint.diagnosis.installers import command_line
from nslint.diagnosis.members import source_of
from nslint.diagnosis.read_question import Asked
from nslint.importsystem.explain import interpreter_of
from nslint.installed.find_python import has_project_environment
from nslint.installed.shell import Shell
from nslint.model.diagnoses import Diagnosis
from nslint.model.environments import Environment
from nslint.model.errors import NslintError
from nslint.model.explanations import Explanation, ModuleTrace, Remarks
from nslint.pysource.actions import Import
from nslint.reports.trace_summary import imports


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
        alone, here = _diagnosis(isolated, trace.module), _diagnosis(shell, trace.module)
        if alone is None or here is None:
            remarks[trace.module] = Remarks()
            continue
        remark = _beyond_the_trace(trace, alone)
        is_same_file = shell.is_same_place(here.origin or "", alone.origin or "")
        if here.imports != alone.imports or (here.imports and not is_same_file):
            remark = replace(remark, caveat=_pointing_to_why(_difference(here), trace.module, *options))
        remarks[trace.module] = remark
    return remarks


def _beyond_the_trace(trace: ModuleTrace, diagnosis: Diagnosis) -> Remarks:
    """Return what `why` knows of a module, and a trace of the files alone does not show."""
    if imports(trace) and diagnosis.imports is False:
        return _failing(trace.module, _reasons(diagnosis))
    if not imports(trace) and diagnosis.imports:
        return Remarks(imports=True, conclusion=f"{trace.module} imports, though no file has it: code makes it.")
    cause = None if imports(trace) else _cause(diagnosis)
    if diagnosis.imports is None and diagnosis.notes:
        return Remarks(cause, conclusion=f"Only running code would tell. {diagnosis.notes[0]}")
    return Remarks(cause)


def _failing(module: str, reason: str) -> Remarks:
    ending = "" if reason.endswith("?") else "."
    return Remarks(imports=False, conclusion=f"{module} does not import. Python finds it, but {reason}{ending}")


def _diagnosis(shell: Shell, module: str) -> Diagnosis | None:
    try:
        return diagnose_in(shell, Asked((Import(module),)))
    except NslintError:
        return None  # `explain` also traces names that no statement can import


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
        is_shipped = any(source_of(member, name) for member in repository.distributions)
        cause = None if imports(trace) or is_shipped else why_unshipped(repository, name, trace.steps[-1].name)
        failure = failing_own_import(repository, python, name) if imports(trace) else None
        clause = local_rival(loaded.root, python, name, os.environ)
        clause = clause or _in_this_shell(name, works=imports(trace) and failure is None)
        remark = _failing(name, failure) if failure else Remarks(cause)
        remarks[name] = replace(remark, caveat=clause and _pointing_to_why(clause, name))
    return remarks


def _in_this_shell(module: str, *, works: bool) -> str | None:
    """How the environment that the user works in differs from the installs that were traced."""
    if not has_project_environment(os.environ):
        return None
    try:
        diagnosis = _diagnosis(start_shell(()), module)
    except NslintError:
        return None  # `explain` was not asked about that environment
    if diagnosis is None or diagnosis.imports in (None, works):
        return None
    return _difference(diagnosis)


def _difference(diagnosis: Diagnosis) -> str:
    """Say what differs in this shell. It gives no verdict, which would stand against that of `explain`."""
    facts = _reasons(diagnosis) or f"Python has {diagnosis.origin or 'a module of that name'}"
    doubt = f". {diagnosis.notes[0].removesuffix('.')}" if diagnosis.imports is None and diagnosis.notes else ""
    return f"in this shell, with {diagnosis.environment.path}, {facts}{doubt}"


def _reasons(diagnosis: Diagnosis) -> str:
    links = [f"{link.path}:{link.line} imports {link.module}" for link in diagnosis.chain[-1:]]
    return ", and ".join([*links, *([diagnosis.cause.message] if diagnosis.cause else [])])


def _pointing_to_why(clause: str, module: str, *options: str) -> str:
    return f"{clause.removesuffix('?')}. See `{command_line('nslint', 'why', module, *options)}`."
