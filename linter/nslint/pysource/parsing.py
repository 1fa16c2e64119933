"""Parse Python source, without running it."""

from __future__ import annotations

import ast
import operator
import sys
import warnings
from collections.abc import Callable
from typing import Any

from nslint.model.errors import FileError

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


def parse_python(source: bytes, path: str) -> ast.Module:
    """Given bytes, the parser itself honours a BOM and a coding line, as an import does."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # invalid escapes in the checked code are not ours to report
            return ast.parse(source)
    except SyntaxError as error:
        version = "{}.{}".format(*sys.version_info)
        hint = "correct it; or, if it is written for a newer Python, run nslint with that one"
        raise FileError(path, f"the file is not valid Python {version}: {error.msg}", error.lineno or 1, hint) from None
    except ValueError as error:
        raise FileError(path, f"the file is not valid Python: {error}") from None
    except (RecursionError, MemoryError):
        raise FileError(path, "the file is nested too deeply for Python's parser") from None
