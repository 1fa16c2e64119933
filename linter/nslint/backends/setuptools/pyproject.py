"""The options in `[tool.setuptools]`. They beat those of setup.py and setup.cfg, but for `package-dir`."""

from __future__ import annotations

from typing import Any

from nslint.backends.project import Project
from nslint.backends.refusals import refusal
from nslint.backends.releases import BackendRelease, pin_before
from nslint.backends.settings import one_or_more_strings
from nslint.backends.setuptools.find_packages import PackageSearch, search_folders
from nslint.backends.setuptools.options import SETUPTOOLS_61, SetupOption, SetupOptions
from nslint.backends.setuptools.places import KeyPlace
from nslint.backends.setuptools.referenced_files import DYNAMIC, locate, read_referenced
from nslint.backends.setuptools.script.values import ExtensionModule, UnknownValue
from nslint.files.toml import Table

_KEYS = frozenset(
    {"packages", "package-dir", "py-modules", "ext-modules", "package-data", "exclude-package-data"}
    | {"include-package-data", "cmdclass", "dynamic", "data-files", "script-files", "license-files"}
    | {"platforms", "provides", "obsoletes", "zip-safe", "eager-resources"}
)
_FIND_KEYS = frozenset({"where", "include", "exclude", "namespaces"})
_DYNAMIC_OPTIONS = {
    "dependencies": "install_requires",
    "entry-points": "entry_points",
    "classifiers": "classifiers",
}
_REFUSED = "so the project does not build"


def read_pyproject(project: Project, options: SetupOptions) -> None:
    metadata, tool = project.pyproject.table("project"), project.pyproject.table("tool", "setuptools")
    if not metadata and not tool:
        return
    _refuse_unread_tables(project, metadata)
    _refuse_unsupported_keys(project, metadata, tool)
    options.from_pyproject = True
    _read_modules(project, tool, options)
    _read_extensions(tool, options)
    _read_other_files(tool, options)
    if "cmdclass" in tool:
        _give(options, tool, "cmdclass", tool.string_table("cmdclass"))
    _read_dynamic(project, tool.table("dynamic"), options)
    _note_referenced_files(metadata, tool.table("dynamic"), options)


def _refuse_unread_tables(project: Project, metadata: Table) -> None:
    if pin := pin_before(project, SETUPTOOLS_61):
        complaint = f"is passed over by the pinned {pin}, which does not read pyproject.toml"
        raise project.pyproject.error("project" if metadata else "tool", complaint, 'require "setuptools>=61"')
    if not metadata:
        complaint = f"needs a [project] table beside it, {_REFUSED}"
        hint = "add one, with the project's name and version"
        raise refusal(project.pyproject.table("tool"), "setuptools", complaint, hint)


def _refuse_unsupported_keys(project: Project, metadata: Table, tool: Table) -> None:
    if "namespace-packages" in tool and (pin := pin_before(project, BackendRelease("setuptools", "69"))):
        complaint = f"works only with an old release such as the pinned {pin}, and nslint does not follow it"
        raise tool.error("namespace-packages", complaint, "remove it: a folder without __init__.py needs no setting")
    _refuse_others(tool, _KEYS)
    for key in ("import-names", "import-namespaces"):
        if key in metadata or key in (metadata.strings("dynamic") or ()):
            raise refusal(metadata, key, f"is not supported by setuptools, {_REFUSED}", "remove it")


def _give(options: SetupOptions, tool: Table, key: str, value: Any) -> None:
    options.given[key.replace("-", "_")] = SetupOption(value, KeyPlace(tool, key))


def _read_modules(project: Project, tool: Table, options: SetupOptions) -> None:
    package_dir = tool.string_table("package-dir")
    if "packages" in tool:
        _give(options, tool, "packages", _packages(project, tool, options, package_dir))
    earlier = options.value("package_dir") or {}
    if package_dir and isinstance(earlier, dict):
        _give(options, tool, "package-dir", package_dir | earlier)
    if "py-modules" in tool:
        _give(options, tool, "py-modules", tool.strings("py-modules"))


