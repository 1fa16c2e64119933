"""Tell whether two modules differ in more than comments, layout, quotes and docstrings."""

from __future__ import annotations

import ast
import re
from collections.abc import Hashable

from nslint.model.errors import FileError
from nslint.pysource.parsing import parse_python
from nslint.pysource.path_effect import substance

_LONG_STRING = rb'"""[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*"""'
_SHORT_STRING = rb'"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
_STRINGS = b"|".join(form.replace(b'"', quote) for form in (_LONG_STRING, _SHORT_STRING) for quote in (b'"', b"'"))
_NOT_CODE = rb"\#[^\r\n]*|" + _STRINGS
# Any other letter can be part of a string's prefix, of a number or of `pass`, all of which can be written otherwise.
_TELLING = b"ghiklmnqvwyzGHIKLMNQVWYZ"
_UNTELLING = bytes(set(range(256)).difference(_TELLING))


def outline(source: bytes) -> Hashable:
    """Some letters of a module's names, in order. Where these differ so does the code, and no slow parse is needed."""
    return re.sub(_NOT_CODE, b"", source, flags=re.DOTALL).translate(None, _UNTELLING)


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
        return outline(source)  # it may be of a newer Python: what cannot be told apart counts as the same
