"""Hold a pasted traceback against the files: where it leads, and whether it comes from here."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from nslint.diagnosis.tracebacks import ShownFailure, ShownFrame, statements_in
from nslint.installed.shell import Shell
from nslint.model.diagnoses import ImportCause, ImportLine

_FOLDER_OF_PACKAGES = re.compile(r".*[/\\](?:site|dist)-packages(?=[/\\])")


def lines_leading_to(shell: Shell, shown: ShownFailure, module: str) -> tuple[ImportLine, ...]:
    """The import statements of the traceback, as far as the one that asks for the module."""
    lines: list[ImportLine] = []
    for frame in shown.frames:
        is_last = frame is shown.frames[-1] and shown.is_absence
        written = [statement.written for statement in statements_in(frame.source)]
        if (written or is_last) and not frame.path.startswith("<"):
            is_asked = is_last or module in written
            lines.append(ImportLine(shell.tree.path(frame.path), frame.line, module if is_asked else written[0]))
            if is_asked:
                break
    return tuple(lines)


def is_from_here(shell: Shell, shown: ShownFailure) -> bool:
    """Whether the traceback shows this Python's packages, and these files as they are now."""
    frames = [frame for frame in shown.frames if not frame.path.startswith("<")]
    return (
        bool(frames)
        and not _other_packages(shell, shown)
        and all(_reads_the_same(shell, shown_frame) for shown_frame in frames)
    )


def shown_cause(shell: Shell, shown: ShownFailure) -> ImportCause:
    """Return the cause as the traceback has it, for an error that only running the code shows."""
    frame = next(frame for frame in reversed(shown.frames) if not frame.path.startswith("<"))
    path = shell.tree.path(frame.path)
    message = f"the traceback shows that {path}:{frame.line} raises {shown.error}"
    if shown.is_absence:
        return ImportCause("missing-name", message, path, "correct the import, or install a version that has it")
    return ImportCause("broken-module", message, path, "mend that error: Python does find the module")


def notes_on(shell: Shell, shown: ShownFailure, imports: bool | None) -> Iterator[str]:
    if other := _other_packages(shell, shown):
        yield f"The traceback comes from another Python, whose packages are in {other}. To ask about that, pass --venv."
    elif imports:
        yield "The error that you gave comes from another Python or working directory, or from before a change."
    if shown.script and shell.script is None:
        yield f"The traceback's script, {shown.script}, is not here, so this answers for the working directory."


def _other_packages(shell: Shell, shown: ShownFailure) -> str | None:
    searched = [location.place for location in shell.python.startup.sys_path.items]
    folders = (match[0] for frame in shown.frames if (match := _FOLDER_OF_PACKAGES.match(frame.path)))
    return next(
        (folder for folder in folders if not any(shell.is_same_place(folder, place) for place in searched)), None
    )


def _reads_the_same(shell: Shell, frame: ShownFrame) -> bool:
    if not os.path.isfile(frame.path):
        return False
    lines = shell.tree.read(shell.tree.path(frame.path)).decode("utf-8-sig", "replace").splitlines()
    return [line.strip() for line in lines[frame.line - 1 : frame.line]] == [frame.source]
