"""A project's metadata: from `[project]` where there is one, with what that leaves dynamic from the options."""

from __future__ import annotations

import re
from typing import Any

from nslint.backends.metadata import entry_point, python_specifiers, read_metadata
from nslint.backends.project import Project
from nslint.backends.setuptools.layout import PackageLayout
from nslint.backends.setuptools.options import SetupOptions, as_list
from nslint.backends.setuptools.script.folders import CHECKOUT
from nslint.backends.setuptools.script.values import GAP, UnknownValue
from nslint.model.distribution import EntryPoint, Metadata
from nslint.model.names import is_at_or_below, normalise
from nslint.model.paths import join

_DYNAMIC_GROUPS = {"console_scripts": "scripts", "gui_scripts": "gui-scripts"}
# A requirement of which only the version, or the URL, is not known: its name and extras, and its marker.
_OPEN_VERSION = rf"\s*([\w.-]+\s*(?:\[[\w\s,.-]*\])?)\s*\(?\s*[<>=!~@][^;\n]*(;[^{GAP}\n]*)?"


def describe(project: Project, options: SetupOptions, layout: PackageLayout) -> Metadata:
    version = options.value("version")
    version = version if isinstance(version, str) and not options.value("use_scm_version") else None
    python = python_specifiers(options.value("python_requires"))
    table = project.pyproject.table("project")
    if not table:
        name, has_extras = _name(project, options, layout), bool(options.value("extras_require"))
        metadata = Metadata(
            name or project.stand_in_name,
            version,
            *_requirements(options),
            _entry_points(options),
            has_extras,
            name_known=name is not None,
        )
        if is_written_by_plugin(options):
            metadata = metadata._replace(requires_known=False)
        return _with_extras(metadata, options)._replace(classifiers=_classifiers(options), requires_python=python)
    metadata = read_metadata(project.pyproject)
    dynamic = table.strings("dynamic") or ()
    if "version" in dynamic and "version" not in project.pyproject.table("tool", "setuptools", "dynamic"):
        metadata = metadata._replace(version=version)
    if "dependencies" in dynamic and "install_requires" in options.given:
        requires, known = _requirements(options)
        metadata = metadata._replace(requires=requires, requires_known=known)
    if "optional-dependencies" in dynamic and "extras_require" in options.given:
        metadata = _with_extras(metadata, options)
    if "requires-python" in dynamic:
        metadata = metadata._replace(requires_python=python)
    if "classifiers" in dynamic:
        metadata = metadata._replace(classifiers=_classifiers(options))
    added = [point for point in _entry_points(options) if _DYNAMIC_GROUPS.get(point.group, "entry-points") in dynamic]
    return metadata._replace(entry_points=(*metadata.entry_points, *added))


def is_written_by_plugin(options: SetupOptions) -> bool:
    """A project that asks for a build plugin, and states neither a name nor requirements, leaves those to it."""
    is_stated = options.from_pyproject or not {"name", "install_requires"}.isdisjoint(options.given)
    return bool(options.value("setup_requires")) and not is_stated


def _name(project: Project, options: SetupOptions, layout: PackageLayout) -> str | None:
    name = options.value("name")
    if isinstance(name, UnknownValue):
        options.doubt("name", name)
    elif name and not isinstance(name, str):
        raise options.error("name", "must be a string")
    elif name and CHECKOUT[1:] not in name:
        return str(name)
    if name or options.rest:
        return None
    # With no name given, setuptools takes that of the only package or module, or of the package that holds all.
    for names in (layout.packages, layout.modules):
        if len(names) == 1:
            return names[0]
    packages = sorted((name for name in layout.packages if "-stubs" not in name), key=len)
    for index, package in enumerate(packages):
        if not all(is_at_or_below(other, package) for other in packages[index:]):
            break
        if project.tree.is_file(join(layout.folder(package), "__init__.py")):
            return package
    return "UNKNOWN"


def _lines(value: Any) -> tuple[list[str], bool]:
    """The lines of a text or of a list of texts, without comments, and whether they are all known."""
    texts = as_list(value)
    lines = (line.partition(" #")[0].strip() for text in texts if isinstance(text, str) for line in text.splitlines())
    return [line for line in lines if line and line[0] != "#"], all(isinstance(text, str) for text in texts)


def _requirement_lines(value: Any) -> tuple[list[str], bool]:
    """Return requirements, and whether all are known. One whose version the build works out allows any."""
    return _lines([_without_open_version(item) for item in as_list(value)])


def _without_open_version(requirement: Any) -> Any:
    match = re.fullmatch(_OPEN_VERSION, requirement.text) if isinstance(requirement, UnknownValue) else None
    return match[1].strip() + (match[2] or "") if match else requirement


def _requirements(options: SetupOptions) -> tuple[tuple[str, ...], bool]:
    requires, known = _requirement_lines(options.value("install_requires") or [])
    extras = options.value("extras_require")
    if not isinstance(extras, dict):
        extras = {}
    for extra, value in extras.items():
        if isinstance(extra, str) and extra.startswith(":"):  # no extra: the old way to give a marker
            lines, all_known = _requirement_lines(value)
            requires += [_with_marker(line, extra[1:]) for line in lines]
            known &= all_known
    return tuple(requires), known and not (options.rest and "install_requires" not in options.given)


def _with_extras(metadata: Metadata, options: SetupOptions) -> Metadata:
    given = options.value("extras_require") or {}
    if not isinstance(given, dict):
        return metadata._replace(extras_known=False)
    extras: dict[str, tuple[str, ...]] = {}
    known = "extras_require" in options.given or not options.rest
    for key, value in given.items():
        lines, all_known = _requirement_lines(value)
        known &= all_known and isinstance(key, str)
        name, _, marker = key.partition(":") if isinstance(key, str) else ("", "", "")
        if name := normalise(name.strip()):
            extras[name] = (*extras.get(name, ()), *(_with_marker(line, marker) for line in lines))
    return metadata._replace(extras=extras, extras_known=known)


def _with_marker(line: str, added: str) -> str:
    """A requirement under the marker that follows the colon in a key of `extras_require`."""
    if not added:
        return line
    requirement, _, marker = line.partition(";")
    return f"{requirement}; " + (f"({marker}) and ({added})" if marker else added)


def _classifiers(options: SetupOptions) -> tuple[str, ...]:
    return tuple(_lines(options.value("classifiers") or [])[0])


def _entry_points(options: SetupOptions) -> tuple[EntryPoint, ...]:
    value = options.value("entry_points")
    groups = value.items() if isinstance(value, dict) else [("", value)]
    found = []
    for group, entries in groups:
        if not isinstance(group, str):
            continue
        for line in _lines(entries)[0]:
            name, equals, target = line.partition("=")
            if equals:
                found.append(entry_point(group, name.strip(), target, options.given["entry_points"].place.path))
            elif line.startswith("["):  # the text form, which is that of entry_points.txt
                group = line.strip("[] ")
    return tuple(found)
