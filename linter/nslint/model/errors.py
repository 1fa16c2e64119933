"""What nslint raises when it cannot do its job."""

from __future__ import annotations


class NslintError(Exception):
    """Bad usage, configuration or input. The command prints the message and exits with status 2.

    Each argument is one line. A line break inside one comes from a user's name, and the command escapes it.
    """

    @property
    def lines(self) -> list[str]:
        return [str(line) for line in self.args if line]

    def __str__(self) -> str:
        return "\n".join(self.lines)


class FileError(NslintError):
    """One file cannot be read or understood. In a distribution this becomes an `undetermined` finding."""

    def __init__(self, path: str, reason: str, line: int = 1, hint: str = "", *, helper: str = "") -> None:
        super().__init__(path, reason, line, hint)
        self.path = path
        self.reason = reason
        self.line = line
        self.hint = hint
        self.helper = helper  # the module, plugin or backend that causes it, which other projects may use as well

    @property
    def lines(self) -> list[str]:
        return [f"{self.path}:{self.line}: {self.reason}", *filter(None, [self.hint])]


class MalformedFileError(FileError):
    """A file breaks the rules of its format, so its own tools refuse it too."""
