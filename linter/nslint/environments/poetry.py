"""What `poetry install` installs: the project editable, and path dependencies as wheels unless they say `develop`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from nslint.backends.poetry.constraints import choice_marker, dependency_choices, python_marker
from nslint.discovery.references import POETRY_PLACES, local_path, paths_in
from nslint.environments.needs import Need, dependency_groups, flattened, named_lists, need_by_name
from nslint.environments.projects import Declared, Lock, ProjectTool
from nslint.files.toml import Table, read_toml
from nslint.model.errors import FileError
from nslint.model.installs import Mode
from nslint.model.names import normalise, required_name
from nslint.model.paths import join, prefix
from nslint.model.requirements import holds
from nslint.model.settings import PythonVersion

_LOCK_FILE = "poetry.lock"
_PYTHONS = [(3, minor) for minor in range(30)]
_OTHER_VARIABLE = re.compile(r"platform|os_name|implementation|extra")


class _PoetryDependency(NamedTuple):
    """One dependency in a table of Poetry's own."""

    need: Need
    is_optional: bool


class Poetry(ProjectTool):
    command = "poetry"

    def manages(self, folder: str) -> bool:
        locked = self.installer.repository.tree.is_file(prefix(folder) + _LOCK_FILE)
        return locked or any(paths_in(self.installer.pyproject(folder), POETRY_PLACES))

    def read(self, folder: str) -> Declared:
        pyproject = self.installer.pyproject(folder)
        poetry = pyproject.table("tool", "poetry")
        entries = list(self._entries(poetry.table("dependencies"), folder))
        if self._keeps_to_own_table(folder):
            dependencies = [entry.need for entry in entries if not entry.is_optional]
            extras = {
                extra: [entry.need for entry in entries if entry.need.name in map(required_name, names)]
                for extra, names in named_lists(poetry.table("extras")).items()
            }
        else:
            dependencies = self._enriched(self.installer.requirements(folder), entries, folder)
            extras = {
                extra: self._enriched(requirements, entries, folder)
                for extra, requirements in self.installer.extras(folder).items()
            }
        return Declared(dependencies, extras, self._groups(folder))

    def asked(self, folder: str) -> list[Need]:
        table = self.installer.pyproject(folder).table("tool", "poetry", "group")
        optional = {normalise(name) for name in table if table.table(name).boolean("optional")}
        groups = [needs for name, needs in self.declared(folder).groups.items() if name not in optional]
        return [self.installer.need_of(folder, "editable"), *self._in_no_extra(folder), *flattened(groups)]

    def resolution(self, folder: str) -> Lock:
        declared = self.declared(folder)
        lock = _PoetryLock(self, folder)
        main = flattened((declared.dependencies, self._in_no_extra(folder), *declared.extras.values()))
        lock.resolve([self.installer.need_of(folder, "editable"), *main, *flattened(declared.groups.values())])
        return lock

    def _keeps_to_own_table(self, folder: str) -> bool:
        """Whether `[tool.poetry]` lists the dependencies. Once `[project]` does, it only says where they come from."""
        pyproject = self.installer.pyproject(folder)
        project = pyproject.table("project")
        is_standard = project.peek(list, "dependencies") or (
            project.peek(dict, "optional-dependencies") and "dependencies" not in (project.peek(list, "dynamic") or ())
        )
        return not is_standard and bool(pyproject.peek(dict, "tool", "poetry", "dependencies"))

    def _in_no_extra(self, folder: str) -> list[Need]:
        """Return the optional dependencies that no extra lists. Poetry installs those of its own project after all."""
        if not self._keeps_to_own_table(folder):
            return []
        table = self.installer.pyproject(folder).table("tool", "poetry", "dependencies")
        in_extras = {need.name for need in flattened(self.declared(folder).extras.values())}
        return [
            entry.need
            for entry in self._entries(table, folder)
            if entry.is_optional and entry.need.name not in in_extras
        ]

    def _groups(self, folder: str) -> dict[str, list[Need]]:
        pyproject = self.installer.pyproject(folder)
        poetry = pyproject.table("tool", "poetry")
        tables = poetry.table("group")
        own = {normalise(name): list(self._entries(tables.table(name, "dependencies"), folder)) for name in tables}
        if "dev-dependencies" in poetry:
            own.setdefault("dev", []).extend(self._entries(poetry.table("dev-dependencies"), folder))
        groups = {
            name: self._enriched(requirements, own.get(name, []), folder)
            for name, requirements in dependency_groups(pyproject).items()
        }
        groups |= {name: [entry.need for entry in entries] for name, entries in own.items() if not groups.get(name)}
        included = {normalise(name): tables.table(name).strings("include-groups") or [] for name in tables}
        return {name: flattened(groups.get(group, ()) for group in _with_included(name, included)) for name in groups}

    def _enriched(self, requirements: Iterable[str], entries: list[_PoetryDependency], folder: str) -> list[Need]:
        """Standard requirements, each with the folder that Poetry's table gives its name."""
        by_name: dict[str, list[Need]] = {}
        for entry in entries:
            by_name.setdefault(entry.need.name, []).append(entry.need)
        needs = []
        for requirement in requirements:
            need = self._at(need_by_name(requirement), folder, local_path(requirement))
            applying = filter(self.installer.applies, by_name.get(need.name, ()))
            source = next((choice for choice in applying if choice.folder), need)
            needs.append(need._replace(folder=source.folder, mode=source.mode))
        return needs

    def _entries(self, table: Table, folder: str) -> Iterator[_PoetryDependency]:
        for name in table:
            for choice in dependency_choices(table, name):
                extras = frozenset(map(normalise, choice.strings("extras") or ()))
                need = self._at(
                    Need(normalise(name), extras=extras, marker=choice_marker(choice)), folder, choice.string("path")
                )
                if need.folder and choice.boolean("develop"):
                    need = need._replace(mode="editable")
                yield _PoetryDependency(need, choice.boolean("optional"))

    def _at(self, need: Need, folder: str, path: str | None) -> Need:
        """Give a need its folder. A path to a built wheel, or out of the checked folder, is as good as an index."""
        is_local = path is not None and self.installer.is_project(join(folder, path))
        return need._replace(folder=join(folder, path or "")) if is_local else need


