"""Parse Python source, without running it."""

from __future__ import annotations

import ast
import operator
import sys
import warnings
from collections.abc import Callable
from typing import Any

from nslint.model.errors import FileError, MalformedFileError
from nslint.model.settings import PythonVersion

COMPARISONS: dict[type[ast.cmpop], Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, container: item in container,
    ast.NotIn: lambda item, container: item not in container,
}
UNKNOWN_VALUE = "__newer_syntax__"  # a call of this stands for what the running Python has no syntax for
OWN_PYTHON = sys.version_info[:2]
_OLDEST_GRAMMAR = (3, 7)  # that `ast` can be held to


def parse_python(source: bytes, path: str, python: PythonVersion | None = None) -> ast.Module:
    """A file's syntax tree. MalformedFileError if `python` refuses the file, or by default if every Python does.

    Given bytes, the parser itself honours a BOM and a coding line, as an import does.
    """
    try:
        return _parse_any_syntax(source, python)
    except SyntaxError as error:
        version = " {}.{}".format(*python) if python else ""
        reason = f"the file is not valid Python{version}: {error.msg}"
        raise MalformedFileError(path, reason, error.lineno or 1, "correct it") from None
    except ValueError as error:
        raise MalformedFileError(path, f"the file is not valid Python: {error}") from None
    except RecursionError:
        raise FileError(path, "the file is nested too deeply for Python's parser") from None
    except MemoryError:  # the parser raises this for its own stack too
        raise FileError(
            path, "Python's parser ran out of memory: the file is too large, or nested too deeply"
        ) from None


def _parse_any_syntax(source: bytes, python: PythonVersion | None) -> ast.Module:
    if python and python <= OWN_PYTHON:
        return _parse(source, max(python, _OLDEST_GRAMMAR))
    try:
        return _parse(source)
    except SyntaxError as error:
        if error.msg.startswith("too many"):  # such nesting would overflow libcst's stack
            raise
        from nslint.pysource.newer_syntax import in_older_syntax  # libcst takes a third of a second to import

        rewritten = in_older_syntax(source)
        if rewritten is None or (python and rewritten.needs > python):
            raise
        return _parse(rewritten.source)


def _parse(source: bytes, python: PythonVersion | None = None) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # invalid escapes in the checked code are not ours to report
        return ast.parse(source, feature_version=python)
