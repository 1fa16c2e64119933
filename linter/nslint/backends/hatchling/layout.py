"""Which places hatchling walks, and what it calls their files in the wheel. Paths are relative to the project."""

from __future__ import annotations

import posixpath
import re
from typing import NamedTuple

from nslint.backends.hatchling.options import HatchlingOptions
from nslint.backends.project import Project
from nslint.backends.refusals import refusal
from nslint.model.names import underscored
from nslint.model.paths import ROOT, parent

_NOT_IN_FILE_NAMES = re.compile(r"[^\w.]+")


class HatchlingLayout(NamedTuple):
    walked: list[str]  # the files and folders to take; none for the whole project, filtered by `include`
    sources: list[tuple[str, str]]  # a prefix and its replacement; the first that fits applies
    is_guessed: bool  # no option selects files, so the project's name does
    is_missing: bool  # and nothing bears that name

    def wheel_path(self, path: str) -> str:
        for source, replacement in self.sources:
            if path.startswith(source):
                return replacement + path[len(source) :]
        return path


def tidy(path: str) -> str:
    return posixpath.normpath(path).strip("/")


def read_layout(project: Project, options: HatchlingOptions, name: str | None) -> HatchlingLayout:
    """Read the wheel's layout for the project called `name`, or with None the sdist's, which takes all by default."""
    packages, only = options.strings("packages"), options.strings("only-include")
    is_guessed = name is not None and not (options.strings("include") or packages or only)
    guess = _guess(project, name) if name and is_guessed else None
    if guess and guess.endswith(".py"):
        only = [guess] if only is None else only
    elif guess and packages is None:
        packages = [guess]

    packages = sorted(map(tidy, packages or ()))
    walked = [tidy(path) for path in only or packages]
    _refuse_bad_paths(options, "only-include" if only else "packages", walked)
    walked.sort(key=lambda path: (path.count("/"), path))

    sources = _stated_sources(options)
    for package in packages:
        if parent(package) != ROOT and f"{package}/" not in sources:
            sources[f"{parent(package)}/"] = ""
    return HatchlingLayout(walked, sorted(sources.items()), is_guessed, is_missing=is_guessed and guess is None)


def _refuse_bad_paths(options: HatchlingOptions, key: str, paths: list[str]) -> None:
    table = options.home(key)
    for path in paths:
        if not path or path.startswith(("~", "..")):
            complaint = f"holds {path!r}, outside the project, so hatchling does not build"
            raise refusal(table, key, complaint, "list it under `force-include` instead")
    if len(set(paths)) < len(paths):
        raise refusal(table, key, "names one path twice, so hatchling does not build", "remove one of the two")


def _stated_sources(options: HatchlingOptions) -> dict[str, str]:
    table = options.home("sources")
    if not isinstance(table.values.get("sources"), dict):
        return {f"{tidy(source)}/": "" for source in options.strings("sources") or ()}
    return {
        source and f"{tidy(source)}/": "" if tidy(target) == ROOT else f"{tidy(target)}/"
        for source, target in table.string_table("sources").items()
    }


def _guess(project: Project, project_name: str) -> str | None:
    """The package or module that bears the project's name."""
    is_file = project.tree.is_file
    for name in (_NOT_IN_FILE_NAMES.sub("_", project_name), underscored(project_name)):
        for package in (name, f"src/{name}"):
            if is_file(project.path(package, "__init__.py")):
                return package
        if is_file(project.path(f"{name}.py")):
            return f"{name}.py"
        namespaces = [
            folder
            for folder in project.tree.listdir(project.folder).folders
            if not folder.startswith(".") and is_file(project.path(folder, name, "__init__.py"))
        ]
        if len(namespaces) == 1:
            return namespaces[0]
    return None
