"""The options in setup.cfg. They count only where `setup()` leaves them unset or empty."""

from __future__ import annotations

import codecs
import re
from typing import Any

from nslint.backends.project import Project
from nslint.backends.refusals import BuildError
from nslint.backends.setuptools.find_packages import PackageSearch, search_folders
from nslint.backends.setuptools.options import SetupOption, SetupOptions
from nslint.backends.setuptools.places import LinePlace, OptionPlace
from nslint.backends.setuptools.referenced_files import DYNAMIC, locate, read_referenced
from nslint.model.errors import FileError, MalformedFileError

_HEADING = r"(?m)^[ \t]*\["
_OWN_SECTION = _HEADING + r"(?:metadata|options)[].]"
_NAME_IN_METADATA = r"metadata\].*\n(?:(?![ \t]*\[).*\n)*?[ \t]*(?i:name)[ \t]*[=:]"
_DECLARES = _HEADING + rf"(?:options(?:]|\.(?!entry_points))|{_NAME_IN_METADATA})"
_METADATA_KEYS = ("name", "version", "classifiers", "license_files", "license_file")
_FIND = "options.packages.find"
_SECTIONS_OF_NAMES = ("entry_points", "package_data", "exclude_package_data", "extras_require", "data_files")


def declares_project(project: Project) -> bool:
    """Whether setup.cfg describes a distribution, and holds more than the settings of tools."""
    path = project.path("setup.cfg")
    try:
        return project.tree.is_file(path) and bool(re.search(_DECLARES, _text(project, path)))
    except FileError:
        return True  # reading it says what is wrong


def _text(project: Project, path: str) -> str:
    try:
        return project.tree.text(path).replace("\r", "\n")
    except MalformedFileError as error:  # no certain refusal: setuptools then tries the locale's encoding
        raise FileError(path, error.reason, error.line, error.hint) from None


def read_setup_cfg(project: Project, options: SetupOptions) -> None:
    path = project.path("setup.cfg")
    data = project.tree.read(path) if project.tree.is_file(path) else b""
    if data.startswith(codecs.BOM_UTF8):
        reason = "the file starts with a byte order mark, which setuptools refuses"
        raise BuildError(path, reason, 1, "save it as UTF-8 without one")
    if data and re.search(_OWN_SECTION, _text(project, path)):
        SetupCfg(project, path).apply(options)


def _as_list(text: str, separator: str = ",") -> list[str]:
    items = text.splitlines() if "\n" in text else text.split(separator)
    return [item.strip() for item in items if item.strip()]


