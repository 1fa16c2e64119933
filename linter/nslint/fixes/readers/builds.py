"""The build files that name an `__init__.py`.

A script can put a path together in any way. So a mention counts unless it is plainly of another folder's file.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from nslint.backends.project import PROJECT_FILES
from nslint.fixes.readers.scripts import ScriptFileUse, build_scripts, plain_text, read_or_empty, reading_of
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.paths import ROOT, ancestors, basename, is_within, parent, prefix, relative
from nslint.repository import Repository

_INIT = "__init__.py"
_FILE_NAME = r"\b__init__\b(?!\(|\.py\w|\.__)"  # with or without `.py`; not the method
# With the folder before it, where that is spelt out: `acme/__init__.py`, `'acme', '__init__.py'` and the like.
_MENTION = re.compile(r"(?:(?<![\w.%}$@-])(?P<folder>[\w-]+)(?:/|\\+|/?'\)?(?:, | / | \+ )'/?))?" + _FILE_NAME)
_NATIVE_BUILD_FILES = ("meson.build", "CMakeLists.txt", ".cmake")
_TOOL_FILE = re.compile(
    r".*\.(toml|cfg|ini|sh|ya?ml|mk|spec|bazel|bzl)|.*Makefile|.*Dockerfile.*|Containerfile|BUILD|[Jj]ustfile"
)


class BuildReader(NamedTuple):
    path: str
    reading: ScriptFileUse = ScriptFileUse()
    is_readable: bool = True  # a file that cannot be read is taken to name it


class _Mentions(NamedTuple):
    """What one file says of `__init__.py` files."""

    text: str
    folders: list[str | None]  # of each mention; None where it is not spelt out


class _PossibleReader(NamedTuple):
    """A file that could name the `__init__.py`."""

    path: str
    may_compute_paths: bool  # then a mention with no folder counts too


class BuildReaders:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._tree = repository.tree
        self._mentions: dict[str, _Mentions | None] = {}

    def of(self, path: str, owner: Distribution) -> list[BuildReader]:
        """Return the build files that name an `__init__.py` of a distribution, or that may."""
        scripts = build_scripts(self._tree, owner.path)
        candidates = [_PossibleReader(script, may_compute_paths=True) for script in scripts]
        candidates += self._other_files(path, owner)
        files = dict.fromkeys(candidate.path for candidate in candidates if self._names_it(candidate, path, owner))
        readers = [BuildReader(file, self._reading(file, scripts)) for file in files]
        for file, _ in candidates:
            if self._is_unreadable(file):
                use = ScriptFileUse(tolerates_new_line=file not in scripts)
                readers.append(BuildReader(file, use, is_readable=False))
        if self._is_read_by_flit(path, owner):
            readers.append(BuildReader(owner.project_file))
        return readers

    def _other_files(self, path: str, owner: Distribution) -> Iterator[_PossibleReader]:
        shipped, around = set(owner.files.values()), set(ancestors(path))
        for file in self._tree.walk(owner.path):
            if file.endswith(_NATIVE_BUILD_FILES):
                yield _PossibleReader(file, may_compute_paths=parent(file) in around)
            elif _is_tool_file(relative(file, owner.path)) and file not in shipped:
                yield _PossibleReader(file, may_compute_paths=parent(file) == parent(path))
        for file in self._outward_mentions.get(basename(owner.path), ()):
            yield _PossibleReader(file, may_compute_paths=False)

    def _names_it(self, candidate: _PossibleReader, path: str, owner: Distribution) -> bool:
        if (mentions := self._mentions_in(candidate.path)) is None:
            return False
        if basename(parent(path)) in mentions.folders:
            return True
        return candidate.may_compute_paths and self._may_mean(mentions, path, owner)

    def _reading(self, file: str, scripts: list[str]) -> ScriptFileUse:
        """Return how a script treats the files it opens. A build's scripts count as one: one may name, another run."""
        if not file.endswith(".py"):
            return ScriptFileUse()
        program = scripts if file in scripts else [file]
        return reading_of("\n".join(plain_text(self._read(script), script) for script in program))

    @cached_property
    def _outward_mentions(self) -> dict[str, list[str]]:
        """Word -> the project files, and the root's tool files, that have it on one line with `__init__.py`."""
        folders = {*self._repository.pyprojects, *(member.path for member in self._repository.distributions)}
        paths = {prefix(folder) + name for folder in folders for name in PROJECT_FILES}
        paths.update(filter(_TOOL_FILE.fullmatch, self._tree.listdir(ROOT).files))
        files: dict[str, list[str]] = {}
        for file in sorted(paths):
            if mentions := self._mentions_in(file):
                lines = (line for line in mentions.text.splitlines() if _INIT in line)
                for word in {word for line in lines for word in re.findall(r"[\w.-]+", line)}:
                    files.setdefault(word, []).append(file)
        return files

    def _may_mean(self, mentions: _Mentions, path: str, owner: Distribution) -> bool:
        """Whether a path that a script computes may lead to this `__init__.py`.

        A script's only computed path mostly leads to `__version__`, and so not to a file that lacks it.
        """
        computed = mentions.folders.count(None)
        if computed != 1 or "__version__" not in mentions.text or b"version" in self._read(path).lower():
            return computed > 0
        others = (source for source in owner.files.values() if basename(source) == _INIT)
        return not any(b"__version__" in self._read(source) for source in others)

    def _is_read_by_flit(self, path: str, owner: Distribution) -> bool:
        """Whether flit takes a dynamic description or version from this `__init__.py`."""
        pyproject = self._repository.pyprojects.get(owner.path)
        if not owner.backend.startswith("flit") or pyproject is None:
            return False
        project = pyproject.values.get("project")
        is_dynamic = not isinstance(project, dict) or any(
            key in (project.get("dynamic") or ()) for key in ("description", "version")
        )
        return is_dynamic and all(is_within(source, parent(path)) for source in owner.importable_files().values())

    def _mentions_in(self, file: str) -> _Mentions | None:
        if file not in self._mentions:
            self._mentions[file] = _find_mentions(file, self._read(file))
        return self._mentions[file]

    def _is_unreadable(self, file: str) -> bool:
        try:
            self._tree.read(file)
        except FileError:
            return True
        return False

    def _read(self, file: str) -> bytes:
        return read_or_empty(self._tree, file)


def _is_tool_file(path: str) -> bool:
    """Whether a path, as seen from its project, is a script or some tool's settings near the top."""
    is_near_top = path.count("/") <= 1 and not parent(path).startswith("test")
    return is_near_top and (path.endswith(".py") or _TOOL_FILE.fullmatch(basename(path)) is not None)


def _find_mentions(file: str, source: bytes) -> _Mentions | None:
    if b"__init__" not in source or not re.search(_FILE_NAME.encode(), source):
        return None
    text = plain_text(source, file)
    lines = (line for line in text.split("\n") if "__init__" in line)  # the pattern is slow over a whole file
    return _Mentions(text, [mention["folder"] for line in lines for mention in _MENTION.finditer(line)])
