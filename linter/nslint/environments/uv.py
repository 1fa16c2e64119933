"""What `uv sync` and `uv sync --all-packages` install."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial

from nslint.discovery.references import local_path
from nslint.discovery.workspaces import Workspace, conflict_sets
from nslint.environments.plans import Need, group_requirements, setuptools_mode
from nslint.environments.projects import Builder, ProjectTool, environment_name
from nslint.files.toml import Table, read_toml
from nslint.model.environments import Environment
from nslint.model.installs import Mode, Plan, Step
from nslint.model.names import normalise
from nslint.model.paths import join, prefix
from nslint.model.requirements import applies
from nslint.repository import Repository


class Uv(ProjectTool):
    command = "uv"

    def __init__(self, repository: Repository, workspaces: Iterable[Workspace]) -> None:
        super().__init__(repository)
        self._workspaces = [workspace for workspace in workspaces if workspace.tool == "uv"]
        self._workspace_of = {folder: each for each in self._workspaces for folder in each.members.values()}
        self._workspace_of |= {each.root: each for each in self._workspaces}
        self._sources: dict[str, dict[str, list[Table]]] = {}
        self._members_as_wheels: dict[str, set[str]] = {}

    def manages(self, folder: str) -> bool:
        pyproject = self.pyproject(folder)
        locked = self.repository.tree.is_file(prefix(folder) + "uv.lock")
        return folder in self._workspace_of or locked or bool(pyproject.peek(dict, "tool", "uv", "sources"))

    def builders(self) -> Iterator[tuple[str, str, Builder]]:
        for workspace in self._workspaces:
            if not self._has_rival_packages(workspace):
                name = environment_name("uv-all", workspace.root)
                yield name, workspace.root, partial(self._all_packages, name, workspace)
        yield from super().builders()

    def environment(self, folder: str) -> Environment:
        environment = super().environment(folder)
        return environment._replace(plan=self._with_editable_modes(environment.plan, folder))

    def asked(self, folder: str) -> list[Need]:
        workspace = self._workspace_of.get(folder)
        if workspace and "project" not in self.pyproject(folder):
            return self._everything(workspace)
        return self._project(folder, self._default_groups(folder))

    def inner_members(self) -> set[str]:
        return {folder for folder, workspace in self._workspace_of.items() if folder != workspace.root}

    def need(self, requirement: str, folder: str) -> Need:
        need = super().need(requirement, folder)
        workspace = self._workspace_of.get(folder)
        if path := local_path(requirement):
            return need._replace(folder=join(folder, path))
        for declaring in (folder, workspace.root) if workspace else (folder,):
            if sources := self._sources_of(declaring).get(need.name):
                return self._from_sources(need, sources, declaring)
        return need

    def _from_sources(self, need: Need, sources: list[Table], declaring: str) -> Need:
        workspace = self._workspace_of.get(declaring)
        for source in sources:
            marker = source.string("marker")
            if marker and not applies(f";{marker}", self.repository.python):
                continue
            if workspace and source.peek(bool, "workspace"):
                folder, editable = workspace.members.get(need.name), self._is_editable_member(need.name, workspace)
            elif (path := source.string("path")) is not None:
                folder, editable = join(declaring, path), source.boolean("editable")
            else:
                continue
            mode: Mode = "editable" if editable else "wheel"
            return need._replace(folder=folder, mode=mode if source.boolean("package", default=True) else None)
        return need

    def _is_editable_member(self, name: str, workspace: Workspace) -> bool:
        """One `editable = false`, in any member's sources, holds for the whole workspace."""
        if workspace.root not in self._members_as_wheels:
            self._members_as_wheels[workspace.root] = {
                member
                for folder in (workspace.root, *workspace.members.values())
                for member, sources in self._sources_of(folder).items()
                if any(source.peek(bool, "workspace") and source.peek(bool, "editable") is False for source in sources)
            }
        return name not in self._members_as_wheels[workspace.root]

    def _sources_of(self, folder: str) -> dict[str, list[Table]]:
        if folder not in self._sources:
            table = self.pyproject(folder).table("tool", "uv", "sources")
            self._sources[folder] = {normalise(name): table.one_or_more_tables(name) for name in table}
        return self._sources[folder]

    def _project(self, folder: str, groups: Iterable[str] | None) -> list[Need]:
        """A project with these dependency groups; None for all of them."""
        pyproject = self.pyproject(folder)
        settings = pyproject.table("tool", "uv")
        names = ["dev", *pyproject.table("dependency-groups")] if groups is None else list(groups)
        legacy = (settings.strings("dev-dependencies") or ()) if "dev" in names else ()
        is_built = settings.boolean("package", default="build-system" in pyproject)
        own = self.need_of(folder, "editable" if is_built else None)
        if (
            is_built
            and folder in self._workspace_of
            and not self._is_editable_member(own.name, self._workspace_of[folder])
        ):
            own = own._replace(mode="wheel")
        return [own, *self.applying((*legacy, *group_requirements(pyproject, names)), folder)]

    def _default_groups(self, folder: str) -> list[str] | None:
        settings = self.pyproject(folder).table("tool", "uv")
        if settings.peek(str, "default-groups") == "all":
            return None
        groups = settings.strings("default-groups")
        return ["dev"] if groups is None else groups

    def _everything(self, workspace: Workspace) -> list[Need]:
        groups = self._default_groups(workspace.root)
        folders = dict.fromkeys((workspace.root, *workspace.members.values()))
        return [need for folder in folders for need in self._project(folder, groups)]

    def _all_packages(self, name: str, workspace: Workspace) -> Environment:
        plan = self._with_editable_modes(self.plan(self._everything(workspace)), workspace.root)
        return Environment(name, plan)

    def _has_rival_packages(self, workspace: Workspace) -> bool:
        """uv refuses `--all-packages` where two members conflict."""
        sets = conflict_sets(self.pyproject(workspace.root))
        return any(sum(list(item) == ["package"] for item in items) > 1 for items in sets)

    def _with_editable_modes(self, plan: Plan, folder: str) -> Plan:
        root = self._workspace_of[folder].root if folder in self._workspace_of else folder
        settings = read_toml(self.repository.tree, prefix(root) + "uv.toml") or self.pyproject(root).table("tool", "uv")
        by_package = settings.table("config-settings-package")
        own = {normalise(name): _editable_mode(by_package.table(name)) for name in by_package}
        shared = _editable_mode(settings.table("config-settings"))
        return tuple(
            self._in_mode(step, own.get(self.need_of(step.distribution, None).name) or shared) for step in plan
        )

    def _in_mode(self, step: Step, mode: Mode | None) -> Step:
        wanted = step.mode == "editable" and mode in self.by_path[step.distribution].installs
        return step._replace(mode=mode) if wanted and mode else step


def _editable_mode(config_settings: Table) -> Mode | None:
    return setuptools_mode(config_settings.peek(str, "editable_mode") or config_settings.peek(str, "editable-mode"))
