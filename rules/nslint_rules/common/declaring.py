"""The line that makes a distribution require another, and where it goes."""

from __future__ import annotations

from nslint.analysis.wheels import is_built
from nslint.discovery.signs import without_comments
from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.names import normalise
from nslint.model.paths import ancestors, join, parent


def how_to_require(evidence: Evidence, importer: Distribution, required: Distribution | str) -> str:
    """Say how to add a requirement. `required` is a sibling, or the name of an outside distribution."""
    name = required if isinstance(required, str) else required.name
    if is_built(importer):
        return f'add "{name}" to the dependencies of {importer.name}, and build it again'
    pyproject = evidence.repository.pyprojects.get(importer.path)
    file = join(parent(importer.project_file), "pyproject.toml")
    project = pyproject.table("project") if pyproject else None
    if project and project.string("name") and "dependencies" not in (project.strings("dynamic") or ()):
        source = "" if isinstance(required, str) else _workspace_source(evidence, importer, required)
        return f'add "{name}" to project.dependencies in {evidence.shown(file)}{source}'
    if importer.backend == "poetry":
        key = f'"{name}"' if "." in name else name
        return f'add `{key} = "*"` under [tool.poetry.dependencies] in {evidence.shown(file)}'
    if listing := _list_of_requirements(evidence, importer):
        return f"add the line `{name}` to {evidence.shown(listing)}"
    setting = "dependencies" if importer.project_file == file else "install_requires"
    return f'add "{name}" to the {setting} of {evidence.shown(importer.project_file)}'


def _list_of_requirements(evidence: Evidence, importer: Distribution) -> str | None:
    """The requirements.txt that the metadata is taken from: it has the requirements, and the project file has not."""
    listing = join(parent(importer.project_file), "requirements.txt")
    in_list, in_project = (without_comments(evidence.tree, path) for path in (listing, importer.project_file))
    requires = importer.metadata.requires
    is_source = all(text in in_list for text in requires) and not all(text in in_project for text in requires)
    return listing if is_source else None


def _workspace_source(evidence: Evidence, importer: Distribution, sibling: Distribution) -> str:
    """Return the clause that adds a uv source, without which uv refuses a requirement on a workspace's member."""
    pyprojects, name = evidence.repository.pyprojects, normalise(sibling.name)
    folders = (importer.path, *ancestors(importer.path))
    tables = [pyprojects[folder].table("tool").table("uv") for folder in folders if folder in pyprojects]
    is_member = any({importer.path, sibling.path} <= members for members in evidence.repository.workspaces)
    has_source = any(normalise(key) == name for table in tables for key in table.table("sources"))
    if is_member and any("workspace" in table for table in tables) and not has_source:
        return f", and `{name} = {{ workspace = true }}` under [tool.uv.sources]"
    return ""
