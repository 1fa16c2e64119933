"""rapids-build-backend: it edits pyproject.toml for one CUDA version, and calls the backend that its table names."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from nslint.backends.project import Project
from nslint.backends.refusals import refusal
from nslint.backends.settings import doubt_at, no_reader_for
from nslint.model.distribution import Distribution
from nslint.model.names import MODULE_SUFFIXES

_TABLE = ("tool", "rapids-build-backend")


def unwrapped(project: Project, known: Collection[str]) -> Project:
    """The project as if it named its real backend, and all that the build requires, under `[build-system]`."""
    system, table = project.pyproject.table("build-system"), project.pyproject.table(*_TABLE)
    backend = table.string("build-backend")
    if not backend:
        hint = 'name the backend that does the work there, such as "setuptools.build_meta"'
        raise refusal(table, "build-backend", "is missing, so the project does not build", hint)
    if backend not in known:
        raise no_reader_for(backend, table)
    requires = [*(system.strings("requires") or ()), *(table.strings("requires") or ())]
    values = {**system.values, "build-backend": backend, "requires": requires}
    return project._replace(pyproject=project.pyproject.with_value("build-system", values))


def as_wrapped(distribution: Distribution, project: Project) -> Distribution:
    """Allow for the requirements that are written anew from dependencies.yaml, and for the files with git's commit."""
    table = project.pyproject.table(*_TABLE)
    writes_module = any(name.endswith(MODULE_SUFFIXES) for name in table.strings("commit-files") or ())
    doubts = [doubt_at(project, table, "commit-files", "makes the build write a module")] if writes_module else []
    return replace(
        distribution,
        metadata=distribution.metadata._replace(requires_known=False, extras_known=False),
        selection=distribution.selection._replace(data_files_known=False),
        doubts=(*distribution.doubts, *doubts),
    )
