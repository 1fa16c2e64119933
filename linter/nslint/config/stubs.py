"""What may serve as a level's template."""

from __future__ import annotations

from nslint.model.errors import FileError
from nslint.pysource.parsing import parse_python
from nslint.pysource.path_effect import classify


def is_stub(text: str) -> bool:
    """Whether it extends the path and no more: only one portion's `__init__.py` runs, so other code would be lost."""
    try:
        code = classify(parse_python(text.encode(), "template"))
    except FileError:
        return False
    return code.effect == "extends" and not code.matters
