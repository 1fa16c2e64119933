"""What nslint raises when it cannot do its job."""

from __future__ import annotations


class NslintError(Exception):
    """Bad usage, configuration or input. The command prints the message and exits with status 2."""


class FileError(NslintError):
    """One file cannot be read or understood. In a distribution this becomes an `undetermined` finding."""

    def __init__(self, path: str, reason: str, line: int = 1, hint: str = "") -> None:
        super().__init__(path, reason, line, hint)
        self.path = path
        self.reason = reason
        self.line = line
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.reason}" + (f"\n{self.hint}" if self.hint else "")
