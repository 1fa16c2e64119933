"""Add `extend_path` to an `__init__.py`, in place of `declare_namespace` if that is there."""

from __future__ import annotations

import libcst as cst

from nslint.fixes.editors.comments import comments_in
from nslint.fixes.editors.python_meaning import ExtendPathEdit

_StatementLine = cst.SimpleStatementLine | cst.BaseCompoundStatement


def with_extension(module: cst.Module, extension: ExtendPathEdit) -> cst.Module:
    call = cst.parse_statement(extension.call)
    # Semicolons can put several statements on one line.
    places = [(row, statement) for row, line in enumerate(module.body) for statement in _statements(line)]
    lines = list(module.body)
    if not places:
        return module.with_changes(body=[call], has_trailing_newline=True)
    row, following = places[extension.position] if extension.position < len(places) else (len(lines), None)
    is_replacement = extension.position in extension.removed
    is_within_line = following is not None and following is not _statements(lines[row])[0]
    if following and isinstance(call, cst.SimpleStatementLine) and (is_replacement or is_within_line):
        statements = _statements(lines[row])
        statements.insert(statements.index(following), call.body[0])
        lines[row] = lines[row].with_changes(body=statements)
    else:
        lines.insert(row, call.with_changes(leading_lines=[cst.EmptyLine()] if row else []))
    return _without(module.with_changes(body=lines), {places[number][1] for number in extension.removed})


def _statements(line: _StatementLine) -> list[cst.CSTNode]:
    return list(line.body) if isinstance(line, cst.SimpleStatementLine) else [line]


def _without(module: cst.Module, removed: set[cst.CSTNode]) -> cst.Module:
    """Remove statements from a module. Their comments stay, each on a line of its own."""
    lines: list[_StatementLine] = []
    orphans: list[cst.EmptyLine] = []  # comments and blank lines, for the next line that stays
    for line in module.body:
        statements = _statements(line)
        kept = [statement for statement in statements if statement not in removed]
        dropped = [statement for statement in statements if statement in removed]
        orphans += line.leading_lines
        if not kept and isinstance(line, cst.SimpleStatementLine):
            dropped.append(line.trailing_whitespace)
        orphans += [cst.EmptyLine(comment=comment) for comment in comments_in(*dropped)]
        if not kept:
            continue
        if dropped:
            kept[-1] = kept[-1].with_changes(semicolon=cst.MaybeSentinel.DEFAULT)
            line = line.with_changes(body=kept)
        lines.append(line.with_changes(leading_lines=orphans))
        orphans = []
    return module.with_changes(body=lines, footer=[*orphans, *module.footer])
