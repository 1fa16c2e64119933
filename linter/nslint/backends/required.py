"""What a backend demands besides the packages. Without it there is no wheel, though the modules are known."""

from __future__ import annotations

from collections.abc import Iterator

from nslint.backends.project import Project
from nslint.backends.refusals import BuildError, refusal, weighed
from nslint.files.toml import Table
from nslint.model.distribution import Distribution
from nslint.model.paths import is_within

# setuptools only warns of a missing readme or licence.
_STRICT_BACKENDS = ("hatchling", "poetry", "flit", "pdm", "uv")


def unmet_demand(project: Project, distribution: Distribution) -> BuildError | None:
    """The first certain reason why a project whose wheel could be predicted does not build all the same."""
    errors = _unmet_demands(project, distribution)
    return next((error for error in errors if weighed(error, project) is error), None)


def _unmet_demands(project: Project, distribution: Distribution) -> Iterator[BuildError]:
    backend, table = distribution.backend, project.pyproject.table("project")
    homes = (table, table.strings("dynamic") or (), project.pyproject.peek(dict, "tool", backend) or ())
    if table and backend in (*_STRICT_BACKENDS, "setuptools") and not any("version" in home for home in homes):
        yield refusal(table, "version", "is missing, so the project does not build", 'add version = "0.1.0" there')
    if backend not in _STRICT_BACKENDS or "backend-path" in project.pyproject.table("build-system"):
        return
    for home, key, name in _named_files(project, backend):
        path = project.path(name)
        if not project.tree.is_file(path) and not project.tree.is_dir(path):
            complaint = f"names {name}, which is not there, so the project does not build"
            yield refusal(home, key, complaint, f"add {path}, or correct the setting", missing=path)


def _named_files(project: Project, backend: str) -> Iterator[tuple[Table, str, str]]:
    """Each setting that names a file which the build reads, as its table, its key and that name."""
    table, poetry = project.pyproject.table("project"), project.pyproject.table("tool", "poetry")
    if readme := table.peek(str, "readme") or table.peek(str, "readme", "file"):
        yield table, "readme", readme
    elif backend == "poetry" and "readme" not in table and (readme := poetry.peek(str, "readme")):
        yield poetry, "readme", readme
    if licence := table.peek(str, "license", "file"):
        yield table, "license", licence
    if backend == "hatchling":
        yield from _named_by_hatchling(project)


def _named_by_hatchling(project: Project) -> Iterator[tuple[Table, str, str]]:
    from nslint.backends.hatchling.hooks import read_hooks
    from nslint.backends.hatchling.options import read_options

    options = read_options(project)
    is_dynamic = "version" in (project.pyproject.table("project").strings("dynamic") or ())
    if is_dynamic and options.version_source in (None, "regex", "code") and (path := options.version.peek(str, "path")):
        yield options.version, "path", path
    forced = options.home("force-include").table("force-include")
    if forced and not (hooks := read_hooks(project, options)).may_make_files:
        written = [project.path(path) for path in hooks.written]
        for source in forced:
            if not source.startswith("~") and not any(is_within(path, project.path(source)) for path in written):
                yield forced, source, source
