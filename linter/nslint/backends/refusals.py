"""Faults for which a backend refuses to build, and whether the refusal is certain."""

from __future__ import annotations

import re

from nslint.backends.gitignore import ignore_patterns, matching
from nslint.backends.project import Project
from nslint.backends.releases import BackendRelease, pin_before
from nslint.backends.settings import stating_hint
from nslint.files.toml import Table, WrongTypeError
from nslint.model.distribution import Doubt
from nslint.model.errors import FileError, MalformedFileError
from nslint.model.paths import ancestors, basename, is_within, join, leaves_tree, parent, relative

# The settings that lead to the packages, of the backends that check their types.
_TYPE_CHECKED = (
    r"(?:tool\.hatch\.)?build\.(?:targets\.wheel\.)?(?:packages|only-include)|tool\.poetry\.packages"
    r"|tool\.setuptools\.(?:packages(?:\.find\.where)?|py-modules|package-dir)|tool\.uv\.build-backend\.module-root"
)
_SUBMODULE_PATH = r"(?m)^\s*path\s*=\s*(.*\S)"


class BuildError(FileError):
    """The backend refuses to build the wheel. The hint says what makes it build."""

    def __init__(
        self, path: str, reason: str, line: int, hint: str, *, missing: str = "", finds_no_code: bool = False
    ) -> None:
        super().__init__(path, reason, line, hint)
        self.missing = missing  # the file or folder whose absence is the cause
        self.finds_no_code = finds_no_code  # the settings do not lead to the packages

    def in_doubt(self, caveat: str, hint: str) -> FileError:
        """Return this complaint as a plain FileError, for a project that may build after all."""
        return FileError(self.path, f"{self.reason}{caveat}", self.line, hint)


def refusal(
    table: Table, key: str, complaint: str, hint: str, *, missing: str = "", finds_no_code: bool = False
) -> BuildError:
    """An error that reads `<dotted key> <complaint>`."""
    reason = f"{table.dotted(key)} {complaint}"
    return BuildError(table.path, reason, table.line(key), hint, missing=missing, finds_no_code=finds_no_code)


def refuse_before(project: Project, release: BackendRelease, table: Table, key: str) -> None:
    """Raise BuildError for a setting that came with `release`, if the project pins an older one."""
    if pin := pin_before(project, release):
        complaint = (
            f"needs {release.backend} {release.version} or later, so the pinned {pin} does not build the project"
        )
        hint = f'put "{release.backend}>={release.version}" in its place in build-system.requires'
        raise refusal(table, key, complaint, hint)


def weighed(error: BuildError, project: Project) -> FileError:
    """The error itself if the refusal is certain, and otherwise a plain FileError that says why it is not."""
    if error.missing and (why := _why_out_of_sight(project, error.missing)):
        return error.in_doubt(f" unless that is put there first ({why})", stating_hint(project.folder))
    return error


def judge_wrong_type(error: WrongTypeError) -> FileError:
    """A BuildError where the backend is known to check this setting's type too."""
    if not re.fullmatch(_TYPE_CHECKED, error.key):
        return error
    reason = f"{error.reason}, so the project does not build"
    return BuildError(error.path, reason, error.line, "correct its value", finds_no_code=True)


def unless_own_code_mends(error: BuildError, project: Project, script: str) -> FileError:
    """Put a refusal in doubt where the build's own code could make the files that the backend looks for."""
    if not (error.missing or error.finds_no_code):
        return error
    return error.in_doubt(f" unless {script} makes the files first", stating_hint(project.folder))


def doubt_of(error: FileError, folder: str) -> Doubt:
    """What stands for the files of a project whose reader raised this error."""
    is_project_file = parent(error.path) == folder and basename(error.path) in ("pyproject.toml", "setup.cfg")
    if isinstance(error, MalformedFileError) and is_project_file:
        hint = error.hint or "repair the file: installers and build tools refuse it"
        return Doubt(error.path, error.line, error.reason, hint, stops_build=True, is_malformed=True)
    doubt = Doubt(error.path, error.line, error.reason, error.hint or stating_hint(folder), helper=error.helper)
    if isinstance(error, BuildError):
        return doubt._replace(stops_build=True, finds_no_code=error.finds_no_code)
    return doubt


def _why_out_of_sight(project: Project, path: str) -> str | None:
    """Why a path that the tree lacks may well be there when the project is built."""
    tree = project.tree
    if leaves_tree(path):
        return "it lies outside the folder that is being checked"
    if place := next((place for place in (path, *ancestors(path)) if place in tree.unlisted), None):
        return f"{project.written(place)}: {tree.unlisted[place]}"
    if tree.is_file(project.path("PKG-INFO")):
        return None  # it is an sdist, so the steps before the build have run
    for folder in ancestors(path):
        name = relative(path, folder)
        ignore_file, submodules = join(folder, ".gitignore"), join(folder, ".gitmodules")
        if tree.is_file(ignore_file) and matching(ignore_patterns(tree, ignore_file), [name, f"{name}/"], ignore_file):
            return f"{project.written(ignore_file)} ignores it"
        listed = re.findall(_SUBMODULE_PATH, tree.text(submodules)) if tree.is_file(submodules) else ()
        if any(is_within(name, submodule) or is_within(submodule, name) for submodule in listed):
            return "it belongs to a git submodule"
    return None
