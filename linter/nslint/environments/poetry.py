"""What `poetry install` installs: the project editable, and path dependencies as wheels unless they say `develop`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from nslint.discovery.references import POETRY_PLACES, local_path, paths_in
from nslint.environments.plans import Need, group_requirements
from nslint.environments.projects import ProjectTool
from nslint.files.toml import Table
from nslint.model.installs import Mode
from nslint.model.names import normalise, required_name
from nslint.model.paths import join, prefix
from nslint.model.requirements import applies


class Poetry(ProjectTool):
    command = "poetry"

    def manages(self, folder: str) -> bool:
        locked = self.repository.tree.is_file(prefix(folder) + "poetry.lock")
        return locked or any(paths_in(self.pyproject(folder), POETRY_PLACES))

    def asked(self, folder: str) -> list[Need]:
        pyproject = self.pyproject(folder)
        poetry = pyproject.table("tool", "poetry")
        groups = poetry.table("group")
        optional = {name for name in groups if groups.table(name).boolean("optional")}
        tables = [groups.table(name, "dependencies") for name in groups if name not in optional]
        standard = group_requirements(pyproject, set(pyproject.table("dependency-groups")) - optional)
        extras = poetry.table("extras")
        in_extras = {normalise(name) for extra in extras for name in extras.strings(extra) or ()}
        # Poetry installs an optional dependency of its own project after all, if no extra lists it.
        own = () if "project" in pyproject else self._needs_in(poetry.table("dependencies"), folder, optional=True)
        return [
            self.need_of(folder, "editable"),
            *(need for need in own if need.name not in in_extras),
            *(need for table in (poetry.table("dev-dependencies"), *tables) for need in self._needs_in(table, folder)),
            *self.applying(standard, folder),
        ]

    def need(self, requirement: str, folder: str) -> Need:
        need = super().need(requirement, folder)
        path = local_path(requirement)
        return need._replace(folder=join(folder, path)) if path else need

    def needs(self, folder: str, extra: str | None) -> Iterable[Need]:
        poetry = self.pyproject(folder).table("tool", "poetry")
        table = poetry.table("dependencies")
        if extra is None:
            own = self._needs_in(table, folder)
        else:
            extras = poetry.table("extras")
            names = {normalise(name) for key in extras if normalise(key) == extra for name in extras.strings(key) or ()}
            own = (need for need in self._needs_in(table, folder, optional=True) if need.name in names)
        by_name = {need.name: need for need in own}
        if extra is None and (standard := self.pyproject(folder).table("project").strings("dependencies")):
            # Poetry's own table then only says where the listed ones come from.
            by_name = {name: by_name[name] for name in map(required_name, standard) if name in by_name}
        return [*by_name.values(), *(need for need in super().needs(folder, extra) if need.name not in by_name)]

    def _needs_in(self, table: Table, folder: str, *, optional: bool = False) -> Iterator[Need]:
        for name in table:
            for constraint in [Table({}, table.path)] if table.peek(str, name) else table.one_or_more_tables(name):
                marker, path = constraint.string("markers"), constraint.string("path")
                if constraint.boolean("optional") > optional or (
                    marker and not applies(f";{marker}", self.repository.python)
                ):
                    continue
                need = Need(normalise(name), extras=frozenset(map(normalise, constraint.strings("extras") or ())))
                if path is not None:
                    mode: Mode = "editable" if constraint.boolean("develop") else "wheel"
                    yield need._replace(folder=join(folder, path), mode=mode)
                elif self.is_sibling(need.name):
                    yield need
