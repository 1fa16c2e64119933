"""The Python files that a project's build runs, and how they treat the files that they open."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from nslint.files.tree import Tree
from nslint.model.errors import FileError
from nslint.model.paths import ancestors, prefix
from nslint.pysource.parsing import parse_python

_ENTRY_SCRIPTS = ("setup.py", "hatch_build.py", "pdm_build.py", "build.py")
# versioneer's copy of itself names an `__init__.py` only for its own `install` command.
_NEVER_HELPERS = (*_ENTRY_SCRIPTS, "versioneer.py", "__init__.py")

_EXECUTES = re.compile(
    r"\b(exec|eval|execfile|run_path|load_source|SourceFileLoader|spec_from_file_location)\(|(from|import) __init__\b"
)
_SEARCHES = re.compile(r"\b(search|findall|finditer|startswith|get_docstring|ast\.parse)\(|\bfor \w*line\w* in ")
_COUNTS_FROM_THE_TOP = re.compile(
    r"\breadline\(\)|\b(readlines\(\)|body)\[|\bmatch\(.*\bread(_text)?\("
    r"|\bread(_text)?\([^()]*\)(\.strip\(\))?\.(split|splitlines|partition)\([^()]*\)\["
)


class ScriptFileUse(NamedTuple):
    """How some scripts treat a Python file that they open."""

    executes: bool = False  # they run it outside its package, where `__path__` is not defined
    tolerates_new_line: bool = True


def reading_of(code: str) -> ScriptFileUse:
    executes = _EXECUTES.search(code) is not None
    finds_its_line = executes or _SEARCHES.search(code) is not None
    return ScriptFileUse(executes, finds_its_line and not _COUNTS_FROM_THE_TOP.search(code))


def build_scripts(tree: Tree, project: str) -> list[str]:
    """Return the scripts that a backend runs, and the helpers that they or pyproject.toml name."""
    scripts = [path for name in _ENTRY_SCRIPTS if tree.is_file(path := prefix(project) + name)]
    unread = [*scripts, prefix(project) + "pyproject.toml"]
    while unread:
        for helper in _helpers(tree, project, read_or_empty(tree, unread.pop()).decode(errors="replace")):
            if helper not in scripts:
                scripts.append(helper)
                unread.append(helper)
    return scripts


def plain_text(source: bytes, path: str) -> str:
    """Return a file's text without comments, and with one kind of quotes."""
    if path.endswith(".py"):
        with suppress(FileError, RecursionError):
            return ast.unparse(parse_python(source, path))
    return re.sub(r"(?m)^[ \t]*#.*", "", source.decode(errors="replace")).replace('"', "'")


def read_or_empty(tree: Tree, path: str) -> bytes:
    try:
        return tree.read(path) if tree.is_file(path) else b""
    except FileError:
        return b""


def _helpers(tree: Tree, project: str, text: str) -> Iterator[str]:
    """The modules that the text names, in the folders that it names. With `sys.path` it can reach outer ones too."""
    words = set(re.findall(r"\w+", text))
    for start in (project, *ancestors(project)) if "sys.path" in text else (project,):
        subfolders = (prefix(start) + name for name in sorted(words.intersection(tree.listdir(start).folders)))
        for folder in (start, *subfolders):
            for name in sorted(tree.listdir(folder).files):
                if name.endswith(".py") and name.removesuffix(".py") in words and name not in _NEVER_HELPERS:
                    yield prefix(folder) + name
