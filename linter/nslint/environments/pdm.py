"""What `pdm install` installs: the project and its workspace's members editable, and all development groups."""

from __future__ import annotations

from collections.abc import Iterable

from nslint.discovery.references import local_path
from nslint.discovery.workspaces import Workspace
from nslint.environments.needs import Need, dependency_groups, flattened, named_lists, need_by_name
from nslint.environments.plans import InstallerModel
from nslint.environments.projects import Declared, Lock, ProjectTool
from nslint.model.names import normalise
from nslint.model.paths import join, prefix


class Pdm(ProjectTool):
    command = "pdm"

    def __init__(self, installer: InstallerModel, workspaces: Iterable[Workspace]) -> None:
        super().__init__(installer)
        self._members = {
            workspace.root: workspace.members.values() for workspace in workspaces if workspace.tool == "pdm"
        }

    def manages(self, folder: str) -> bool:
        pyproject = self.installer.pyproject(folder)
        return (
            folder in self._members
            or bool(pyproject.peek(dict, "tool", "pdm", "dev-dependencies"))
            or any(mark in pyproject.text for mark in ("${PROJECT_ROOT}", '"-e .'))
            or self.installer.repository.tree.is_file(prefix(folder) + "pdm.lock")
        )

    def read(self, folder: str) -> Declared:
        pyproject = self.installer.pyproject(folder)
        groups = dependency_groups(pyproject)
        for name, requirements in named_lists(pyproject.table("tool", "pdm", "dev-dependencies")).items():
            groups.setdefault(name, []).extend(requirements)

        def needs(requirements: Iterable[str]) -> list[Need]:
            return [self._need(requirement, folder) for requirement in requirements]

        return Declared(
            dependencies=needs(self.installer.requirements(folder)),
            extras={name: needs(requirements) for name, requirements in self.installer.extras(folder).items()},
            groups={name: needs(requirements) for name, requirements in groups.items()},
        )

    def asked(self, folder: str) -> list[Need]:
        excluded = self._excluded(folder)
        members = [self.installer.need_of(member, "editable") for member in self._members.get(folder, ())]
        needs = flattened((members, *self.declared(folder).groups.values()))
        return [self.installer.need_of(folder, "editable"), *(need for need in needs if need.name not in excluded)]

    def resolution(self, folder: str) -> Lock:
        lock = Lock(self, self._excluded(folder))
        lock.resolve(self.asked(folder))
        return lock

    def _excluded(self, folder: str) -> set[str]:
        settings = self.installer.pyproject(folder).table("tool", "pdm", "resolution")
        return set(map(normalise, settings.strings("excludes") or ()))

    def _need(self, requirement: str, folder: str) -> Need:
        text = requirement.removeprefix("-e").strip()
        need = need_by_name(text)
        path = text.partition("[")[0].partition(";")[0].strip() if text.startswith(".") else local_path(text)
        if path is None or not self.installer.is_project(join(folder, path)):
            return need
        local = self.installer.need_of(join(folder, path), "editable" if requirement.startswith("-e") else "wheel")
        return local._replace(extras=need.extras, marker=need.marker)
