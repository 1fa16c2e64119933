"""meson-python: what meson.build installs into Python's folders."""

from __future__ import annotations

import posixpath
import re
from fnmatch import fnmatchcase

from nslint.backends.assembly import assemble, editable_install, modules_among, natural_roots
from nslint.backends.meson.installs import MesonInstalls
from nslint.backends.metadata import read_metadata
from nslint.backends.project import Project
from nslint.backends.refusals import BuildError
from nslint.backends.settings import doubt_at
from nslint.model.distribution import Distribution, Selection
from nslint.model.installs import FrontFinder
from nslint.model.names import normalise
from nslint.model.paths import join

_BACKEND = "meson-python"


def read(project: Project) -> Distribution:
    if not project.tree.is_file(project.path("meson.build")):
        reason = "there is no meson.build beside it, so meson-python does not build"
        raise BuildError(project.pyproject.path, reason, 1, "add that file", missing=project.path("meson.build"))
    installs = MesonInstalls(project)
    installs.run_file(project.folder)
    metadata = read_metadata(project.pyproject, installs.project_name)
    table = project.pyproject.table("tool", "meson-python")
    excludes, includes = (table.table("wheel").strings(key) or [] for key in ("exclude", "include"))
    excluded = {path for path in installs.sources if _matches(path, excludes) and not _matches(path, includes)}
    files = {path: source for path, source in installs.sources.items() if path not in excluded}
    roots = natural_roots(files)
    files |= {path: join(roots[0] if roots else project.folder, path) for path in installs.built}

    doubts = installs.doubts[:1]
    arguments = " ".join(table.table("args").strings("install") or ())
    has_usual_tags = {"runtime", "python-runtime"} <= set(re.split("[ =,]", arguments)) and not installs.has_tags
    if "--tags" in arguments and not has_usual_tags:
        doubts.append(doubt_at(project, table.table("args"), "install", "picks the files to install by their tags"))
    return assemble(
        project,
        _BACKEND,
        metadata,
        files=files,
        editable=editable_install(f"{normalise(metadata.name)}-editable.pth", (FrontFinder(_BACKEND, files, False),)),
        source_roots=roots,
        selection=Selection(
            modules_among([*installs.excluded, *(installs.sources[path] for path in excluded)]),
            "meson.build does not install it",
            "add it to an install_sources() call in meson.build",
        ),
        doubts=doubts,
    )


def _matches(path: str, patterns: list[str]) -> bool:
    """The patterns are tried on a file's destination, which starts with the name of one of Python's two folders."""
    places = (f"{{py_purelib}}/{path}", f"{{py_platlib}}/{path}")
    return any(fnmatchcase(place, posixpath.normpath(pattern)) for pattern in patterns for place in places)
