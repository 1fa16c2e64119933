"""Options that hand the build to other code, which can then ship anything."""

from __future__ import annotations

import ast
from typing import Any

from nslint.backends.project import Project
from nslint.backends.setuptools.options import SetupOptions
from nslint.backends.setuptools.script.values import UnknownValue
from nslint.backends.versioningit import written_by_versioningit
from nslint.model.distribution import Doubt

_FILE_COMMANDS = ("build", "build_py", "install", "install_lib", "bdist_wheel", "editable_wheel")
_PLUGINS = ("rust_extensions", "cffi_modules")
# A subclass with only these methods changes the wheel's tag, or takes options, but collects the same files.
_HARMLESS_METHODS = {"get_tag", "initialize_options", "finalize_options", "has_ext_modules", "is_pure"}


def doubt_custom_builds(options: SetupOptions) -> None:
    def doubt(key: str, reason: str, helper: str) -> None:
        place = options.given[key].place
        options.doubts.append(Doubt(place.path, place.line, reason, options.hint, helper=helper))

    if options.rest:
        unknown, path = options.rest.value, options.rest.place.path
        reason = f"the arguments of setup() depend on {unknown.describe()}"
        options.doubts.append(Doubt(path, unknown.node.lineno, reason, options.hint, helper=unknown.origin))
    commands = options.value("cmdclass")
    for command, value in commands.items() if isinstance(commands, dict) else [(commands, None)]:
        if isinstance(command, UnknownValue):
            options.doubt("cmdclass", command)
        elif command in _FILE_COMMANDS and not _is_harmless(value):
            reason = f"cmdclass replaces the {command} command, which can change what the wheel holds"
            doubt("cmdclass", reason, _origin_of(value))
    if options.value("distclass") and not _is_harmless(options.value("distclass")):
        reason = "distclass replaces setuptools' own Distribution, which can change what the wheel holds"
        doubt("distclass", reason, _origin_of(options.value("distclass")))
    for key in filter(options.value, _PLUGINS):
        doubt(key, f"{key} lets a plugin add modules to the wheel", key)


def _origin_of(value: Any) -> str:
    """The module that a class comes from. setup.cfg and pyproject.toml give its dotted name."""
    if isinstance(value, str):
        return value.rpartition(".")[0]
    return value.origin if isinstance(value, UnknownValue) else ""


def _is_harmless(value: Any) -> bool:
    if not isinstance(value, UnknownValue):
        return False
    if isinstance(value.node, ast.ClassDef):
        return {part.name for part in value.node.body if isinstance(part, ast.FunctionDef)} <= _HARMLESS_METHODS
    return value.symbol.startswith(("setuptools.", "distutils.", "wheel."))


def note_version_file(project: Project, options: SetupOptions) -> None:
    """setuptools-scm and versioningit write a module before the build, which version control ignores."""
    if project.build_requirement("versioningit"):
        paths, doubts = written_by_versioningit(project)
        options.written += map(project.path, paths)
        options.doubts += doubts
    given = options.value("use_scm_version")
    for settings in (
        project.pyproject.table("tool", "setuptools_scm").values,
        given if isinstance(given, dict) else {},
    ):
        root = settings.get("root", ".")
        for key, folder in (("version_file", "."), ("write_to", root)):
            if isinstance(name := settings.get(key), str) and isinstance(folder, str):
                options.written.append(project.path(folder, name))