class SetupCfg:
    def __init__(self, project: Project, path: str) -> None:
        self._project = project
        self._path = path
        self._lines = _text(project, path).split("\n")
        self.sections = self._parse()

    def apply(self, options: SetupOptions) -> None:
        found_in: dict[str, str] = {}  # the `package_dir` that a search for packages implies
        for section, entries in self.sections.items():
            name = section.removeprefix("options.")
            if section in ("metadata", "options", "options.extras_require"):
                options.referenced += self._referenced(section, options)
            if section in ("metadata", "options"):
                self._apply_keys(section, options, found_in)
            elif name in _SECTIONS_OF_NAMES and name != section:
                if not options.value(name):
                    table = {"" if key == "*" else key: self._entry(name, text) for key, text in entries.items()}
                    options.given[name] = SetupOption(table, self.place(section))
            elif section.startswith(("options.", "metadata.")) and section != _FIND:
                reason = f"setuptools knows no section [{section}], so the project does not build"
                raise BuildError(self._path, reason, self._line(section), "correct its name, or remove it")
        if found_in and not options.value("package_dir"):
            options.given["package_dir"] = SetupOption(found_in, self.place(_FIND, "where"))

    def _apply_keys(self, section: str, options: SetupOptions, found_in: dict[str, str]) -> None:
        for key, text in self.sections[section].items():
            own_section = "metadata" if key in _METADATA_KEYS else "options"
            if section != own_section or options.value(key):
                continue
            value = self._packages(text, options, found_in) if key == "packages" else self._value(key, text)
            if value is not None:
                options.given[key] = SetupOption(value, self.place(section, key))

    def _referenced(self, section: str, options: SetupOptions) -> list[tuple[str, OptionPlace]]:
        """The files of a section's `file:` directives."""
        return [
            (name, self.place(section, key))
            for key, text in self.sections[section].items()
            if text.startswith("file:") and not options.value(key)
            for name in map(str.strip, text.removeprefix("file:").split(","))
        ]

    def _entry(self, section: str, text: str) -> Any:
        """One value of a section whose keys are the project's own names."""
        return self._value("install_requires", text) if section == "extras_require" else _as_list(text)

    def _value(self, key: str, text: str) -> Any:
        if key in ("install_requires", "entry_points", "classifiers") and text.startswith("file:"):
            content = read_referenced(self._project, text.removeprefix("file:").split(","))
            if content is None:
                return DYNAMIC
            text = content + "\n"
        if key == "version":
            return DYNAMIC if text.startswith(("attr:", "file:")) else text
        if key in ("name", "entry_points", "ext_package", "python_requires", "license_file"):
            return text
        if key in ("py_modules", "namespace_packages", "classifiers", "scripts", "license_files"):
            return _as_list(text)
        if key in ("install_requires", "setup_requires"):
            return _as_list(text, ";")
        if key == "include_package_data":
            return text.lower() in ("1", "true", "yes")
        if key in ("package_dir", "cmdclass"):
            pairs = [item.partition("=") for item in _as_list(text)]
            if not all(equals for _, equals, _ in pairs):
                reason = f"each entry of {key} must be `name = value`, so the project does not build"
                raise BuildError(self._path, reason, self._line("options", key), "for the root, write `= src`")
            return {name.strip(): value.strip() for name, _, value in pairs}
        return None

    def _packages(self, text: str, options: SetupOptions, found_in: dict[str, str]) -> list[str]:
        if text.strip() not in ("find:", "find_namespace:"):
            return _as_list(text)
        find = {key: tuple(_as_list(value)) for key, value in self.sections.get(_FIND, {}).items()}
        where = (find.get("where") or (".",))[0]
        search = PackageSearch(
            locate(self._project, where, self.place(_FIND, "where")),
            namespaces=text.strip() == "find_namespace:",
            include=find.get("include") or ("*",),
            exclude=find.get("exclude", ()),
            place=self.place("options", "packages"),
        )
        options.searches = [search]
        return search_folders(self._project.tree, {where: search}, found_in)

    def _parse(self) -> dict[str, dict[str, str]]:
        import configparser  # most repositories have no setup.cfg that needs it

        parser = configparser.ConfigParser()
        parser.optionxform = str  # type: ignore[assignment, method-assign]
        try:
            parser.read_file(self._lines, "setup.cfg")
            return {
                section: {_spelling(section, key): text for key, text in parser.items(section)}
                for section in parser.sections()
            }
        except configparser.InterpolationError as error:
            reason = f"setuptools cannot expand the % in {error.option}, so the project does not build"
            raise BuildError(self._path, reason, self._line(error.section, error.option), "write it as %%") from None
        except configparser.Error as error:
            line = getattr(error, "lineno", None) or getattr(error, "errors", [(1,)])[0][0]
            complaint = error.message.partition("\n")[0].rpartition("]: ")[2]
            raise MalformedFileError(self._path, f"the file is not valid INI: {complaint}", line) from None

    def place(self, section: str, key: str = "") -> LinePlace:
        return LinePlace(self._path, self._line(section, key))

    def _line(self, section: str, key: str = "") -> int:
        """Return the line of a key, or else of its section: configparser keeps no positions."""
        headings = (number for number, line in enumerate(self._lines, 1) if line.lstrip().startswith(f"[{section}]"))
        start = next(headings, 1)
        if not key:
            return start
        for number, line in enumerate(self._lines[start:], start + 1):
            if line.startswith("["):
                break
            if _spelling(section, line.replace(":", "=").partition("=")[0].strip()) == _spelling(section, key):
                return number
        return start


def _spelling(section: str, key: str) -> str:
    """Normalise a key as setuptools does, `Package-Dir` to `package_dir`. The project's own names stay."""
    return key if section.removeprefix("options.") in _SECTIONS_OF_NAMES else key.lower().replace("-", "_")
