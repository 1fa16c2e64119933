"""Tell whether two modules differ in more than comments, layout, quotes and docstrings."""

from __future__ import annotations

import ast
import re
from collections.abc import Hashable

from nslint.files.python import parse_python
from nslint.imports.code import substance
from nslint.model.errors import FileError

_STRING = rb"""\'\'\'.*?\'\'\'|\"\"\".*?\"\"\"|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*\""""
_WORD = rb"\#[^\r\n]*|\\.|\b[bBfFrRtTuU]{1,2}(?=['\"])|%s|\d\w*|pass\b|([A-Za-z_]\w*)" % _STRING


def outline(source: bytes) -> Hashable:
    """The names in a module, in order. Where these differ so does the code, and the slow parse is not needed."""
    return b"".join(re.findall(_WORD, source, re.DOTALL))


def fingerprint(source: bytes) -> Hashable:
    try:
        module = parse_python(source, "")
        for node in ast.walk(module):
            if isinstance(node, (ast.Module, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
                node.body = [statement for statement in node.body if substance(statement) != "empty"]
            elif isinstance(node, ast.Constant):
                node.kind = None
        return ast.dump(module)
    except (FileError, RecursionError):
        return source
