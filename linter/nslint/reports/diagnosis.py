"""`nslint why`: the verdict, the cause and the remedy."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict

from nslint.model.diagnoses import SCRIPT, Diagnosis
from nslint.model.wording import counted
from nslint.reports.escaping import dump_json
from nslint.reports.explanation import explanation_document, write_trace
from nslint.reports.terminal import Screen, Span
from nslint.reports.trace_summary import RESULTS

_CHOSEN_BY = {
    "--venv": "given by --venv",
    "VIRTUAL_ENV": "the active environment",
    "CONDA_PREFIX": "the active conda environment",
    "UV_PROJECT_ENVIRONMENT": "named by UV_PROJECT_ENVIRONMENT",
    ".venv": "the nearest .venv",
    "PATH": "the python on PATH",
}


def render_diagnosis(diagnosis: Diagnosis, format: str, verbose: bool, color: bool) -> str:
    if format == "json":
        trace = explanation_document(diagnosis.trace, {})
        del trace["install"]
        return dump_json(asdict(diagnosis) | {"status": diagnosis.status, "trace": trace})
    screen = Screen(color)
    screen.line(_verdict(diagnosis))
    for label, text in _rows(diagnosis, verbose):
        screen.line((f"  {label + ':' if label else '':<8}", "bold"), text)
    if verbose:
        screen.gap()
        write_trace(screen, diagnosis.trace)
    return screen.text()


def _verdict(diagnosis: Diagnosis) -> Span:
    name = diagnosis.module
    if name == SCRIPT:
        return _verdict_in_words(diagnosis, f"the imports of {diagnosis.script}", "work", "fail")
    if diagnosis.names:
        return _verdict_in_words(diagnosis, f"`from {name} import {', '.join(diagnosis.names)}`", "works", "fails")
    if diagnosis.imports is None:
        return f"Cannot tell whether {name} imports without running code.", "bold yellow"
    if not diagnosis.imports:
        return f"{name} does not import.", "bold red"
    result = diagnosis.trace.modules[0].steps[-1].result
    if diagnosis.origin:
        outcome = f" from {diagnosis.origin}"
    elif result == "namespace":
        outcome = ", but only as a folder without __init__.py" if diagnosis.cause else f", as {RESULTS[result]}"
    else:
        outcome = " from the standard library" if result != "missing" else ""
    return f"{name} imports{outcome}.", "bold yellow" if diagnosis.cause else "bold green"


def _verdict_in_words(diagnosis: Diagnosis, subject: str, works: str, fails: str) -> Span:
    if diagnosis.imports is None:
        return f"Cannot tell whether {subject} {works} without running code.", "bold yellow"
    subject = subject[0].upper() + subject[1:]
    if not diagnosis.imports:
        return f"{subject} {fails}.", "bold red"
    source = f", with {diagnosis.origin}" if diagnosis.names and diagnosis.origin else ""
    return f"{subject} {works}{source}.", "bold yellow" if diagnosis.cause else "bold green"


def _rows(diagnosis: Diagnosis, verbose: bool) -> Iterator[tuple[str, str]]:
    links = [f"{link.path}:{link.line} imports {link.module}" for link in diagnosis.chain]
    if len(links) > 2 and not verbose:
        links = [links[0], f"{links[-1]} (after {counted(len(links) - 2, 'more import')})"]
    for position, link in enumerate(links):
        yield "" if position else "where", link
    if cause := diagnosis.cause:
        yield {True: "but", False: "cause", None: "likely"}[diagnosis.imports], cause.message
        if cause.remedy:
            yield "fix", cause.remedy
        if cause.command:
            yield "run", cause.command
    for note in diagnosis.notes:
        yield "note", note
    if diagnosis.script and diagnosis.module != SCRIPT:
        yield "script", diagnosis.script
    environment = diagnosis.environment
    yield "python", f"{environment.python} in {environment.path} ({_CHOSEN_BY[environment.chosen_by]})"
