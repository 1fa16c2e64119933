"""What may serve as a level's template."""

from __future__ import annotations

from nslint.files.python import parse_python
from nslint.imports.code import classify
from nslint.model.errors import FileError


def is_stub(text: str) -> bool:
    """Whether it extends the path and no more: only one portion's `__init__.py` runs, so other code would be lost."""
    try:
        code = classify(parse_python(text.encode(), "template"))
    except FileError:
        return False
    return code.effect == "extends" and not code.matters