def _read_extensions(tool: Table, options: SetupOptions) -> None:
    """Add the extension modules of pyproject.toml to those of setup.py."""
    if "ext-modules" not in tool:
        return
    added = [ExtensionModule(table.string("name") or "") for table in tool.tables("ext-modules")]
    earlier, place = options.given.get("ext_modules") or SetupOption([], KeyPlace(tool, "ext-modules"))
    kept = earlier or []
    options.given["ext_modules"] = SetupOption(
        [*kept, *added] if isinstance(kept, (list, tuple)) else [kept, *added], place
    )


def _read_other_files(tool: Table, options: SetupOptions) -> None:
    for key in ("package-data", "exclude-package-data"):
        if key in tool:
            table = tool.table(key)
            _give(options, tool, key, {"" if name == "*" else name: table.strings(name) for name in table})
    if "include-package-data" in tool:
        _give(options, tool, "include-package-data", tool.boolean("include-package-data"))
    if "license-files" in tool:
        _give(options, tool, "license-files", tool.strings("license-files"))
    if "script-files" in tool:
        options.given["scripts"] = SetupOption(tool.strings("script-files"), KeyPlace(tool, "script-files"))


def _read_dynamic(project: Project, dynamic: Table, options: SetupOptions) -> None:
    """The metadata that `[tool.setuptools.dynamic]` takes from files."""

    def text_of(directive: Table) -> str | UnknownValue:
        text = read_referenced(project, one_or_more_strings(directive, "file") or ())
        return DYNAMIC if text is None else text

    extras = dynamic.table("optional-dependencies")
    for key, option in _DYNAMIC_OPTIONS.items():
        if key in dynamic:
            options.given[option] = SetupOption(text_of(dynamic.table(key)), KeyPlace(dynamic, key))
    if "optional-dependencies" in dynamic:
        texts = {extra: text_of(extras.table(extra)) for extra in extras}
        options.given["extras_require"] = SetupOption(texts, KeyPlace(dynamic, "optional-dependencies"))


def _note_referenced_files(metadata: Table, dynamic: Table, options: SetupOptions) -> None:
    for key in metadata.strings("dynamic") or ():
        table = dynamic.table(key)
        for directive in map(table.table, table) if key == "optional-dependencies" else [table]:
            names = one_or_more_strings(directive, "file") or ()
            options.referenced += ((name, KeyPlace(directive, "file")) for name in names)


def _refuse_others(table: Table, keys: frozenset[str]) -> None:
    for key in table:
        if key not in keys:
            spelt = key.lower().replace("_", "-")
            hint = f"write {spelt}" if spelt in keys else "remove it"
            raise refusal(table, key, f"is not a key that setuptools accepts, {_REFUSED}", hint)


def _packages(project: Project, tool: Table, options: SetupOptions, package_dir: dict[str, str]) -> list[str] | None:
    options.searches = []
    if not isinstance(tool.values["packages"], dict):
        names = tool.strings("packages") or []
        for name in names:
            if not all(part.replace("-", "_").isidentifier() for part in name.split(".")):
                hint = "list dotted names, or use [tool.setuptools.packages.find] for patterns"
                raise refusal(tool, "packages", f"holds {name!r}, which is not a package's name, {_REFUSED}", hint)
        return names
    _refuse_others(tool.table("packages"), frozenset({"find"}))
    if "find" not in tool.table("packages"):
        return []
    find = tool.table("packages", "find")
    _refuse_others(find, _FIND_KEYS)
    include, folders = find.strings("include"), find.strings("where")
    searches = {
        where: PackageSearch(
            locate(project, where, KeyPlace(find, "where")),
            namespaces=find.boolean("namespaces", default=True),
            include=("*",) if include is None else tuple(include),
            exclude=tuple(find.strings("exclude") or ()),
            place=KeyPlace(find, "namespaces"),
        )
        for where in (["."] if folders is None else folders)
    }
    options.searches = list(searches.values())
    return search_folders(project.tree, searches, package_dir)
