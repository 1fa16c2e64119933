"""What `poetry install` installs: the project editable, and path dependencies as wheels unless they say `develop`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nslint.backends.poetry.constraints import platform_marker, python_marker
from nslint.discovery.references import POETRY_PLACES, local_path, paths_in
from nslint.environments.needs import Need, dependency_groups, flattened, named_lists, need_by_name
from nslint.environments.projects import Declared, Lock, ProjectTool
from nslint.files.toml import Table
from nslint.model.names import normalise, required_name
from nslint.model.paths import join, prefix


class _Entry(NamedTuple):
    """One dependency in a table of Poetry's own."""

    need: Need
    is_optional: bool


class Poetry(ProjectTool):
    command = "poetry"

    def manages(self, folder: str) -> bool:
        locked = self.installer.repository.tree.is_file(prefix(folder) + "poetry.lock")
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
        lock = _PoetryLock(self)
        main = flattened((declared.dependencies, self._in_no_extra(folder), *declared.extras.values()))
        lock.resolve([self.installer.need_of(folder, "editable"), *main, *flattened(declared.groups.values())])
        return lock

    def _keeps_to_own_table(self, folder: str) -> bool:
        """Once `[project]` lists dependencies, Poetry's own table only says where the listed ones come from."""
        pyproject = self.installer.pyproject(folder)
        project = pyproject.table("project")
        is_standard = project.peek(list, "dependencies") or (
            project.peek(dict, "optional-dependencies") and "dependencies" not in (project.peek(list, "dynamic") or ())
        )
        return not is_standard and bool(pyproject.peek(dict, "tool", "poetry", "dependencies"))

    def _in_no_extra(self, folder: str) -> list[Need]:
        """Poetry installs an optional dependency of its own project after all, if no extra lists it."""
        if not self._keeps_to_own_table(folder):
            return []
        table = self.installer.pyproject(folder).table("tool", "poetry", "dependencies")
        in_extras = {need.name for need in flattened(self.declared(folder).extras.values())}
        return [
            each.need for each in self._entries(table, folder) if each.is_optional and each.need.name not in in_extras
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
        return {name: flattened(groups.get(each, ()) for each in _with_included(name, included)) for name in groups}

    def _enriched(self, requirements: Iterable[str], entries: list[_Entry], folder: str) -> list[Need]:
        """Standard requirements, each with the folder that Poetry's table gives its name."""
        by_name: dict[str, list[Need]] = {}
        for entry in entries:
            by_name.setdefault(entry.need.name, []).append(entry.need)
        needs = []
        for requirement in requirements:
            need = self._at(need_by_name(requirement), folder, local_path(requirement))
            applying = filter(self.installer.applies, by_name.get(need.name, ()))
            source = next((each for each in applying if each.folder), need)
            needs.append(need._replace(folder=source.folder, mode=source.mode))
        return needs

    def _entries(self, table: Table, folder: str) -> Iterator[_Entry]:
        for name in table:
            for choice in _choices(table, name):
                extras = frozenset(map(normalise, choice.strings("extras") or ()))
                need = self._at(
                    Need(normalise(name), extras=extras, marker=_marker(choice)), folder, choice.string("path")
                )
                if need.folder and choice.boolean("develop"):
                    need = need._replace(mode="editable")
                yield _Entry(need, choice.boolean("optional"))

    def _at(self, need: Need, folder: str, path: str | None) -> Need:
        """A path to a built wheel, or out of the checked folder, is as good as an index."""
        is_local = path is not None and self.installer.is_project(join(folder, path))
        return need._replace(folder=join(folder, path or "")) if is_local else need


class _PoetryLock(Lock):
    def add_source(self, need: Need) -> None:
        """The first mention decides whether a folder is editable, and the main dependencies precede the groups."""
        self.sources.setdefault(need.name, need)


def _choices(table: Table, name: str) -> list[Table]:
    """A dependency is a version, a table, or a list of either."""
    value = table.values[name]
    choices: list[object] = [
        {} if isinstance(each, str) else each for each in (value if isinstance(value, list) else [value])
    ]
    return table.with_value(name, choices).tables(name)


def _marker(choice: Table) -> str:
    markers = (
        choice.string("markers"),
        python_marker(choice.string("python") or "*"),
        platform_marker(choice.string("platform") or "*"),
    )
    return " and ".join(f"({marker})" for marker in markers if marker)


def _with_included(group: str, included: dict[str, list[str]]) -> list[str]:
    groups = [group]
    for each in groups:  # the list grows meanwhile
        groups += [name for name in dict.fromkeys(map(normalise, included.get(each, ()))) if name not in groups]
    return groups
