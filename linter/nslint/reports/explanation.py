"""`nslint explain`: an import, told step by step."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict

from nslint.files.disk_tree import DiskTree
from nslint.model.explanations import Explanation, ImportStep, Look, ModuleTrace, Remarks
from nslint.model.wording import counted, listed
from nslint.reports.context import Context
from nslint.reports.escaping import dump_json
from nslint.reports.terminal import Screen, Span
from nslint.reports.trace_summary import RESULTS, ExplanationSummary, found, imports, searched
from nslint.repository import Repository

_OUTCOME_STYLES = {"wins": "bold green", "joins": "green", "hidden": "bold red"}
_NAMED_INSTALLS = 4
_INDENT = "     "


def render_explanation(explanation: Explanation, remarks: Mapping[str, Remarks], format: str, context: Context) -> str:
    if format == "json":
        return dump_json(explanation_document(explanation, remarks))
    screen = Screen(context.color)
    summary = ExplanationSummary(explanation, context.repository, context.verbose)
    _write_installs(screen, summary)
    _write_start_up(screen, summary)
    for trace in explanation.modules:
        _write_import(screen, summary, trace)
        remark = remarks[trace.module]
        if remark.caveat:
            screen.line(("  Not part of this answer: ", "bold yellow"), remark.caveat)
        conclusion = remark.conclusion or summary.conclusion(trace, remark.cause)
        screen.line(("  => " + conclusion, "bold green" if _verdict(trace, remark) else "bold red"))
    return screen.text()


def write_trace(screen: Screen, explanation: Explanation) -> None:
    """All of a trace in a real environment, where no list of distributions goes with it."""
    summary = ExplanationSummary(explanation, Repository(DiskTree(os.getcwd()), (), sys.version_info[:2]), verbose=True)
    _write_start_up(screen, summary)
    for trace in explanation.modules:
        _write_import(screen, summary, trace)


def explanation_document(explanation: Explanation, remarks: Mapping[str, Remarks]) -> dict[str, object]:
    return {
        "modules": {
            trace.module: {
                "origin": trace.origin,
                "imports": _verdict(trace, remarks.get(trace.module, Remarks())),
                "trace": list(map(asdict, trace.steps)),
                **(_remark_fields(remarks[trace.module]) if trace.module in remarks else {}),
            }
            for trace in explanation.modules
        },
        "install": explanation.plan,
        "sys_path": list(map(asdict, explanation.sys_path)),
        "meta_path": explanation.meta_path,
    }


def _verdict(trace: ModuleTrace, remark: Remarks) -> bool:
    return imports(trace) if remark.imports is None else remark.imports


def _remark_fields(remark: Remarks) -> dict[str, str | None]:
    return {"cause": remark.conclusion or remark.cause, "caveat": remark.caveat}


def _write_installs(screen: Screen, summary: ExplanationSummary) -> None:
    plan = summary.explanation.plan
    if len(plan) > _NAMED_INSTALLS and not summary.verbose:
        modes = Counter(mode for mode, _ in plan).most_common()
        installed = listed([f"{counted(count, 'distribution')} ({mode})" for mode, count in modes], None)
    else:
        installed = ", ".join(f"{folder} ({mode})" for mode, folder in plan) or "nothing"
    screen.line(("Installed: ", "bold"), installed)


def _write_start_up(screen: Screen, summary: ExplanationSummary) -> None:
    finders = summary.finders()
    screen.line(("sys.meta_path: ", "bold"), listed(finders, None, len(summary.explanation.meta_path) - len(finders)))
    screen.line(("sys.path, in the order searched:", "bold"))
    rows: list[Sequence[Span]] = []
    digits = len(str(len(summary.explanation.sys_path)))
    for position, entry in summary.sys_path():
        if entry is None:
            rows.append(("", (f"... {position:,} more", "dim"), ""))
        else:
            rows.append((f"{position:>{digits}}", entry.place, (entry.added_by and f"from {entry.added_by}", "dim")))
    screen.table(rows, "  ")


def _write_import(screen: Screen, summary: ExplanationSummary, trace: ModuleTrace) -> None:
    screen.gap()
    screen.line((f"import {trace.module}", "bold"))
    for number, step in enumerate(trace.steps, 1):
        screen.line(f"  {number}. ", (step.name, "bold"), f": {RESULTS[step.result]}", (f"  ({searched(step)})", "dim"))
        looks, left_out = summary.looks(step)
        screen.table([_look_row(look, summary.holds(look, step, trace)) for look in looks], _INDENT)
        if left_out:
            screen.line(_INDENT, (f"... {left_out}", "dim"))
        screen.line(_INDENT, step.reason)
        _write_spec(screen, step, summary.verbose)


def _look_row(look: Look, holds: bool) -> Sequence[Span]:
    pointer = "<- the module is in here" if holds and look.outcome == "hidden" else ""
    return (look.outcome, _OUTCOME_STYLES[look.outcome]), look.place, (found(look), "dim"), (pointer, "bold red")


def _write_spec(screen: Screen, step: ImportStep, verbose: bool) -> None:
    if step.origin:
        screen.line(_INDENT, ("origin: ", "dim"), step.origin)
    if places := step.search_locations:
        shown = ", ".join(places) if verbose or len(places) <= 2 else counted(len(places), "place")
        screen.line(_INDENT, ("__path__: ", "dim"), shown)
