"""`tool.uv.sources`: the folder that uv takes a requirement from."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from nslint.discovery.references import local_path
from nslint.discovery.workspaces import Workspace
from nslint.environments.needs import Need, need_by_name
from nslint.environments.plans import InstallerModel
from nslint.files.toml import Table
from nslint.model.installs import Mode
from nslint.model.names import normalise
from nslint.model.paths import join
from nslint.model.requirements import holds


class UvSources:
    def __init__(self, installer: InstallerModel, workspace_of: Mapping[str, Workspace]) -> None:
        self._installer = installer
        self._workspace_of = workspace_of
        self._tables: dict[str, dict[str, list[Table]]] = {}

    def needs(self, requirements: Iterable[str], folder: str, *, extra: str = "", group: str = "") -> list[Need]:
        """The requirements of the project in `folder`: its dependencies, or those of one extra or one group."""
        return [self._need(requirement, folder, extra, group) for requirement in requirements]

    def _need(self, requirement: str, folder: str, extra: str, group: str) -> Need:
        need = need_by_name(requirement)
        python = self._installer.repository.python
        workspace = self._workspace_of.get(folder)
        declaring_folders = (folder, workspace.root) if workspace else (folder,)
        for declaring in declaring_folders:
            if need.name not in self._sources_in(declaring):
                continue
            for source in self._sources_in(declaring)[need.name]:
                if _is_for(source, extra, group) and holds(source.string("marker") or "", python):
                    return self._from_source(need, source, declaring)
            return need
        path = local_path(requirement) if "@" in requirement else None
        return need if path is None else self._at(need, join(folder, path), "wheel")

    def _from_source(self, need: Need, source: Table, declaring: str) -> Need:
        if (path := source.string("path")) is not None:
            folder = join(declaring, path)
            is_built = source.boolean("package", default=self._may_be_built(folder))
            return self._at(need, folder, _mode(source.boolean("editable")) if is_built else None)
        # `workspace` is true for the project's own workspace, or the path of another.
        other = source.peek(str, "workspace")
        workspace = self._workspace_of.get(join(declaring, other or "")) if source.values.get("workspace") else None
        member = workspace.members.get(need.name) if workspace else None
        if member is None:
            return need
        return self._at(
            need, member, _mode(source.boolean("editable", default=True)) if self._may_be_built(member) else None
        )

    def _at(self, need: Need, folder: str, mode: Mode | None) -> Need:
        """Give a need its folder. A path to a built wheel, or out of the checked folder, is as good as an index."""
        return need._replace(folder=folder, mode=mode) if self._installer.is_project(folder) else need

    def _may_be_built(self, folder: str) -> bool:
        return self._installer.pyproject(folder).peek(bool, "tool", "uv", "package") is not False

    def _sources_in(self, folder: str) -> dict[str, list[Table]]:
        if folder not in self._tables:
            table = self._installer.pyproject(folder).table("tool", "uv", "sources")
            self._tables[folder] = {normalise(name): table.one_or_more_tables(name) for name in table}
        return self._tables[folder]


def _is_for(source: Table, extra: str, group: str) -> bool:
    """Whether a source holds for this extra or group. It may be limited to one of either."""
    only_extra, only_group = source.string("extra"), source.string("group")
    return (not only_extra or normalise(only_extra) == extra) and (not only_group or normalise(only_group) == group)


def _mode(is_editable: bool) -> Mode:
    return "editable" if is_editable else "wheel"
