"""One reader per build backend. Each is a module with `read(project: Project) -> Distribution`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib import import_module

from nslint.backends.project import Project
from nslint.backends.refusals import BuildError, judge_wrong_type, weighed
from nslint.backends.settings import stating_hint
from nslint.files.toml import WrongTypeError
from nslint.model.distribution import Distribution

# `build-backend`, up to its colon -> its reader's module. A reader is imported only if the repository needs it.
_READERS = {
    "setuptools.build_meta": "setuptools",
    "pbr.build": "setuptools",
    "hatchling.build": "hatchling",
    "poetry.core.masonry.api": "poetry",
    "poetry.masonry.api": "poetry",
    "poetry_dynamic_versioning.backend": "poetry",
    "flit_core.buildapi": "flit",
    "flit.buildapi": "flit",
    "flit_scm": "flit",
    "pdm.backend": "pdm",
    "uv_build": "uv",
    "maturin": "maturin",
    "scikit_build_core.build": "scikit_build",
    "mesonpy": "meson",
}
RAPIDS = "rapids_build_backend.build"


def read_distribution(project: Project) -> Distribution:
    """Predict what a project installs.

    BuildError where its backend certainly refuses it, FileError where nothing can be said, `doubts` where part can.
    """
    try:
        return _read(project)
    except BuildError as error:
        raise weighed(error, project) from None
    except WrongTypeError as error:
        raise judge_wrong_type(error) from None


def backend_name(project: Project) -> str | None:
    """The short name of the project's backend, such as `flit`. None for one without a reader of its own."""
    if project.backend == RAPIDS:
        return _READERS.get(project.pyproject.peek(str, "tool", "rapids-build-backend", "build-backend") or "")
    return _READERS.get(project.backend)


def _read(project: Project) -> Distribution:
    backend = project.backend
    if backend in _READERS:
        return _reader(backend)(project)
    if backend == RAPIDS:
        from nslint.backends.rapids import as_wrapped, unwrapped

        return as_wrapped(_read(unwrapped(project, _READERS)), project)

    from nslint.backends.wrappers import wrapped_backend

    backend, doubts = wrapped_backend(project, _READERS)
    try:
        distribution = _reader(backend)(project)
    except BuildError as error:
        raise error.in_doubt(f" unless {project.backend} steps in", stating_hint(project.folder)) from None
    return replace(distribution, doubts=(*distribution.doubts, *doubts))


@cache
def _reader(backend: str) -> Callable[[Project], Distribution]:
    read: Callable[[Project], Distribution] = import_module(f"{__name__}.{_READERS[backend]}").read
    return read
