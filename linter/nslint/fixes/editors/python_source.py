"""Edit an `__init__.py` or a setup.py with libcst, and parse the result again before it is trusted."""

from __future__ import annotations

import ast

import libcst as cst

from nslint.fixes.editors.comments import comment_texts
from nslint.fixes.editors.init_file import with_extension
from nslint.fixes.editors.python_meaning import encoding_of, finder_names, intended_module, plan_extension, refusal
from nslint.fixes.editors.setup_py import DropNamespacePackages, FindNamespaces
from nslint.fixes.edits import Edit, EditAction
from nslint.model.errors import FileError
from nslint.pysource.parsing import parse_python


def edit_python(edit: Edit, source: bytes) -> bytes:
    """Return the edited source. Raise FileError unless it means just what is intended and has every comment."""
    intended = intended_module(edit, source)
    if intended is None:
        return source
    encoding = encoding_of(source, edit.path)
    text = source.decode(encoding)
    try:
        # libcst overlooks a last line end that is a lone CR, or that follows a comment's backslash.
        before = cst.parse_module(text).with_changes(has_trailing_newline=text.endswith(("\n", "\r")))
        after = _changed(before, edit, parse_python(source, edit.path))
        result = after.code.encode(encoding)
        is_as_intended = ast.dump(parse_python(result, edit.path)) == ast.dump(intended)
        if is_as_intended and comment_texts(before) <= comment_texts(after):
            return result
    except (cst.ParserSyntaxError, cst.CSTValidationError, UnicodeError, RecursionError, FileError):
        pass
    raise refusal(edit.path)


def _changed(module: cst.Module, edit: Edit, syntax: ast.Module) -> cst.Module:
    if edit.action is EditAction.EXTEND:
        return with_extension(module, plan_extension(edit, syntax))
    if edit.action is EditAction.FIND_NAMESPACES:
        return module.visit(FindNamespaces(edit, finder_names(syntax)))
    return module.visit(DropNamespacePackages())
