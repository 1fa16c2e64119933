"""The build files that name an `__init__.py`.

A script can put a path together in any way. So a mention counts unless it is plainly of another folder's file.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from nslint.backends.project import PROJECT_FILES
from nslint.files.python import parse_python
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.paths import ancestors, basename, is_within, parent, prefix
from nslint.repository import Repository

_INIT = "__init__.py"
# With the folder before it, where that is spelt out: `acme/__init__.py`, `'acme', '__init__.py'` and the like.
_MENTION = re.compile(r"""(?:(?<![\w.%}$@-])(?P<folder>[\w-]+)(?:/|\\+|/?'\)?(?:, | / | \+ )'/?))?__init__\.py\b""")
_BUILD_SCRIPTS = ("setup.py", "hatch_build.py", "pdm_build.py", "build.py")
_NATIVE_BUILD_FILES = ("meson.build", "CMakeLists.txt")
_OTHER_SUFFIXES = (".py", ".toml", ".cfg", ".cmake", "Makefile")
_EXECUTES = re.compile(r"\b(exec|execfile|run_path|load_source|SourceFileLoader|spec_from_file_location)\(")
# Ways to read a file that do not depend on where in it a line stands.
_SEARCHES = re.compile(r"\b(search|findall|finditer|startswith|get_docstring|ast\.parse)\(|\bfor \w*line\w* in ")


class BuildReader(NamedTuple):
    path: str
    executes: bool = False  # it runs the file outside its package, where `__path__` is not defined
    tolerates_new_line: bool = True


class _Mentions(NamedTuple):
    """What one file says of `__init__.py` files."""

    reader: BuildReader
    text: str
    folders: list[str | None]  # of each mention; None where it is not spelt out


class BuildReaders:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._tree = repository.tree
        self._mentions: dict[str, _Mentions | None] = {}

    def of(self, path: str, owner: Distribution) -> list[BuildReader]:
        folder = basename(parent(path))
        own = [(file, is_script or parent(file) == parent(path)) for file, is_script in self._own_files(path, owner)]
        foreign = [(file, False) for file in self._outward_mentions.get(basename(owner.path), ())]
        readers = [
            mentions.reader
            for file, may_compute_paths in (*own, *foreign)
            if (mentions := self._mentions_in(file))
            and (folder in mentions.folders or (may_compute_paths and self._may_mean(mentions, path, owner)))
        ]
        return [*readers, BuildReader(owner.project_file)] if self._is_read_by_flit(path, owner) else readers

    def _scripts(self, owner: Distribution) -> list[str]:
        """The Python files that a build runs: those that a backend knows, and the neighbours that they name."""
        names = sorted(name for name in self._tree.listdir(owner.path).files if name.endswith(".py"))
        entry_files = (prefix(owner.path) + name for name in (*_BUILD_SCRIPTS, "pyproject.toml") if names)
        words = {word for file in entry_files for word in re.findall(rb"\w+", self._read(file))}
        # versioneer's copy of itself names the file only for its own `install` command.
        used = (name for name in names if name in _BUILD_SCRIPTS or name[:-3].encode(errors="replace") in words)
        return [prefix(owner.path) + name for name in used if name not in ("versioneer.py", _INIT)]

    def _own_files(self, path: str, owner: Distribution) -> Iterator[tuple[str, bool]]:
        """Each file of the project that could name the file, and whether it is a script of the build."""
        scripts = self._scripts(owner)
        for folder in ancestors(path):
            if is_within(folder, owner.path):
                scripts += filter(self._tree.is_file, (prefix(folder) + name for name in _NATIVE_BUILD_FILES))
        yield from ((script, True) for script in scripts)
        shipped = set(owner.files.values())
        subfolders = (prefix(owner.path) + name for name in sorted(self._tree.listdir(owner.path).folders))
        for folder in (owner.path, *(each for each in subfolders if not basename(each).startswith("test"))):
            files = (prefix(folder) + name for name in sorted(self._tree.listdir(folder).files))
            yield from ((file, False) for file in files if file.endswith(_OTHER_SUFFIXES) and file not in shipped)

    @cached_property
    def _outward_mentions(self) -> dict[str, list[str]]:
        """Word -> the project files that have it on one line with `__init__.py`. Siblings share a version that way."""
        files: dict[str, list[str]] = {}
        folders = {*self._repository.pyprojects, *(each.path for each in self._repository.distributions)}
        for file in sorted(prefix(folder) + name for folder in folders for name in PROJECT_FILES):
            if mentions := self._mentions_in(file):
                lines = (line for line in mentions.text.splitlines() if _INIT in line)
                for word in {word for line in lines for word in re.findall(r"[\w.-]+", line)}:
                    files.setdefault(word, []).append(file)
        return files

    def _may_mean(self, mentions: _Mentions, path: str, owner: Distribution) -> bool:
        """A script's only computed path mostly leads to `__version__`, and so not to a file that lacks it."""
        computed = mentions.folders.count(None)
        if computed != 1 or "__version__" not in mentions.text or b"version" in self._read(path).lower():
            return computed > 0
        others = (source for source in owner.files.values() if basename(source) == _INIT)
        return not any(b"__version__" in self._read(source) for source in others)

    def _is_read_by_flit(self, path: str, owner: Distribution) -> bool:
        """flit takes a dynamic description or version from the `__init__.py` of the module that it builds."""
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
            source = self._read(file)
            self._mentions[file] = _find_mentions(file, source) if _INIT.encode() in source else None
        return self._mentions[file]

    def _read(self, file: str) -> bytes:
        try:
            return self._tree.read(file) if self._tree.is_file(file) else b""
        except FileError:
            return b""


def _find_mentions(file: str, source: bytes) -> _Mentions:
    reader = BuildReader(file)
    text = re.sub(r"(?m)^[ \t]*#.*", "", source.decode(errors="replace")).replace('"', "'")
    if file.endswith(".py"):
        with suppress(FileError, RecursionError):
            text = ast.unparse(parse_python(source, file))  # one spelling, and no comments
        executes = _EXECUTES.search(text) is not None
        reader = BuildReader(file, executes, executes or _SEARCHES.search(text) is not None)
    return _Mentions(reader, text, [mention["folder"] for mention in _MENTION.finditer(text)])
