"""pbr: sections of its own in setup.cfg. They beat the arguments of `setup()`, and setuptools' files come after."""

from __future__ import annotations

import os
import re
import shlex
from typing import Any

from nslint.backends.project import Project
from nslint.backends.refusals import BuildError
from nslint.backends.setuptools.find_packages import PackageSearch
from nslint.backends.setuptools.options import SetupOption, SetupOptions, as_list
from nslint.backends.setuptools.pbr_requirements import REQUIREMENTS, TEST_REQUIREMENTS, requirements_in
from nslint.backends.setuptools.places import KeyPlace
from nslint.backends.setuptools.referenced_files import DYNAMIC
from nslint.backends.setuptools.script.values import ExtensionModule
from nslint.backends.setuptools.setup_cfg import SetupCfg
from nslint.model.distribution import Doubt
from nslint.model.errors import FileError
from nslint.model.names import required_name
from nslint.model.paths import ROOT, leaves_tree

_LISTS = {
    ("files", "modules"): "py_modules",
    ("files", "namespace_packages"): "namespace_packages",
    ("files", "scripts"): "scripts",
    ("files", "data_files"): "data_files",
    ("metadata", "classifier"): "classifiers",
}
_OWN_HOOK = "pbr.hooks.setup_hook"
_PLAIN_FOLDER = r"[\w-]+(?:/[\w-]+)*"
_EXTENSION = r"\s*extension\s*[:=](.*)"  # the heading of a section
_REFUSED = "so the project does not build"


def read_pbr(project: Project, options: SetupOptions) -> None:
    path = project.path("setup.cfg")
    keyword = options.value("pbr")
    cfg = SetupCfg(project, path) if keyword and project.tree.is_file(path) else None
    if keyword and (reason := _why_unread(project, options, cfg)):
        place = options.given["pbr"].place
        options.doubts.append(Doubt(place.path, place.line, reason, options.hint, helper="pbr"))
    elif cfg:
        _PbrSections(project, options, cfg).apply()
    elif keyword and not project.pyproject:
        raise options.error("pbr", "needs a setup.cfg", "add one, with the project's name under [metadata]")
    elif project.backend == "pbr.build":
        table = project.pyproject.table("project")
        if "dependencies" in (table.strings("dynamic") or ()):
            requirements = requirements_in(project, REQUIREMENTS)
            options.given["install_requires"] = SetupOption(requirements, KeyPlace(table, "dynamic"))


def _why_unread(project: Project, options: SetupOptions, cfg: SetupCfg | None) -> str | None:
    if options.value("pbr") not in (True, 1):
        return "pbr is not simply True, so its settings are not known"
    stated = cfg.sections.get("options", {}).get("setup_requires", "") if cfg else ""
    requirements = [*as_list(options.value("setup_requires")), *re.split("[;\n]", stated)]
    names = {required_name(text.strip()) for text in requirements if isinstance(text, str)}
    if "pbr" not in names and not project.build_requirement("pbr"):
        return "pbr is not known to be among the build's requirements, and the wheel depends on whether it is installed"
    return None


