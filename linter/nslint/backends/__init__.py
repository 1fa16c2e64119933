"""One reader per build backend. Each is a module with `read(project: Project) -> Distribution`."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module

from nslint.backends.project import Project
from nslint.model.distribution import Distribution

# `build-backend`, up to its colon -> its reader's module. A reader is imported only if the repository needs it.
_READERS = {
    "setuptools.build_meta": "setuptools",
    "hatchling.build": "hatchling",
    "poetry.core.masonry.api": "poetry",
    "poetry.masonry.api": "poetry",
    "flit_core.buildapi": "flit",
    "flit.buildapi": "flit",
    "pdm.backend": "pdm",
    "uv_build": "uv",
    "maturin": "maturin",
    "scikit_build_core.build": "scikit_build",
    "mesonpy": "meson",
}


def read_distribution(project: Project) -> Distribution:
    """Predict what a project installs. FileError where nothing can be said; `doubts` where only part can."""
    system = project.pyproject.table("build-system")
    backend = system.string("build-backend") or "setuptools.build_meta"
    module = _READERS.get(backend.partition(":")[0].strip())
    if module is None:
        raise system.error("build-backend", f"is {backend!r}, a backend that nslint has no reader for")
    reader: Callable[[Project], Distribution] = import_module(f"{__name__}.{module}").read
    return reader(project)
