"""The line that makes a distribution require another, and where it goes."""

from __future__ import annotations

from nslint.analysis.wheels import is_built
from nslint.discovery.references import POETRY_PLACES, paths_in
from nslint.discovery.signs import foreign_manifest, without_comments
from nslint.evidence import Evidence
from nslint.files.toml import Table, toml_literal
from nslint.model.distribution import Distribution
from nslint.model.names import normalise, required_name
from nslint.model.paths import ancestors, join, parent
from nslint.model.support import is_for_development
from nslint.model.viewpoint import Viewpoint


def how_to_require(evidence: Evidence, importer: Distribution, required: Distribution | str) -> str:
    """Say how to add a requirement. `required` is a sibling, or the name of an outside distribution."""
    sibling = required if isinstance(required, Distribution) else None
    name = required if isinstance(required, str) else required.name
    if sibling and not sibling.metadata.name_known:
        return f"require it by the name that its build gives it, which {evidence.shown(sibling.project_file)} works out"
    requirement = _as_an_extra_has_it(importer, name)
    if is_built(importer):
        return f"add {toml_literal(requirement)} to the dependencies of {importer.name}, and build it again"
    folder = parent(importer.project_file)
    if sibling and all(foreign_manifest(evidence.tree, place) == "package.xml" for place in (folder, sibling.path)):
        return f"add `<exec_depend>{name}</exec_depend>` to {evidence.shown(join(folder, 'package.xml'))}"
    file = join(folder, "pyproject.toml")
    pyproject = evidence.repository.pyprojects.get(importer.path) or Table({}, file)
    if importer.backend == "poetry" and not _poetry_reads_project_table(pyproject):
        return _in_poetry_table(evidence, pyproject, name, sibling)
    project = pyproject.table("project")
    if project.string("name") and "dependencies" not in (project.strings("dynamic") or ()):
        unread_list = pyproject.peek(dict, "tool", "setuptools", "dynamic", "dependencies")
        if unread_list and "dependencies" not in project:
            return (
                f'add "dependencies" to project.dynamic in {evidence.shown(file)}, so that setuptools reads your list'
            )
        source = _uv_source(evidence, importer, sibling, pyproject) if sibling else ""
        return f"add {toml_literal(requirement)} to project.dependencies in {evidence.shown(file)}{source}"
    place = _file_with_requirements(evidence, importer)
    if place.endswith(".txt"):
        return f"add the line `{requirement}` to {evidence.shown(place)}"
    setting = "dependencies" if place == file else "install_requires"
    return f"add {toml_literal(requirement)} to the {setting} of {evidence.shown(place)}"


def _as_an_extra_has_it(importer: Distribution, name: str) -> str:
    """The requirement with the bounds that the extras for users agree on, which a bare name would lose."""
    extras = importer.metadata.extras
    stated = (text.strip() for extra in extras if not is_for_development(extra) for text in extras[extra])
    spellings = {text for text in stated if required_name(text) == normalise(name) and ";" not in text}
    return spellings.pop() if len(spellings) == 1 else name


def _poetry_reads_project_table(pyproject: Table) -> bool:
    """A first entry in `project.dependencies` would make Poetry drop all that its own table lists."""
    if pyproject.peek(list, "project", "dependencies"):
        return True
    listed = pyproject.peek(dict, "tool", "poetry", "dependencies") or {}
    is_dynamic = "dependencies" in (pyproject.peek(list, "project", "dynamic") or ())
    has_only_extras = pyproject.peek(dict, "project", "optional-dependencies") and not is_dynamic
    return "project" in pyproject and not is_dynamic and bool(has_only_extras or listed.keys() <= {"python"})


def _in_poetry_table(evidence: Evidence, pyproject: Table, name: str, sibling: Distribution | None) -> str:
    file = evidence.shown(pyproject.path)
    listed = pyproject.table("tool", "poetry", "dependencies")
    if key := next((key for key in listed if normalise(key) == normalise(name)), None):
        from nslint.backends.poetry.constraints import dependency_choices  # a reader is loaded only for its projects

        if any(choice.peek(bool, "optional") for choice in dependency_choices(listed, key)):
            return f"take `optional = true` off {key} in {file}, and {key} out of [tool.poetry.extras]"
        return f"have the entry for {key} in {file} hold for every Python"
    value = '"*"'
    if sibling and not is_built(sibling) and any(paths_in(pyproject, POETRY_PLACES[:1])):
        value = f"{{ path = {_path_to(sibling, pyproject)}, develop = true }}"
    return f"add `{_as_key(name)} = {value}` under [tool.poetry.dependencies] in {file}"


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


def _uv_source(evidence: Evidence, importer: Distribution, sibling: Distribution, pyproject: Table) -> str:
    """Return the clause that adds a source. Without one, uv refuses a member, and asks the index for any other."""
    pyprojects, name = evidence.repository.pyprojects, normalise(sibling.name)
    folders = (importer.path, *ancestors(importer.path))
    tables = [pyprojects[folder].table("tool").table("uv") for folder in folders if folder in pyprojects]
    if any(normalise(key) == name for table in tables for key in table.table("sources")):
        return ""
    if evidence.in_one_workspace(importer.path, sibling.path) and any("workspace" in table for table in tables):
        return f", and `{name} = {{ workspace = true }}` under [tool.uv.sources]"
    if not is_built(sibling) and any(paths_in(pyproject, [("tool", "uv", "sources")])):
        return f", and `{name} = {{ path = {_path_to(sibling, pyproject)}, editable = true }}` under [tool.uv.sources]"
    return ""


def _path_to(sibling: Distribution, pyproject: Table) -> str:
    return toml_literal(Viewpoint(parent(pyproject.path)).path(sibling.path))


def _as_key(name: str) -> str:
    return f'"{name}"' if "." in name else name
