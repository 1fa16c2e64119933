"""What `uv sync` and `uv sync --all-packages` install."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from functools import partial

from nslint.discovery.roles import Roles
from nslint.discovery.signs import uses_option
from nslint.discovery.workspaces import Workspace, conflict_sets, member_modes
from nslint.environments.needs import Need, dependency_groups, flattened, setuptools_mode
from nslint.environments.plans import InstallerModel
from nslint.environments.projects import Declared, InstallCommand, ProjectTool, environment_name
from nslint.environments.uv_resolution import EVERY_PACKAGE, Modifiers, UvResolution
from nslint.environments.uv_sources import UvSources
from nslint.files.toml import Table, read_toml
from nslint.model.installs import Mode, Plan, Step
from nslint.model.names import normalise
from nslint.model.paths import prefix
from nslint.requirements.uv_lock import LOCK_FILE


class Uv(ProjectTool):
    command = "uv"

    def __init__(self, installer: InstallerModel, workspaces: Iterable[Workspace], roles: Roles) -> None:
        super().__init__(installer)
        self._roles = roles
        self._workspaces = [workspace for workspace in workspaces if workspace.tool == "uv"]
        self._workspace_of = {
            folder: workspace for workspace in self._workspaces for folder in workspace.members.values()
        }
        self._workspace_of |= {workspace.root: workspace for workspace in self._workspaces}
        self._sources = UvSources(installer, self._workspace_of)
        # These two are keyed by the folder that holds the lock.
        self._members: dict[str, dict[str, Need]] = {}
        self._resolutions: dict[str, UvResolution] = {}

    def manages(self, folder: str) -> bool:
        pyproject = self.installer.pyproject(folder)
        locked = self.installer.repository.tree.is_file(prefix(folder) + LOCK_FILE)
        has_signs = folder in self._workspace_of or locked or bool(pyproject.peek(dict, "tool", "uv", "sources"))
        return has_signs and pyproject.peek(bool, "tool", "uv", "managed") is not False

    def read(self, folder: str) -> Declared:
        pyproject, needs = self.installer.pyproject(folder), self._sources.needs
        groups = dependency_groups(pyproject)
        if legacy := pyproject.table("tool", "uv").strings("dev-dependencies"):
            groups.setdefault("dev", []).extend(legacy)
        return Declared(
            dependencies=needs(self.installer.requirements(folder), folder),
            extras={name: needs(texts, folder, extra=name) for name, texts in self.installer.extras(folder).items()},
            groups={name: needs(texts, folder, group=name) for name, texts in groups.items()},
        )

    def commands(self) -> Iterator[InstallCommand]:
        for workspace in self._workspaces:
            if not self._has_rival_packages(workspace):
                yield self._for_all_members(environment_name("uv-all", workspace.root), workspace.root)
        for command in super().commands():
            # In a root that is no project itself, plain `uv sync` installs every member.
            pyproject = self.installer.pyproject(command.folder)
            is_bare_root = command.folder in self._workspace_of and "project" not in pyproject
            yield self._for_all_members(command.name, command.folder) if is_bare_root else command

    def asked(self, folder: str) -> list[Need]:
        groups = self._groups(folder, self._default_groups(folder))
        return [self._members_of(self._root_of(folder))[folder], *groups]

    def check_settings(self, folder: str) -> None:
        self._default_groups(folder)
        if folder == self._root_of(folder):
            self._modifiers(folder)
            self._with_editable_modes((), folder)

    def resolution(self, folder: str) -> UvResolution:
        root = self._root_of(folder)
        if root not in self._resolutions:
            members, modifiers = self._members_of(root), self._modifiers(root)
            resolution = UvResolution(self, root, modifiers, members.values())
            if "project" not in self.installer.pyproject(root):  # its groups and the members are then one list
                resolution.fork_for([*members.values(), *self._groups(root, None)])
            resolution.resolve(flattened(self._locked_for(member, resolution) for member in members.values()))
            self._resolutions[root] = resolution
        return self._resolutions[root]

    def plan(self, folder: str) -> Plan:
        return self._plan(folder, [folder])

    def inner_members(self) -> set[str]:
        return {folder for folder, workspace in self._workspace_of.items() if folder != workspace.root}

    def _for_all_members(self, name: str, root: str) -> InstallCommand:
        members = list(self._members_of(root))
        return InstallCommand(name, root, partial(self._plan, root, members), partial(self._everyday_plan, root))

    def _everyday_plan(self, root: str) -> Plan:
        """Without samples. Applications each have their own environment, unless something asks for all members."""
        is_asked_for = uses_option(self.installer.repository.tree, root, "--all-packages")
        apart = ("sample",) if is_asked_for else ("sample", "application")
        members = self._members_of(root)
        with_role = members.keys() & self.installer.by_path.keys()
        left_out = {folder for folder in with_role if self._roles[folder].role in apart} - {root}
        return self._plan(root, [folder for folder in members if folder not in left_out])

    def _plan(self, folder: str, projects: Iterable[str]) -> Plan:
        """What uv installs for these projects, with the default groups of the folder in which it runs."""
        root, resolution, groups = self._root_of(folder), self.resolution(folder), self._default_groups(folder)
        asked = []
        for project in projects:
            member = self._members_of(root)[project]
            asked += [member, *resolution.in_group(member.name, self._groups(project, groups))]
        return self._with_editable_modes(resolution.plan(asked), root)

    def _root_of(self, folder: str) -> str:
        return self._workspace_of[folder].root if folder in self._workspace_of else folder

    def _members_of(self, root: str) -> dict[str, Need]:
        """Return a workspace's members by folder. A project outside any workspace is the only member of its own."""
        if root not in self._members:
            workspace = self._workspace_of.get(root) or Workspace("uv", root, {}, (root,))
            modes = member_modes(workspace, self.installer.repository.pyprojects)
            self._members[root] = {folder: self.installer.need_of(folder, mode) for folder, mode in modes.items()}
        return self._members[root]

    def _locked_for(self, member: Need, resolution: UvResolution) -> list[Need]:
        """A member with all its extras and groups. Those that conflict with others are resolved apart."""
        folder = member.folder or ""
        declared = self.declared(folder)
        items = [item for items in conflict_sets(self.installer.pyproject(folder)) for item in items]
        extras = declared.extras.keys() - {normalise(item.peek(str, "extra") or "") for item in items}
        groups = declared.groups.keys() - {normalise(item.peek(str, "group") or "") for item in items}
        in_groups = self._groups(folder, groups | set(self._default_groups(folder) or ()))
        return [member._replace(extras=frozenset(extras)), *resolution.in_group(member.name, in_groups)]

    def _groups(self, folder: str, names: Collection[str] | None) -> list[Need]:
        return flattened(
            needs for name, needs in self.declared(folder).groups.items() if names is None or name in names
        )

    def _default_groups(self, folder: str) -> list[str] | None:
        """Return the groups that `uv sync` installs in a folder. None stands for all groups."""
        settings = self.installer.pyproject(folder).table("tool", "uv")
        if settings.peek(str, "default-groups") == "all":
            return None
        groups = settings.strings("default-groups")
        return ["dev"] if groups is None else list(map(normalise, groups))

    def _modifiers(self, root: str) -> Modifiers:
        settings = self.installer.pyproject(root).table("tool", "uv")
        overrides = _by_package(settings, "override-dependencies")
        excluded = _by_package(settings, "exclude-dependencies")
        return Modifiers(
            overrides={package: self._sources.needs(texts, root) for package, texts in overrides.items()},
            excluded={package: set(map(normalise, names)) for package, names in excluded.items()},
            constraints=self._sources.needs(settings.strings("constraint-dependencies") or (), root),
        )

    def _has_rival_packages(self, workspace: Workspace) -> bool:
        """Whether two members conflict, so that uv refuses `--all-packages`."""
        sets = conflict_sets(self.installer.pyproject(workspace.root))
        return any(sum(list(item) == ["package"] for item in items) > 1 for items in sets)

    def _with_editable_modes(self, plan: Plan, root: str) -> Plan:
        settings = read_toml(self.installer.repository.tree, prefix(root) + "uv.toml")
        settings = settings or self.installer.pyproject(root).table("tool", "uv")
        by_package = settings.table("config-settings-package")
        own = {normalise(name): _editable_mode(by_package.table(name)) for name in by_package}
        shared = _editable_mode(settings.table("config-settings"))
        return tuple(self._in_mode(step, own, shared) for step in plan)

    def _in_mode(self, step: Step, by_name: dict[str, Mode | None], shared: Mode | None) -> Step:
        distribution = self.installer.by_path[step.distribution]
        mode = by_name.get(normalise(distribution.name)) or shared
        return step._replace(mode=mode) if mode and step.mode == "editable" and mode in distribution.installs else step


def _editable_mode(config_settings: Table) -> Mode | None:
    return setuptools_mode(config_settings.peek(str, "editable_mode") or config_settings.peek(str, "editable-mode"))


def _by_package(settings: Table, key: str) -> dict[str, list[str]]:
    """Group a setting's entries by package: a string holds for every package, a table for the one it names."""
    by_package = {EVERY_PACKAGE: [item for item in settings.peek(list, key) or () if isinstance(item, str)]}
    for scoped in settings.tables_among(key):
        if name := scoped.table("package").string("name"):
            by_package.setdefault(normalise(name), []).extend(scoped.strings("dependencies") or ())
    return by_package