class _PoetryLock(Lock):
    def __init__(self, tool: Poetry, root: str) -> None:
        super().__init__(tool)
        self._root = root

    def add_source(self, need: Need) -> None:
        """Record where a name comes from. Two mentions of one folder may disagree on `develop`.

        The order of Poetry's solver then decides, and poetry.lock has the outcome. Without that file the first mention
        counts: main dependencies precede the groups.
        """
        if not self._is_for_some_python(need):
            return
        earlier = self.sources.setdefault(need.name, need)
        if earlier.mode != need.mode and earlier.folder == need.folder and self._locked_mode(need.name) == need.mode:
            self.sources[need.name] = need

    def needs(self, package: Need, extra: str | None) -> Iterable[Need]:
        return filter(self._is_for_some_python, super().needs(package, extra))

    def _is_for_some_python(self, need: Need) -> bool:
        """Whether some Python that the project supports would get a need. The lock leaves out the others."""
        is_about_python_alone = "python" in need.marker and not _OTHER_VARIABLE.search(need.marker)
        if not is_about_python_alone or self._installer.applies(need):
            return True
        return any(holds(need.marker, python) for python in self._pythons)

    @cached_property
    def _pythons(self) -> list[PythonVersion]:
        pyproject = self._installer.pyproject(self._root)
        stated = pyproject.peek(str, "tool", "poetry", "dependencies", "python")
        supported = python_marker(stated or pyproject.peek(str, "project", "requires-python") or "*")
        return [python for python in _PYTHONS if holds(supported, python)]

    def _locked_mode(self, name: str) -> Mode | None:
        if name not in self._locked:
            return None
        return "editable" if self._locked[name].peek(bool, "develop") else "wheel"

    @cached_property
    def _locked(self) -> dict[str, Table]:
        """The lock's entries by name. Few projects need them, so the file is read only then."""
        try:
            packages = read_toml(self._installer.repository.tree, prefix(self._root) + _LOCK_FILE).tables("package")
        except FileError:
            return {}
        return {normalise(package.peek(str, "name") or ""): package for package in packages}


def _with_included(group: str, included: dict[str, list[str]]) -> list[str]:
    groups = [group]
    for member in groups:  # the list grows meanwhile
        groups += [name for name in dict.fromkeys(map(normalise, included.get(member, ()))) if name not in groups]
    return groups
