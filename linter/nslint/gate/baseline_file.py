"""The baseline on disk: sorted JSON with one fact a line, so that a diff shows what a change accepts."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any, cast, get_args

from nslint.files.atomic_write import write_atomically
from nslint.files.disk import read_file
from nslint.files.tree import decoded
from nslint.gate.baseline_facts import (
    FORMAT,
    Baseline,
    BaselineCulprit,
    BaselineEntry,
    BaselineVictim,
    Failing,
    Harm,
    MaskedFile,
)
from nslint.model.errors import FileError
from nslint.model.failures import Breakage, BreakageKind
from nslint.model.findings import Severity
from nslint.model.limits import MAX_LIST_BYTES

_MARK = "nslint-baseline"  # the key that holds the number of the format

_WRITE_AGAIN = "Restore it, or delete it and write it again with --update-baseline."


def read_baseline(file: Path) -> Baseline:
    if not os.path.lexists(file):
        raise FileError(str(file), "there is no such baseline", hint="Write it with --update-baseline.")
    return parse_baseline(read_file(file, str(file), MAX_LIST_BYTES), str(file))


def parse_baseline(data: bytes, path: str) -> Baseline:
    document = _document(decoded(data, path), path)
    version = document.get(_MARK) if isinstance(document, dict) else None
    if type(version) is not int or version < 1:
        raise FileError(path, f'the baseline is damaged: "{_MARK}" is not a version number', hint=_WRITE_AGAIN)
    if version > FORMAT:
        reason = f"the baseline has format {version}, and this nslint reads only up to {FORMAT}"
        raise FileError(path, reason, hint="Upgrade nslint.")
    try:
        return _baseline(document)
    except ValueError as error:
        raise FileError(path, f"the baseline is damaged: {error}", hint=_WRITE_AGAIN) from None


def write_baseline(file: Path, baseline: Baseline, root: Path | None = None) -> None:
    """Write a baseline. An existing file must be a readable baseline, hold a merge conflict, or be empty."""
    if file.is_file():
        old = read_file(file, str(file), MAX_LIST_BYTES)
        if old.strip() and not (b"<<<<<<< " in old and json.dumps(_MARK).encode() in old):
            parse_baseline(old, str(file))
    write_atomically(file, _text(baseline).encode(errors="backslashreplace"), root)


def _document(text: str, path: str) -> Any:
    if text.strip() and json.dumps(_MARK) not in text:
        raise FileError(path, f'this is not a baseline: it lacks the key "{_MARK}"')
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        cause = "it holds a merge conflict" if "\n<<<<<<< " in "\n" + text else f"it is not valid JSON: {error.msg}"
        raise FileError(path, f"the baseline is damaged: {cause}", error.lineno, _WRITE_AGAIN) from None
    except (ValueError, RecursionError):
        raise FileError(path, "the baseline is damaged: it is not valid JSON", hint=_WRITE_AGAIN) from None


def _baseline(document: dict[str, Any]) -> Baseline:
    levels = document.get("levels")
    if not isinstance(levels, dict) or not all(isinstance(level, dict) for level in levels.values()):
        raise ValueError('"levels" must be an object of objects')
    culprits, victims, masked = [], [], []
    for name, facts in levels.items():
        for path, severity in _rows(facts, "culprits", "path", "severity"):
            culprits.append(BaselineCulprit(name, path, _severity(severity)))
        for harm in get_args(Harm):
            for module, distribution in _rows(facts, harm, "module", "distribution"):
                victims.append(BaselineVictim(name, harm, module, distribution))
        for [path] in _rows(facts, "masked", "path"):
            masked.append(MaskedFile(name, path))
    entries = [
        BaselineEntry(path, rule, level, _severity(severity))
        for path, rule, level, severity in _rows(document, "findings", *BaselineEntry._fields)
    ]
    failing = frozenset(
        Failing(Breakage(distribution, _kind(kind), name, imported), _severity(severity))
        for distribution, kind, name, imported, severity in _rows(document, "failing", *Breakage._fields, "severity")
    )
    version = document[_MARK]
    return Baseline(frozenset(culprits), frozenset(victims), tuple(entries), frozenset(masked), failing, version)


def _rows(holder: dict[str, Any], key: str, *fields: str) -> list[list[str]]:
    rows = holder.get(key, [])
    if not isinstance(rows, list) or not all(
        isinstance(row, dict) and all(isinstance(row.get(field), str) for field in fields) for row in rows
    ):
        raise ValueError(f'"{key}" must be a list of objects with the strings {", ".join(fields)}')
    return [[row[field] for field in fields] for row in rows]


def _severity(word: str) -> Severity:
    if word not in get_args(Severity):
        raise ValueError(f"a severity must be error or warning, not {word!r}")
    return cast(Severity, word)


def _kind(word: str) -> BreakageKind:
    if word not in get_args(BreakageKind):
        raise ValueError(f"a kind must be one of {', '.join(get_args(BreakageKind))}, not {word!r}")
    return cast(BreakageKind, word)


def _text(baseline: Baseline) -> str:
    levels: dict[str, dict[str, list[dict[str, str]]]] = {}

    def add(level: str, key: str, **row: str) -> None:
        levels.setdefault(level, {}).setdefault(key, []).append(row)

    for level, path, severity in sorted(baseline.culprits):
        add(level, "culprits", path=path, severity=severity)
    for level, path in sorted(baseline.masked):
        add(level, "masked", path=path)
    for level, harm, module, distribution in sorted(baseline.victims):
        add(level, harm, module=module, distribution=distribution)
    findings = [entry._asdict() for entry in sorted(baseline.entries)]
    document: dict[str, Any] = {_MARK: FORMAT, "levels": levels, "findings": findings}
    if baseline.failing:
        rows = sorted(baseline.failing)
        document["failing"] = [{**breakage._asdict(), "severity": severity} for breakage, severity in rows]
    return _json(document, "") + "\n"


def _json(value: Any, indent: str) -> str:
    """Dump JSON with indentation, but with each item of a list on one line."""
    inner = indent + "  "
    if value and isinstance(value, dict):
        lines = [f"{inner}{_json(key, inner)}: {_json(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if value and isinstance(value, list):
        return "[\n" + ",\n".join(inner + json.dumps(item, ensure_ascii=False) for item in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)
