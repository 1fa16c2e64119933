"""Why setuptools certainly builds no wheel of a project whose files are known all the same."""

from __future__ import annotations

from collections.abc import Iterator

from nslint.backends.project import Project
from nslint.backends.refusals import BuildError, doubt_of, weighed
from nslint.backends.releases import BackendRelease, pin_before
from nslint.backends.setuptools.options import SetupOptions
from nslint.backends.setuptools.setup_py import may_make_files
from nslint.model.distribution import Doubt
from nslint.model.paths import is_within

_DROPS_2TO3 = BackendRelease("setuptools", "58")


def certain_refusal(project: Project, options: SetupOptions) -> Doubt | None:
    if "backend-path" in project.pyproject.table("build-system"):
        return None
    certain = (error for error in _refusals(project, options) if weighed(error, project) is error)
    return next((doubt_of(error, project.folder) for error in certain), None)


def _refusals(project: Project, options: SetupOptions) -> Iterator[BuildError]:
    tree = project.tree
    may_get_older_release = "setuptools" in str(options.value("setup_requires"))
    if options.value("use_2to3") in (True, 1) and not (may_get_older_release or pin_before(project, _DROPS_2TO3)):
        hint = "write the code for Python 3, and remove use_2to3"
        yield options.error("use_2to3", "is refused since setuptools 58", hint)
    for name, place in options.referenced:
        if tree.is_file(path := project.path(name)) and not is_within(path, project.folder):
            reason = f"{name} lies outside the project's folder, where setuptools refuses to read it"
            yield BuildError(place.path, reason, place.line, "put a copy into the project's folder, and name that")
    for needed in options.script_inputs:
        is_absent = not (needed.is_imported or tree.is_file(needed.file) or tree.is_dir(needed.file))
        if is_absent and not (options.doubts or may_make_files(project)):
            name = project.written(needed.file)
            reason = f"setup.py reads {name}, which is not there, so the project does not build"
            hint = f"add {name}, or correct the path"
            yield BuildError(project.path("setup.py"), reason, needed.line, hint, missing=needed.file)
