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
    place = _file_with_requirements(evidence, importer)
    if place.endswith(".txt"):
        return f"add the line `{name}` to {evidence.shown(place)}"
    setting = "dependencies" if place == file else "install_requires"
    return f'add "{name}" to the {setting} of {evidence.shown(place)}'


def _file_with_requirements(evidence: Evidence, importer: Distribution) -> str:
    """The file beside the project's that spells out its requirements. pbr and many a setup.py read them from a list."""
    folder = parent(importer.project_file)
    paths = (importer.project_file, join(folder, "setup.py"), join(folder, "setup.cfg"))
    texts = {path: without_comments(evidence.tree, path) for path in paths}
    if any("requirements.txt" in text or "pbr" in text for text in texts.values()):
        listing = join(folder, "requirements.txt")
        texts[listing] = without_comments(evidence.tree, listing)
    holding = (path for path, text in texts.items() if all(line in text for line in importer.metadata.requires))
    return next(holding, importer.project_file)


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