class _PbrSections:
    def __init__(self, project: Project, options: SetupOptions, cfg: SetupCfg) -> None:
        self._project = project
        self._options = options
        self._cfg = cfg

    def apply(self) -> None:
        name = self._text("metadata", "name")
        if not name:
            place = self._cfg.place("metadata")
            raise BuildError(place.path, f"pbr finds no name under [metadata], {_REFUSED}", place.line, "add it there")
        self._give("name", name, "metadata", "name")
        self._give("version", DYNAMIC, "metadata", "version")  # git's tags decide it
        for key in ("python_requires", "requires_python"):
            self._give("python_requires", self._text("metadata", key), "metadata", key)
        for (section, key), option in _LISTS.items():
            self._give(option, self._lines(section, key), section, key)
        self._give("entry_points", self._lists("entry_points"), "entry_points")
        self._apply_modules(name)
        self._apply_data_files()
        self._apply_requirements()
        self._doubt_own_code()

    def _apply_modules(self, name: str) -> None:
        if root := self._text("files", "packages_root"):
            self._give("package_dir", {"": root}, "files", "packages_root")
        folders = self._lines("files", "packages") if "packages" in self._section("files") else [name]
        self._options.pbr_packages = [package for folder in folders for package in self._packages_in(folder)]
        if self._options.pbr_packages:
            self._give("packages", self._options.pbr_packages, "files", "packages")
            self._options.searches = []
        sections = (re.fullmatch(_EXTENSION, section) for section, entries in self._cfg.sections.items() if entries)
        self._give("ext_modules", [ExtensionModule(match[1].strip()) for match in sections if match], "files")

    def _packages_in(self, folder: str) -> list[str]:
        """pbr takes each entry for a path from the project's folder, and passes over one that leads to no folder."""
        tree, path = self._project.tree, self._project.path(folder)
        if not (tree.is_dir(path) or path in tree.unlisted or leaves_tree(path)):
            return []
        if not re.fullmatch(_PLAIN_FOLDER, folder):
            place = self._cfg.place("files", "packages")
            reason = f"packages holds {folder!r}, which is not the name of a package's folder"
            raise FileError(place.path, reason, place.line)
        return [folder, *(f"{folder}.{below}" for below in PackageSearch(path, namespaces=False).packages(tree))]

    def _apply_data_files(self) -> None:
        self._give("include_package_data", True, "files")
        self._give("package_data", self._package_data(), "files", "package_data")
        self._options.extra_files = [self._project.path(name) for name in self._lines("files", "extra_files")]
        is_skipped = self._text("pbr", "skip_git_sdist").lower() in ("true", "1", "yes")
        self._options.lists_git_files = not is_skipped and _may_be_top_of_checkout(self._project)

    def _package_data(self) -> dict[str, list[str]]:
        """Read lines of `package = patterns`. A line without `=` continues the one before it."""
        table: dict[str, list[str]] = {}
        package = None
        for line in self._lines("files", "package_data"):
            key, equals, patterns = line.partition("=")
            try:
                package = shlex.split(key)[0] if equals else package
                if package is None:
                    raise ValueError
                table.setdefault(package, []).extend(shlex.split(patterns if equals else line))
            except (ValueError, IndexError):
                place = self._cfg.place("files", "package_data")
                reason = f"pbr cannot read {line!r} in package_data, {_REFUSED}"
                raise BuildError(place.path, reason, place.line, "write `package = patterns`") from None
        return table

    def _apply_requirements(self) -> None:
        for option in ("install_requires", "extras_require"):  # pbr replaces these even with nothing
            self._options.given.pop(option, None)
        stated = [line.partition("#")[0] for line in self._lines("metadata", "requires_dist")]
        self._give("install_requires", [*stated, *requirements_in(self._project, REQUIREMENTS)], "metadata")
        if "extras" in self._cfg.sections:
            extras: dict[str, list[Any]] = {
                extra: [line.partition("#")[0].replace(":", ";", 1) for line in lines]
                for extra, lines in self._lists("extras").items()
            }
            if "test" not in extras:
                extras["test"] = requirements_in(self._project, TEST_REQUIREMENTS)
            self._give("extras_require", {extra: lines for extra, lines in extras.items() if lines}, "extras")

    def _doubt_own_code(self) -> None:
        for key in ("setup_hooks", "commands"):
            if own := [name for name in self._lines("global", key) if name != _OWN_HOOK]:
                reason = f"{key} makes pbr run {own[0]}, which can change what the wheel holds"
                place, helper = self._cfg.place("global", key), own[0].rpartition(".")[0]
                self._options.doubts.append(Doubt(place.path, place.line, reason, self._options.hint, helper=helper))

    def _give(self, option: str, value: Any, section: str, key: str = "") -> None:
        if value:
            self._options.given[option] = SetupOption(value, self._cfg.place(section, key))

    def _section(self, section: str) -> dict[str, str]:
        """Unlike setuptools, pbr also respells the names of entry point groups."""
        return {key.lower().replace("-", "_"): text for key, text in self._cfg.sections.get(section, {}).items()}

    def _text(self, section: str, key: str) -> str:
        return self._section(section).get(key, "")

    def _lines(self, section: str, key: str) -> list[str]:
        return _lines_of(self._text(section, key))

    def _lists(self, section: str) -> dict[str, list[str]]:
        return {key: _lines_of(text) for key, text in self._section(section).items()}


def _lines_of(text: str) -> list[str]:
    return [line for line in map(str.strip, text.split("\n")) if line and not line.startswith("#")]


def _may_be_top_of_checkout(project: Project) -> bool:
    """pbr gets git's paths from the top of the checkout, so further down none fits. An sdist keeps the list."""
    tree = project.tree
    if tree.is_file(project.path("PKG-INFO")):
        return True
    if tree.root_on_disk and os.path.lexists(tree.root_on_disk / project.folder / ".git"):
        return True
    return project.folder == ROOT and not (tree.from_git and tree.root_on_disk)
