"""Backends that a project keeps in its own tree (`backend-path`), which mostly pass the work on to a known one."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator

from nslint.backends.project import Project
from nslint.backends.scripts import read_script
from nslint.backends.settings import no_reader_for
from nslint.model.distribution import Doubt
from nslint.pysource.actions import imports_anywhere
from nslint.pysource.parsing import parse_python


def wrapped_backend(project: Project, known: Collection[str]) -> tuple[str, list[Doubt]]:
    """The one known backend that the project's own imports, and the doubts about what that does besides."""
    system = project.pyproject.table("build-system")
    stem = project.backend.replace(".", "/")
    folders = system.strings("backend-path") or ()
    paths = (project.path(folder, file) for folder in folders for file in (f"{stem}/__init__.py", f"{stem}.py"))
    if path := next(filter(project.tree.is_file, paths), None):
        wrapped = set(_imported(parse_python(project.tree.read(path), path))).intersection(known)
        if len(wrapped) == 1:
            return next(iter(wrapped)), read_script(project, path, harmless=wrapped).doubts
    raise no_reader_for(project.backend, system)


def _imported(module: ast.Module) -> Iterator[str]:
    for statement, _ in imports_anywhere(module):
        if not statement.level:
            yield statement.module
            yield from (f"{statement.module}.{name}" for name in statement.names)
