"""Rewrite syntax that the running Python does not know, so that `ast` can read the file. Each line keeps its number.

What has no older spelling becomes a call of an undefined function, which every reader takes for an unknown value.
"""

from __future__ import annotations

import ast
from typing import NamedTuple

import libcst as cst

from nslint.model.settings import PythonVersion
from nslint.pysource.parsing import UNKNOWN_VALUE

# By the name of libcst's class, since older releases of libcst lack the later ones.
_NEWER_EXPRESSIONS = {"TemplatedString": (3, 14), "StarredDictComp": (3, 15)}
_LAZY_IMPORTS = ("LazyImport", "LazyImportFrom")


class Rewritten(NamedTuple):
    source: bytes
    needs: PythonVersion  # the oldest Python that accepts the original


def in_older_syntax(source: bytes) -> Rewritten | None:
    """None if no Python accepts the source."""
    try:
        module = cst.parse_module(source)
    except (cst.ParserSyntaxError, cst.CSTValidationError, SyntaxError, ValueError):
        return None
    rewriter = _Rewriter(module)
    return Rewritten(module.visit(rewriter).bytes, rewriter.needs)


class _Rewriter(cst.CSTTransformer):
    def __init__(self, module: cst.Module) -> None:
        super().__init__()
        self._code_of = module.code_for_node
        self.needs: PythonVersion = (3, 0)

    def on_visit(self, node: cst.CSTNode) -> bool:
        return not isinstance(node, cst.BaseString)  # a string is replaced as a whole

    def on_leave(self, original_node: cst.CSTNodeT, updated_node: cst.CSTNodeT) -> cst.CSTNodeT:
        replacement = self._replacement(updated_node)
        if replacement is None:
            return updated_node
        node, needs = replacement
        self.needs = max(self.needs, needs)
        return node  # type: ignore[return-value]  # libcst's signature allows only a node of the same class

    def _replacement(self, node: cst.CSTNode) -> tuple[cst.CSTNode, PythonVersion] | None:
        kind = type(node).__name__
        if kind in _NEWER_EXPRESSIONS:
            return self._unknown_value(node), _NEWER_EXPRESSIONS[kind]
        if kind in _LAZY_IMPORTS:  # it binds its names, and imports nothing yet
            names = [self._bound_name(alias) for alias in node.children if isinstance(alias, cst.ImportAlias)]
            return self._assignment(names, node), (3, 15)
        match node:
            case cst.TypeAlias():
                return self._assignment([node.name.value], node), self._needs_of_parameters(node.type_parameters)
            case cst.FunctionDef() | cst.ClassDef() if node.type_parameters:
                return self._without_type_parameters(node), self._needs_of_parameters(node.type_parameters)
            case cst.TryStar():
                handlers = [
                    cst.ExceptHandler(handler.body, handler.type, handler.name, handler.leading_lines)
                    for handler in node.handlers
                ]
                return cst.Try(node.body, handlers, node.orelse, node.finalbody, node.leading_lines), (3, 11)
            case (
                cst.ExceptHandler(type=cst.Tuple(lpar=[]) as errors)
                | cst.ExceptStarHandler(type=cst.Tuple(lpar=[]) as errors)
            ):
                bracketed = errors.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
                return node.with_changes(type=bracketed), (3, 14)
            case cst.ListComp() | cst.SetComp() | cst.GeneratorExp() if isinstance(node.elt, cst.StarredElement):
                return self._unknown_value(node), (3, 15)
            case cst.FormattedString() | cst.ConcatenatedString() if not self._is_accepted(node):
                is_template = any(type(part).__name__ == "TemplatedString" for part in node.children)
                return self._unknown_value(node), (3, 14) if is_template else (3, 12)
            case cst.Index(star="*"):
                return node.with_changes(star=None, whitespace_after_star=None), (3, 11)
            case cst.Annotation(annotation=cst.StarredElement() as starred):
                return node.with_changes(annotation=starred.value), (3, 11)
        return None

    def _is_accepted(self, expression: cst.CSTNode) -> bool:
        try:
            ast.parse(f"({self._code_of(expression)})")
        except SyntaxError:
            return False
        return True

    def _line_breaks(self, node: cst.CSTNode) -> str:
        return "\n" * self._code_of(node).count("\n")

    def _unknown_value(self, node: cst.CSTNode) -> cst.BaseExpression:
        return cst.parse_expression(f"{UNKNOWN_VALUE}({self._line_breaks(node)})")

    def _assignment(self, names: list[str], node: cst.CSTNode) -> cst.Assign:
        return cst.Assign([cst.AssignTarget(cst.Name(name)) for name in names], self._unknown_value(node))

    def _bound_name(self, alias: cst.ImportAlias) -> str:
        return alias.evaluated_alias or alias.evaluated_name.partition(".")[0]

    def _without_type_parameters(self, node: cst.FunctionDef | cst.ClassDef) -> cst.CSTNode:
        assert node.type_parameters is not None
        continued_lines = self._line_breaks(node.type_parameters).replace("\n", "\\\n")
        return node.with_changes(type_parameters=None, whitespace_after_name=cst.SimpleWhitespace(continued_lines))

    def _needs_of_parameters(self, parameters: cst.TypeParameters | None) -> PythonVersion:
        has_default = parameters is not None and any(parameter.default for parameter in parameters.params)
        return (3, 13) if has_default else (3, 12)
