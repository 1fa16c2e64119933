"""What `pdm install` installs: the project and its workspace's members editable, and all development groups."""

from __future__ import annotations

from collections.abc import Iterable

from nslint.discovery.references import local_path
from nslint.discovery.workspaces import Workspace
from nslint.environments.plans import Need, group_requirements
from nslint.environments.projects import ProjectTool
from nslint.model.paths import join, prefix
from nslint.model.requirements import extras_of
from nslint.repository import Repository


class Pdm(ProjectTool):
    command = "pdm"

    def __init__(self, repository: Repository, workspaces: Iterable[Workspace]) -> None:
        super().__init__(repository)
        self._members = {each.root: each.members.values() for each in workspaces if each.tool == "pdm"}

    def manages(self, folder: str) -> bool:
        pyproject = self.pyproject(folder)
        return (
            folder in self._members
            or bool(pyproject.peek(dict, "tool", "pdm", "dev-dependencies"))
            or any(mark in pyproject.text for mark in ("${PROJECT_ROOT}", '"-e .'))
            or self.repository.tree.is_file(prefix(folder) + "pdm.lock")
        )

    def asked(self, folder: str) -> list[Need]:
        pyproject = self.pyproject(folder)
        legacy = pyproject.table("tool", "pdm", "dev-dependencies")
        requirements = [text for group in legacy for text in legacy.strings(group) or ()]
        requirements += group_requirements(pyproject, pyproject.table("dependency-groups"))
        projects = dict.fromkeys((folder, *self._members.get(folder, ())))
        return [*(self.need_of(each, "editable") for each in projects), *self.applying(requirements, folder)]

    def need(self, requirement: str, folder: str) -> Need:
        text = requirement.removeprefix("-e").strip()
        path = text.partition("[")[0].partition(";")[0].strip() if text.startswith(".") else local_path(text)
        if path is None:
            return super().need(text, folder)
        return self.need_of(
            join(folder, path), "editable" if requirement.startswith("-e") else "wheel", extras_of(text)
        )
