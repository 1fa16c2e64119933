"""The settings with which each backend ships given packages under their own names."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from nslint.backends import backend_name
from nslint.backends.project import Project
from nslint.files.toml import Table, toml_literal
from nslint.model.names import lineage, top_name
from nslint.model.paths import ROOT, basename, is_within, join, relative
from nslint.model.wording import listed


class Advice(NamedTuple):
    text: str
    line: int = 1  # of the setting that it replaces, where that is in the project file


class _WantedPackages(NamedTuple):
    """What is to be shipped."""

    root: str  # the folder that holds it, from the project's
    names: Sequence[str]  # the outermost packages and modules, dotted
    packages: list[str]  # the top-level folders
    modules: list[str]  # the top-level files, without `.py`

    @property
    def entries(self) -> list[str]:
        return [*self.packages, *(f"{name}.py" for name in self.modules)]

    @property
    def paths(self) -> list[str]:
        return [join(self.root, entry) for entry in self.entries]


class _SuggestedSettings(NamedTuple):
    table: Table
    values: dict[str, object]
    rivals: tuple[str, ...] = ()  # other keys of the table that choose files


def advise(project: Project, project_file: str, root: str, names: Sequence[str]) -> Advice | None:
    """How to ship these outermost packages and modules of the folder `root`. None where no setting can."""
    if not is_within(root, project.folder):
        return None
    tops = sorted(set(map(top_name, names)))
    packages = [top for top in tops if project.tree.is_dir(join(root, top))]
    wanted = _WantedPackages(
        relative(root, project.folder), names, packages, [top for top in tops if top not in packages]
    )
    backend = backend_name(project) or ""
    if backend == "setuptools" and basename(project_file) != "pyproject.toml":
        text = _setup_py(wanted) if project_file.endswith(".py") else _setup_cfg(wanted)
        return Advice(text, project.tree.line_of(project_file, "packages"))
    settings = _ADVISERS[backend](project, wanted) if backend in _ADVISERS else None
    return settings and _in_words(settings, project_file)


def _in_words(settings: _SuggestedSettings, project_file: str) -> Advice:
    table = settings.table
    changes = [f"`{key} = {_toml(value)}`" for key, value in settings.values.items()]
    text = f"set {listed(changes, None)} under [{table.dotted('')[:-1]}]"
    if table.path != project_file:
        text += f" in {basename(table.path)}"
    if rivals := [f"`{key}`" for key in settings.rivals if key in table and key not in settings.values]:
        text += f", and remove {listed(rivals, None)} there"
    present = [key for key in (*settings.values, *settings.rivals) if key in table]
    return Advice(text, table.line(present[0]) if present and table.path == project_file else 1)


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key or _toml('')} = {_toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return toml_literal(value)


def _hatchling(project: Project, wanted: _WantedPackages) -> _SuggestedSettings:
    from nslint.backends.hatchling.options import read_options

    options = read_options(project)
    values: dict[str, object] = {"packages": wanted.paths}
    # What is set for all targets holds for the wheel too, unless its own table says otherwise.
    values |= {key: [] for key in ("only-include", "sources") if key in options.build}
    return _SuggestedSettings(options.target, values, ("only-include", "include", "sources", "only-packages"))


def _poetry(project: Project, wanted: _WantedPackages) -> _SuggestedSettings:
    source = {} if wanted.root == ROOT else {"from": wanted.root}
    entries = [{"include": entry, **source} for entry in wanted.entries]
    return _SuggestedSettings(project.pyproject.table("tool", "poetry"), {"packages": entries})


def _flit(project: Project, wanted: _WantedPackages) -> _SuggestedSettings | None:
    if len(wanted.entries) > 1 or wanted.root not in (ROOT, "src"):
        return None
    name = wanted.names[0] if len(wanted.names) == 1 else top_name(wanted.names[0])
    flit = project.pyproject.table("tool", "flit")
    if "metadata" in flit and "project" not in project.pyproject:
        return _SuggestedSettings(flit.table("metadata"), {"module": name})
    return _SuggestedSettings(flit.table("module"), {"name": name})


def _pdm(project: Project, wanted: _WantedPackages) -> _SuggestedSettings:
    values: dict[str, object] = {"includes": wanted.paths, "package-dir": wanted.root}
    return _SuggestedSettings(project.pyproject.table("tool", "pdm", "build"), values)


def _uv(project: Project, wanted: _WantedPackages) -> _SuggestedSettings | None:
    if wanted.modules:
        return None

    def has_init(name: str) -> bool:
        return project.tree.is_file(project.path(wanted.root, *name.split("."), "__init__.py"))

    table = project.pyproject.table("tool", "uv", "build-backend")
    are_regular = all(has_init(name) and not any(map(has_init, lineage(name)[:-1])) for name in wanted.names)
    names = list(wanted.names) if are_regular else wanted.packages
    values: dict[str, object] = {"module-name": names[0] if len(names) == 1 else names}
    if wanted.root != "src" or "module-root" in table:
        values["module-root"] = "" if wanted.root == ROOT else wanted.root
    if not are_regular:
        values["namespace"] = True
    return _SuggestedSettings(table, values)


def _setuptools(project: Project, wanted: _WantedPackages) -> _SuggestedSettings:
    values: dict[str, object] = {}
    if wanted.packages:
        values["packages"] = {"find": {"where": [wanted.root], "include": patterns_for(wanted.packages)}}
    if wanted.modules:
        values["py-modules"] = wanted.modules
        if wanted.root != ROOT:
            values["package-dir"] = {"": wanted.root}
    return _SuggestedSettings(project.pyproject.table("tool", "setuptools"), values, ("package-dir", "packages"))


def _setup_py(wanted: _WantedPackages) -> str:
    search = f"find_namespace_packages({_toml(wanted.root)}, include={_toml(patterns_for(wanted.packages))})"
    arguments = [f"packages={search if wanted.packages else []}", f'package_dir={{"": {_toml(wanted.root)}}}']
    if wanted.modules:
        arguments.append(f"py_modules={_toml(wanted.modules)}")
    return f"pass `{', '.join(arguments)}` to setup()"


def _setup_cfg(wanted: _WantedPackages) -> str:
    lines = [f"`package_dir = ={wanted.root}`"]
    if wanted.modules:
        lines.append(f"`py_modules = {', '.join(wanted.modules)}`")
    if not wanted.packages:
        return f"set {listed(lines)} under [options]"
    search = f"`where = {wanted.root}` and `include = {', '.join(patterns_for(wanted.packages))}`"
    lines.insert(0, "`packages = find_namespace:`")
    return f"set {listed(lines)} under [options], and {search} under [options.packages.find]"


def patterns_for(packages: Iterable[str]) -> list[str]:
    """To setuptools' search, `acme` names that one package, and `acme.*` all below it."""
    return [pattern for package in sorted(packages) for pattern in (package, f"{package}.*")]


def patterns_in_words(setting: str, patterns: Sequence[str]) -> str:
    noun = "pattern" if len(patterns) == 1 else "patterns"
    return f"the {setting} {noun} {listed([_toml(pattern) for pattern in patterns], None)}"


_ADVISERS: dict[str, Callable[[Project, _WantedPackages], _SuggestedSettings | None]] = {
    "hatchling": _hatchling,
    "poetry": _poetry,
    "flit": _flit,
    "pdm": _pdm,
    "uv": _uv,
    "setuptools": _setuptools,
}
