"""Parse Python source, without running it."""

from __future__ import annotations

import ast
import sys
import warnings

from nslint.model.errors import FileError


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
