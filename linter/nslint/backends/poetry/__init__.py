"""poetry-core: the `packages` globs, each with the folder that it is taken from."""

from __future__ import annotations

from nslint.backends.assembly import assemble, editable_install, modules_among, path_lines
from nslint.backends.poetry.metadata import read_poetry_metadata
from nslint.backends.poetry.selection import POETRY_2, select
from nslint.backends.project import Project
from nslint.backends.refusals import BuildError, refuse_before, unless_own_code_mends
from nslint.backends.settings import doubt_at, path_in_tree
from nslint.files.toml import Table
from nslint.model.distribution import Distribution, Doubt, Selection
from nslint.model.names import underscored


def read(project: Project) -> Distribution:
    table = project.pyproject.table("tool", "poetry")
    if not table.boolean("package-mode", True):
        raise table.error("package-mode", "is false, so the project builds nothing")
    metadata = read_poetry_metadata(project.pyproject, table)
    if "name" not in table:
        refuse_before(project, POETRY_2, project.pyproject, "project")
    name = underscored(metadata.name)
    try:
        selected = select(project, table, name, "wheel")
    except BuildError as error:
        raise unless_own_code_mends(error, project, "its build script") if "build" in table else error from None
    return assemble(
        project,
        "poetry",
        metadata,
        files=selected.files,
        editable=editable_install(f"{name}.pth", path_lines(selected.roots)),
        source_roots=selected.roots,
        selection=Selection(
            modules_among(selected.excluded),
            "tool.poetry.packages does not cover it"
            if selected.is_listed
            else f"without a packages list, poetry ships only {name}",
            listing="tool.poetry.packages",
            idle=selected.idle,
            is_default=not selected.is_listed,
        ),
        doubts=_doubts(project, table),
        # Polylith projects take packages from outside. Only a plugin of Poetry can build their wheels.
        has_wheel=selected.stays_inside,
    )


def _doubts(project: Project, table: Table) -> list[Doubt]:
    is_table = not isinstance(table.values.get("build"), str)
    script = table.table("build").string("script") if is_table else table.string("build")
    if not script:
        return []
    if not (is_table and table.table("build").boolean("generate-setup-file")):
        from nslint.backends.scripts import read_script

        return read_script(project, path_in_tree(project, table, "build", script)).doubts
    return [doubt_at(project, table, "build", "hands the build to setuptools, which can add modules")]
