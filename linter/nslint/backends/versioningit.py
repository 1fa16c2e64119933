"""versioningit, a plugin of hatchling and setuptools, can write a module before the backend selects its files."""

from __future__ import annotations

from nslint.backends.project import Project
from nslint.backends.settings import doubt_at
from nslint.files.toml import Table, read_toml
from nslint.model.distribution import Doubt


def written_by_versioningit(project: Project) -> tuple[list[str], list[Doubt]]:
    """The file that it writes, relative to the project; or a doubt, where other code does the writing."""
    write = _settings(project).table("write")
    if write.values.get("method", "basic") != "basic":
        return [], [doubt_at(project, write, "method", "is code that writes files, which can be modules")]
    path = write.string("file")
    return [path] if path else [], []


def _settings(project: Project) -> Table:
    own_file = project.path("versioningit.toml")
    tool = (read_toml(project.tree, own_file) if project.tree.is_file(own_file) else project.pyproject).table("tool")
    version = tool.table("hatch", "version")
    if version.string("source") == "versioningit" and len(version.values) > 1:
        return version
    return tool.table("versioningit")
