"""Raise lower bounds in pyproject.toml. The rule has tried the new bound already, so no search confirms it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import tomli

from nslint.files.atomic_write import rewritten
from nslint.files.tree import Tree
from nslint.fixes.disk import Checkout
from nslint.fixes.simulation import Guard
from nslint.model.errors import FileError
from nslint.model.findings import Finding, SettingChange
from nslint.model.names import normalise
from nslint.model.paths import ancestors, basename, join, parent
from nslint.model.viewpoint import Viewpoint

_LOCK_COMMANDS = {"uv.lock": "uv lock", "poetry.lock": "poetry lock", "pdm.lock": "pdm lock"}


class RaisedBounds(NamedTuple):
    findings: tuple[Finding, ...]  # all that were given, each with what became of it
    contents: dict[str, bytes]
    descriptions: list[str]


def raise_bounds(
    findings: Sequence[Finding], tree: Tree, checkout: Checkout, guard: Guard, viewpoint: Viewpoint
) -> RaisedBounds:
    contents: dict[str, bytes] = {}
    judged, descriptions, locks = [], [], set[str]()
    for finding in findings:
        change, path = finding.change, finding.path
        if change is None:
            judged.append(finding)
            continue
        try:
            guard(path)
            checkout.ensure_changeable(path)
            if tree.real_path(path) != path:
                raise FileError(path, "the file is reached through a link")
            contents[path] = rewritten(contents.get(path) or tree.read(path), partial(_changed, change, path))
        except FileError as error:
            note = f"Raising the bound is left to you: {error.reason}."
            judged.append(replace(finding, notes=(*finding.notes, note)))
            continue
        judged.append(replace(finding, fixable=True))
        descriptions.append(f"in {viewpoint.path(path)}, raise the bound on {finding.subject} to `{change.new}`")
        locks.update(_outdated_locks(tree, finding))
    for lock in sorted(locks):
        command = _LOCK_COMMANDS[basename(lock)]
        descriptions.append(f"not changed: {viewpoint.path(lock)}, which needs renewing with `{command}`")
    return RaisedBounds(tuple(judged), contents, descriptions)


def _changed(change: SettingChange, path: str, text: str) -> str:
    """The text is edited in place, and the parser confirms that this one value has changed and no other."""
    table: Any = (expected := tomli.loads(text.removeprefix("\ufeff")))
    for key in change.keys[:-1]:
        table = table[key]
    table[change.keys[-1]] = change.new
    old, new = change.old.partition(";")[0], change.new.partition(";")[0]  # a marker's quotes may be escaped
    for match in re.finditer(re.escape(old), text):
        edited = text[: match.start()] + new + text[match.end() :]
        with suppress(tomli.TOMLDecodeError):
            if tomli.loads(edited.removeprefix("\ufeff")) == expected:
                return edited
    raise FileError(path, "the requirement is not written as one plain string")


def _outdated_locks(tree: Tree, finding: Finding) -> Iterator[str]:
    """Poetry and PDM lock a digest of the requirements. uv locks the bound itself, unless the sibling is a path."""
    folder = parent(finding.path)
    yield from filter(tree.is_file, (join(folder, name) for name in ("poetry.lock", "pdm.lock")))
    locks = filter(tree.is_file, (join(place, "uv.lock") for place in (folder, *ancestors(folder))))
    if lock := next(locks, None):
        with suppress(FileError):
            if re.search(rf'{{ name = "{re.escape(normalise(finding.subject))}",[^}}]*specifier', tree.text(lock)):
                yield lock
