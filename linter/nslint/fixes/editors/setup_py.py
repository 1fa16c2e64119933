"""Edit a setup.py: switch `find_packages()` to namespace packages, or drop `namespace_packages`."""

from __future__ import annotations

import json
from collections.abc import Collection, Sequence
from typing import TypeVar

import libcst as cst

from nslint.fixes.editors.comments import comment_texts, comments_in
from nslint.fixes.editors.python_meaning import FINDER_PARAMETERS, NAMESPACE_FINDER, NAMESPACE_SETTING, REGULAR_FINDER
from nslint.fixes.edits import Edit

_Item = TypeVar("_Item", cst.Arg, cst.BaseElement, cst.BaseDictElement)
_Space = cst.BaseParenthesizableWhitespace

_NO_SPACE = cst.SimpleWhitespace("")
_COMMA = cst.Comma(whitespace_after=cst.SimpleWhitespace(" "))
_EQUALS = cst.AssignEqual(_NO_SPACE, _NO_SPACE)


class FindNamespaces(cst.CSTTransformer):
    def __init__(self, edit: Edit, finder_names: Collection[str]) -> None:
        self._edit = edit
        self._finder_names = finder_names

    def leave_Name(self, original_node: cst.Name, updated_node: cst.Name) -> cst.Name:
        return (
            updated_node.with_changes(value=NAMESPACE_FINDER) if updated_node.value == REGULAR_FINDER else updated_node
        )

    def leave_Call(self, original_node: cst.Call, updated_node: cst.Call) -> cst.Call:
        function = original_node.func.attr if isinstance(original_node.func, cst.Attribute) else original_node.func
        if not isinstance(function, cst.Name) or function.value not in self._finder_names:
            return updated_node
        arguments = list(updated_node.args)
        given = [_parameter(argument, index) for index, argument in enumerate(arguments)]
        if self._edit.exclude and "exclude" in given:
            index = given.index("exclude")
            exclusions = _extended(arguments[index].value, self._edit.exclude)
            arguments[index] = arguments[index].with_changes(value=exclusions)
        for name, patterns in (("include", self._edit.include), ("exclude", self._edit.exclude)):
            if patterns and name not in given:
                arguments = _appended(arguments, cst.Arg(_extended(cst.List([]), patterns), cst.Name(name), _EQUALS))
        return updated_node.with_changes(args=arguments)


def _parameter(argument: cst.Arg, index: int) -> str | None:
    """The parameter of `find_packages` that an argument is for."""
    if argument.keyword:
        return argument.keyword.value
    return FINDER_PARAMETERS[index] if argument.star != "**" and index < len(FINDER_PARAMETERS) else None


def _extended(sequence: cst.BaseExpression, patterns: Sequence[str]) -> cst.BaseExpression:
    if isinstance(sequence, (cst.IfExp, cst.BooleanOperation)) and not sequence.lpar:
        sequence = sequence.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
    if not isinstance(sequence, (cst.List, cst.Tuple)):
        sequence = cst.List([cst.StarredElement(sequence)])
    elements = list(sequence.elements)
    for pattern in patterns:
        elements = _appended(elements, cst.Element(cst.SimpleString(json.dumps(pattern, ensure_ascii=False))))
    return sequence.with_changes(elements=elements)


def _appended(items: list[_Item], new: _Item) -> list[_Item]:
    """Append an item. It takes over the last one's ending, so that a trailing comma and its comment stay last."""
    if not items:
        return [new]
    *others, last = items
    if isinstance(last, cst.Arg):
        new = new.with_changes(whitespace_after_arg=last.whitespace_after_arg)
        last = last.with_changes(whitespace_after_arg=_NO_SPACE)
    return [*others, last.with_changes(comma=_COMMA), new.with_changes(comma=last.comma)]


class DropNamespacePackages(cst.CSTTransformer):
    def leave_Call(self, original_node: cst.Call, updated_node: cst.Call) -> cst.Call:
        for index, argument in enumerate(updated_node.args):
            if argument.keyword and argument.keyword.value == NAMESPACE_SETTING:
                comma = argument.comma
                after = comma.whitespace_after if isinstance(comma, cst.Comma) else argument.whitespace_after_arg
                opening, arguments = _without(updated_node.whitespace_before_args, updated_node.args, index, after)
                return updated_node.with_changes(whitespace_before_args=opening, args=arguments)
        return updated_node

    def leave_Dict(self, original_node: cst.Dict, updated_node: cst.Dict) -> cst.Dict:
        """Drop the setting from a dictionary, which may be meant for `setup(**options)`."""
        for index, element in enumerate(updated_node.elements):
            key = element.key if isinstance(element, cst.DictElement) else None
            if isinstance(key, cst.SimpleString) and key.raw_value == NAMESPACE_SETTING:
                if isinstance(element.comma, cst.Comma) and element is not updated_node.elements[-1]:
                    after, closing = element.comma.whitespace_after, updated_node.rbrace
                else:
                    after, closing = updated_node.rbrace.whitespace_before, cst.RightCurlyBrace()
                opening, elements = _without(updated_node.lbrace.whitespace_after, updated_node.elements, index, after)
                return updated_node.with_changes(lbrace=cst.LeftCurlyBrace(opening), elements=elements, rbrace=closing)
        return updated_node


def _without(opening: _Space, items: Sequence[_Item], index: int, after: _Space) -> tuple[_Space, list[_Item]]:
    """Remove an item that the space `after` follows. Returns the space after the opening bracket, and the items."""
    remaining = list(items)
    removed = remaining.pop(index)
    comments = [comment for comment in comments_in(removed) if comment.value not in comment_texts(after)]
    if index == 0:
        return _joined(opening, comments, after), remaining
    comma = cst.ensure_type(remaining[index - 1].comma, cst.Comma)
    space = _joined(comma.whitespace_after, comments, after)
    is_before_bracket = index == len(remaining) and isinstance(space, cst.SimpleWhitespace)
    is_needless = is_before_bracket and not comments_in(comma)
    ending = cst.MaybeSentinel.DEFAULT if is_needless else comma.with_changes(whitespace_after=space)
    remaining[index - 1] = remaining[index - 1].with_changes(comma=ending)
    return opening, remaining


def _joined(before: _Space, comments: Sequence[cst.Comment], after: _Space) -> _Space:
    """One space for the two around a removed item, with all their comments and the item's own."""
    broken = [space for space in (before, after) if isinstance(space, cst.ParenthesizedWhitespace)]
    if not broken and not comments:
        return before
    first, last = (broken[0], broken[-1]) if broken else (cst.ParenthesizedWhitespace(),) * 2
    lines_below: Sequence[cst.EmptyLine] = ()
    if len(broken) == 2:
        comments = [*comments, *comments_in(last.first_line)]
        lines_below = last.empty_lines
    own_lines = [cst.EmptyLine(first.indent, first.last_line, comment) for comment in comments]
    return last.with_changes(first_line=first.first_line, empty_lines=[*first.empty_lines, *own_lines, *lines_below])
