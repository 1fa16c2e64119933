"""What one Dockerfile copies, installs and starts. Each answer is kept, since thousands of projects may share it."""

from __future__ import annotations

import re
from functools import cached_property, lru_cache

from nslint.discovery.signs import WORD, bytes_of, uncommented
from nslint.files.tree import Tree
from nslint.model.names import normalise

_CONTINUED_LINE = r"\\[ \t]*\n"
_PIP_ARGUMENTS = r"(?:pip[\d.x]*|uv tool)(?: +-\S+)* +install([^\n&;|]*)"
_BY_PROJECT_MANAGER = r"\b(?:uv|poetry|pdm) (?:sync|install)\b"
# `uv export` passes `--no-editable` on to the project too, unless it is told to leave that out.
_NOT_EDITABLE = r"(?:^|[&;|])(?![^\n&;|]*--no-emit-(?:project|workspace))[^\n&;|]*(?:--no-editable|UV_NO_EDITABLE)"


def read_dockerfile(tree: Tree, path: str) -> Dockerfile:
    return _parsed(bytes_of(tree, path))


def _programs_in(command: str) -> set[str]:
    """The words that may name a program. What follows `-m` is a module, and a path outside `bin` may be a folder."""
    return {word.rpartition("bin/")[2] for word in WORD.findall(re.sub(r"""-m[\s"',]+[\w.]+""", "", command))}


class Dockerfile:
    def __init__(self, source: bytes) -> None:
        self._text = re.sub(_CONTINUED_LINE, " ", uncommented(source))

    @cached_property
    def names(self) -> set[str]:
        """Its words, with each part of a path on its own."""
        return {part for word in WORD.findall(self._text) for part in word.split("/")}

    @cached_property
    def folders(self) -> set[str]:
        """The folders that it copies or goes into, or has in a variable, with each shorter ending of their paths."""
        lines = self._all(r"^[ \t]*(?:COPY|ADD|WORKDIR)\b(.*)") + self._all(r"_(?:PATH|DIR)=(\S+)")
        paths = {word.rstrip("/") for line in lines for word in line.split()}
        parts = (path.split("/") for path in paths | {path.removesuffix("/src") for path in paths})
        return {"/".join(names[start:]) for names in parts for start in range(len(names))}

    @cached_property
    def synced_members(self) -> set[str]:
        """The normalised names of the members of a uv workspace that it installs one by one."""
        return set(map(normalise, self._all(r"\buv sync\b[^\n&;|]*--package[ =]([\w.-]+)")))

    @cached_property
    def started(self) -> set[str]:
        return {program for line in self._all(r"^(?:CMD|ENTRYPOINT)\b(.*)") for program in _programs_in(line)}

    @cached_property
    def starts_script(self) -> bool:
        """Such a script may start anything."""
        return any(program.endswith(".sh") for program in self.started)

    @cached_property
    def installs_wheel(self) -> bool:
        """After a plain `pip install .`, an image may still run the sources that it has copied."""
        return bool(self._all(_NOT_EDITABLE)) or any(word.endswith("whl") and "*" in word for word in self._pip_words)

    @cached_property
    def uses_sources(self) -> bool:
        is_editable = not self._pip_words.isdisjoint(("-e", "--editable"))
        return is_editable or bool(self._all(f"PYTHONPATH|{_BY_PROJECT_MANAGER}"))

    @cached_property
    def installs_project(self) -> bool:
        """By a project manager, or by giving pip the project's folder: `.`, `".[extra]"` or the place of its copy."""
        copies = self._all(r"^[ \t]*(?:COPY|ADD)\s+(?:--\S+\s+)*\./?\s+(\S+)")
        targets = {word.partition("[")[0].rstrip("/") for word in self._pip_words}
        is_given_to_pip = not targets.isdisjoint({".", *(place.rstrip("/") for place in copies)})
        return is_given_to_pip or bool(self._all(_BY_PROJECT_MANAGER))

    @cached_property
    def installs_more(self) -> bool:
        """Whether a list or a workspace brings more than a project file requires."""
        return bool(self._all(r"--all-packages|PYTHONPATH| -r | --requirement"))

    @cached_property
    def _pip_words(self) -> set[str]:
        return {word.strip("'\")") for arguments in self._all(_PIP_ARGUMENTS) for word in arguments.split()}

    def _all(self, pattern: str) -> list[str]:
        return re.findall(pattern, self._text, re.MULTILINE)


_parsed = lru_cache(maxsize=256)(Dockerfile)
