"""Edit an `__init__.py` or a setup.py with libcst."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from itertools import chain, count
from typing import TypeVar

import libcst as cst
from libcst.helpers import get_full_name_for_node

from nslint.files.python import parse_python
from nslint.fixes.edits import EXTEND_PATH, Edit
from nslint.fixes.finder_calls import NAMESPACE_FINDER, PARAMETERS, REGULAR_FINDER, finder_names
from nslint.fixes.placement import Placement, place_extend_path
from nslint.model.errors import FileError

_Statement = cst.SimpleStatementLine | cst.BaseCompoundStatement
_Item = TypeVar("_Item", cst.Arg, cst.BaseElement)
_TIGHT_EQUAL = cst.AssignEqual(cst.SimpleWhitespace(""), cst.SimpleWhitespace(""))


def edit_python(edit: Edit, source: bytes) -> bytes:
    tree = parse_python(source, edit.path)
    try:
        module = cst.parse_module(source)
        if module.bytes != source:
            raise FileError(edit.path, "the file cannot be edited without changing its layout")
        if edit.action == "extend":
            return _extended(module, place_extend_path(tree, edit.path)).bytes
        return module.visit(_Switch(edit, finder_names(tree, edit.path))).bytes
    except (cst.ParserSyntaxError, cst.CSTValidationError, RecursionError, UnicodeError):
        raise FileError(edit.path, "the file has syntax that cannot be edited") from None


def _extended(module: cst.Module, placement: Placement) -> cst.Module:
    call = cst.ensure_type(cst.parse_statement(EXTEND_PATH), cst.SimpleStatementLine)
    if not module.body:
        return module.with_changes(body=[call], has_trailing_newline=True)
    body: list[_Statement] = []
    comments: list[cst.EmptyLine] = []  # of lines that are gone
    for line in _lines(module.body, placement, call):
        if isinstance(line, cst.SimpleStatementLine) and not line.body:
            trailing = cst.EmptyLine(comment=line.trailing_whitespace.comment)
            comments += [each for each in (*line.leading_lines, trailing) if each.comment]
        else:
            body.append(line.with_changes(leading_lines=[*comments, *line.leading_lines]))
            comments = []
    return module.with_changes(body=body, footer=[*comments, *module.footer])


def _lines(lines: Sequence[_Statement], placement: Placement, call: cst.SimpleStatementLine) -> Iterator[_Statement]:
    """With the call put in. A line whose statements are all replaced is left with none."""
    before, replaced = placement
    numbers = count()
    own_line = call.with_changes(leading_lines=[cst.EmptyLine()] if before else [])
    for line in lines:
        if not isinstance(line, cst.SimpleStatementLine):
            yield from (own_line, line) if next(numbers) == before else (line,)
            continue
        own = {next(numbers): statement for statement in line.body}
        kept = [statement for number, statement in own.items() if number not in replaced]
        if before == min(own) and before not in replaced:
            yield own_line
        elif before in own:
            kept.insert(before - min(own), call.body[0])
        if kept != list(line.body):
            line = line.with_changes(body=[each.with_changes(semicolon=cst.MaybeSentinel.DEFAULT) for each in kept])
        yield line
    if next(numbers) == before:
        yield own_line


class _Switch(cst.CSTTransformer):
    def __init__(self, edit: Edit, names: set[str]) -> None:
        super().__init__()
        self._edit = edit
        self._names = names

    def leave_Name(self, original_node: cst.Name, updated_node: cst.Name) -> cst.Name:
        is_finder = updated_node.value == REGULAR_FINDER
        return updated_node.with_changes(value=NAMESPACE_FINDER) if is_finder else updated_node

    def leave_Call(self, original_node: cst.Call, updated_node: cst.Call) -> cst.Call:
        if (get_full_name_for_node(original_node.func) or "").rpartition(".")[2] not in self._names:
            return updated_node
        arguments = list(updated_node.args)
        positional = iter(PARAMETERS)
        given = [each.keyword.value if each.keyword else next(positional, None) for each in arguments]
        for name, patterns in (("include", self._edit.include), ("exclude", self._edit.exclude)):
            added = [cst.Element(cst.SimpleString(json.dumps(each, ensure_ascii=False))) for each in patterns]
            if added and name not in given:
                arguments = _appended(arguments, [cst.Arg(cst.List(added), cst.Name(name), _TIGHT_EQUAL)])
            elif added and name == "exclude":
                earlier = arguments[given.index(name)]
                arguments[given.index(name)] = earlier.with_changes(value=_longer(earlier.value, added))
        return updated_node.with_changes(args=arguments)


def _longer(patterns: cst.BaseExpression, added: Sequence[cst.Element]) -> cst.BaseExpression:
    if isinstance(patterns, (cst.List, cst.Tuple)):
        return patterns.with_changes(elements=_appended(patterns.elements, added))
    return cst.List([cst.StarredElement(patterns), *added])


def _appended(items: Sequence[_Item], added: Sequence[_Item]) -> list[_Item]:
    """A trailing comma stays at the end, with the line break and the comment that follow it."""
    longer = list(chain(items, added))
    if items and isinstance(comma := items[-1].comma, cst.Comma):
        longer[len(items) - 1] = items[-1].with_changes(comma=cst.MaybeSentinel.DEFAULT)
        longer[-1] = longer[-1].with_changes(comma=comma)
    return longer
