"""The readme and licence files that a project's metadata names, and where each backend lets them lie."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from nslint.backends.file_walks import glob
from nslint.backends.project import Project
from nslint.backends.releases import BackendRelease, holds_for
from nslint.backends.settings import one_or_more_strings
from nslint.files.toml import Table
from nslint.model.paths import is_within, leaves_tree, relative

USUAL_LICENCE_FILES = ("LICEN[CS]E*", "COPYING*", "NOTICE*", "AUTHORS*")  # taken where the project names none
FailingBuild = Literal["wheel", "sdist"]  # "sdist": only the way through the sdist fails

# The setting's key, and whether the file is reached by a link -> the backends that refuse one outside the project.
_NO_WHEEL = {
    ("readme", False): (
        BackendRelease("setuptools", "0"),
        BackendRelease("hatchling", "1.32"),
        BackendRelease("flit-core", "4.2"),
    ),
    ("license", False): (BackendRelease("setuptools", "0"), BackendRelease("flit-core", "3.12")),
    ("readme", True): (BackendRelease("flit-core", "4.2"),),
    ("license", True): (BackendRelease("flit-core", "4.2"),),
    ("license-files", True): (BackendRelease("flit-core", "4.2"),),
}
# With the same keys, the backends that build a wheel from the folder, but none by way of the sdist.
_NO_WHEEL_FROM_SDIST = {
    ("readme", False): (
        BackendRelease("flit-core", "0"),
        BackendRelease("poetry-core", "0"),
        BackendRelease("uv-build", "0"),
    ),
    ("license", False): (
        *(BackendRelease("hatchling", "0"), BackendRelease("flit-core", "0")),
        *(BackendRelease("poetry-core", "2"), BackendRelease("uv-build", "0")),
    ),
    ("readme", True): (
        *(BackendRelease("hatchling", "0"), BackendRelease("flit-core", "0")),
        *(BackendRelease("poetry-core", "0"), BackendRelease("pdm-backend", "0")),
    ),
    ("license", True): (
        *(BackendRelease("hatchling", "0"), BackendRelease("flit-core", "0")),
        *(BackendRelease("poetry-core", "2"), BackendRelease("pdm-backend", "0")),
    ),
    ("license-files", True): (
        BackendRelease("flit-core", "3.11"),
        BackendRelease("poetry-core", "2.2"),
        BackendRelease("pdm-backend", "0"),
    ),
}


class NamedFile(NamedTuple):
    table: Table
    key: str
    name: str  # from the project's folder


class OutsideFile(NamedTuple):
    """A named file that lies outside the project's folder, and the build that fails for it."""

    setting: NamedFile
    link_target: str | None  # where it is a link inside the folder, what this leads to, from that folder
    fails: FailingBuild

    @property
    def complaint(self) -> str:
        place = f"is a link to {self.link_target}," if self.link_target else "lies"
        return f"names {self.setting.name}, which {place} outside the project's folder"

    @property
    def hint(self) -> str:
        if self.link_target:
            return "replace the link by a copy of the file"
        return "put a copy of the file into the project's folder, and name that"


def described_files(project: Project, backend: str) -> Iterator[NamedFile]:
    table, poetry = project.pyproject.table("project"), project.pyproject.table("tool", "poetry")
    if readme := table.peek(str, "readme") or table.peek(str, "readme", "file"):
        yield NamedFile(table, "readme", readme)
    elif backend == "poetry" and "readme" not in table:
        yield from (NamedFile(poetry, "readme", name) for name in one_or_more_strings(poetry, "readme") or () if name)
    if licence := table.peek(str, "license", "file"):
        yield NamedFile(table, "license", licence)


def licence_patterns(project: Project) -> list[str]:
    patterns = project.pyproject.peek(list, "project", "license-files") or ()
    return [pattern for pattern in patterns if isinstance(pattern, str)]


def outside_files(project: Project, backend: str) -> Iterator[OutsideFile]:
    tree = project.tree
    for setting in (*described_files(project, backend), *_linked_licences(project)):
        path = project.path(setting.name)
        real_path = tree.real_path(path)
        if not leaves_tree(path) and is_within(real_path, project.folder):
            continue
        if backend == "setuptools" and not tree.is_file(path):
            continue  # it passes over a file that is not there
        is_link = not leaves_tree(path) and is_within(path, project.folder)
        link_target = project.written(real_path) if is_link else None
        if holds_for(project, backend, _NO_WHEEL.get((setting.key, is_link), ())):
            yield OutsideFile(setting, link_target, "wheel")
        elif holds_for(project, backend, _NO_WHEEL_FROM_SDIST.get((setting.key, is_link), ())):
            yield OutsideFile(setting, link_target, "sdist")


def _linked_licences(project: Project) -> Iterator[NamedFile]:
    if not project.tree.links:
        return
    for pattern in licence_patterns(project):
        for path in glob(project.tree, project.folder, pattern):
            if path in project.tree.links and is_within(path, project.folder):
                yield NamedFile(project.pyproject.table("project"), "license-files", relative(path, project.folder))
