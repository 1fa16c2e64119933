"""What a backend demands besides the packages. Without it there is no wheel, though the modules are known."""

from __future__ import annotations

from collections.abc import Iterator

from nslint.backends.described_files import NamedFile, described_files, licence_patterns, outside_files
from nslint.backends.file_walks import glob
from nslint.backends.project import Project
from nslint.backends.refusals import BuildError, refusal, weighed
from nslint.backends.releases import BackendRelease, holds_for, pin_before
from nslint.model.distribution import Distribution
from nslint.model.paths import is_within

# setuptools only warns of a missing readme or licence.
_STRICT_BACKENDS = ("hatchling", "poetry", "flit", "pdm", "uv")
_REFUSED = "so the project does not build"

# PEP 639. Older releases refuse an expression as the licence; these, one with a licence classifier beside it.
_TAKE_EXPRESSIONS = (
    BackendRelease("setuptools", "77"),
    BackendRelease("flit-core", "3.11"),
    BackendRelease("pdm-backend", "2.4"),
)
_CHECK_LICENCE_FILES = (
    *(BackendRelease("flit-core", "3.11"), BackendRelease("poetry-core", "2.2")),
    *(BackendRelease("pdm-backend", "0"), BackendRelease("uv-build", "0.10")),
)


def unmet_demand(project: Project, distribution: Distribution) -> BuildError | None:
    """The first certain reason why a project whose wheel could be predicted does not build all the same."""
    backend = distribution.backend
    if backend not in (*_STRICT_BACKENDS, "setuptools"):
        return None
    errors = [*_missing_version(project, backend)]
    if "backend-path" not in project.pyproject.table("build-system"):
        errors += _outside_files(project, backend)
        errors += _licence_faults(project, backend)
        errors += _licence_file_faults(project, backend)
        if backend in _STRICT_BACKENDS:
            errors += _missing_files(project, backend)
    # A build that runs code of its own may make what is missing.
    certain = (error for error in errors if not (error.missing and distribution.doubts))
    return next((error for error in certain if weighed(error, project) is error), None)


def _missing_version(project: Project, backend: str) -> Iterator[BuildError]:
    table, tool = project.pyproject.table("project"), project.pyproject.peek(dict, "tool", backend) or ()
    if backend == "poetry":  # to which `dynamic` only means that the version stands in its own table
        is_stated = "version" in table or "version" in tool
        is_stated |= project.backend.startswith("poetry_dynamic") and "version" in (table.strings("dynamic") or ())
        table = table or project.pyproject.table("tool", "poetry")
    else:
        is_stated = any("version" in home for home in (table, table.strings("dynamic") or (), tool))
    if table and not is_stated:
        yield refusal(table, "version", f"is missing, {_REFUSED}", 'add version = "0.1.0" there')


def _outside_files(project: Project, backend: str) -> Iterator[BuildError]:
    for outside in outside_files(project, backend):
        if outside.fails == "wheel":
            yield refusal(outside.setting.table, outside.setting.key, f"{outside.complaint}, {_REFUSED}", outside.hint)


def _licence_faults(project: Project, backend: str) -> Iterator[BuildError]:
    table = project.pyproject.table("project")
    release = next((release for release in _TAKE_EXPRESSIONS if release.is_of(backend)), None)
    if release and table.peek(str, "license"):
        if pin := pin_before(project, release):
            complaint = f"is an expression, which the pinned {pin} does not take, {_REFUSED}"
            hint = f'put "{release.backend}>={release.version}" in its place in build-system.requires'
            yield refusal(table, "license", complaint, hint)
        elif any(classifier.startswith("License ::") for classifier in table.strings("classifiers") or ()):
            complaint = f"names a licence beside the expression in project.license, {_REFUSED}"
            yield refusal(table, "classifiers", complaint, "remove the classifiers that start with `License ::`")


def _licence_file_faults(project: Project, backend: str) -> Iterator[BuildError]:
    table, patterns = project.pyproject.table("project"), licence_patterns(project)
    if not patterns:
        return
    checks_files = holds_for(project, backend, _CHECK_LICENCE_FILES)
    if isinstance(table.values.get("license"), dict) and (checks_files or backend == "setuptools"):
        hint = 'write the licence as an expression, such as license = "MIT"'
        yield refusal(table, "license", f"is a table, which does not go with license-files, {_REFUSED}", hint)
    if not checks_files:
        return
    for pattern in patterns:
        if ".." in pattern.split("/"):
            complaint = f"names {pattern}, which lies outside the project's folder, {_REFUSED}"
            yield refusal(table, "license-files", complaint, "put a copy into the project's folder, and name that")
        elif not glob(project.tree, project.folder, pattern):
            complaint = f"holds {pattern}, which matches no file, {_REFUSED}"
            path = project.path(pattern.replace("*", ""))
            yield refusal(table, "license-files", complaint, "add the file, or correct the pattern", missing=path)


def _missing_files(project: Project, backend: str) -> Iterator[BuildError]:
    named = [*described_files(project, backend), *(_named_by_hatchling(project) if backend == "hatchling" else ())]
    for table, key, name in named:
        path = project.path(name)
        if not project.tree.is_file(path) and not project.tree.is_dir(path):
            complaint = f"names {name}, which is not there, {_REFUSED}"
            yield refusal(table, key, complaint, f"add {name}, or correct the setting", missing=path)


def _named_by_hatchling(project: Project) -> Iterator[NamedFile]:
    from nslint.backends.hatchling.hooks import read_hooks
    from nslint.backends.hatchling.options import read_options

    options = read_options(project)
    is_dynamic = "version" in (project.pyproject.table("project").strings("dynamic") or ())
    is_dynamic &= not project.tree.is_file(project.path("PKG-INFO"))  # in an sdist, that file has the version
    if is_dynamic and options.version_source in (None, "regex", "code") and (path := options.version.peek(str, "path")):
        yield NamedFile(options.version, "path", path)
    forced = options.home("force-include").table("force-include")
    if forced and not (hooks := read_hooks(project, options)).may_make_files:
        written = [project.path(path) for path in hooks.written]
        for source in forced:
            if not source.startswith("~") and not any(is_within(path, project.path(source)) for path in written):
                yield NamedFile(forced, source, source)
