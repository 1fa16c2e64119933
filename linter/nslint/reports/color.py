"""Whether to use colour, decided in CPython's own order."""

from __future__ import annotations

from collections.abc import Mapping
from typing import IO


def wants_color(flag: str, stream: IO[str] | None, environ: Mapping[str, str]) -> bool:
    """`flag` is `auto`, `always` or `never`. `stream` is None for output that goes to a file."""
    if flag != "auto":
        return flag == "always"
    if environ.get("NO_COLOR"):
        return False
    if environ.get("FORCE_COLOR"):
        return True
    return environ.get("TERM") != "dumb" and stream is not None and stream.isatty()
