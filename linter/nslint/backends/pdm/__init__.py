"""pdm-backend: globs of includes and excludes, with `package-dir` cut from the front."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from nslint.backends.assembly import assemble, modules_among
from nslint.backends.metadata import read_metadata
from nslint.backends.pdm.editable import read_editable
from nslint.backends.pdm.selection import as_named, read_package_dir, select
from nslint.backends.polylith import brick_files, read_bricks, top_namespace
from nslint.backends.project import Project
from nslint.backends.settings import could_hold_modules, doubt_at, path_in_tree
from nslint.files.toml import Table
from nslint.model.distribution import Distribution, Doubt, Selection
from nslint.model.paths import basename

_BARE_FOLDERS = "without includes, pdm-backend ships only the top-level folders that have an __init__.py"


def read(project: Project) -> Distribution:
    metadata = read_metadata(project.pyproject)
    table = project.pyproject.table("tool", "pdm", "build")
    includes = table.strings("includes") or []
    package_dir = read_package_dir(project, table, includes)
    root = path_in_tree(project, table, "package-dir", package_dir)
    selected = select(project, table, includes, root)
    # The prefix is compared as it is written, so `src/` and `./src` cut nothing.
    files = {as_named(project, path).removeprefix(f"{package_dir}/"): path for path in selected.shipped}
    bricks = _bricks(project)
    editable = read_editable(project, table, metadata.name, root, files)
    return assemble(
        project,
        "pdm",
        metadata,
        files=files | _version_file(project, root) | bricks,
        editable=editable and editable._replace(files={**editable.files, **bricks}),
        source_roots=[root],
        selection=Selection(
            modules_among(selected.excluded),
            f"{table.dotted('includes')} does not cover it" if includes else _BARE_FOLDERS,
            listing=table.dotted("includes"),
            is_default=not includes,
        ),
        doubts=_doubts(project, table, selected.by_chance),
    )


def _version_file(project: Project, root: str) -> dict[str, str]:
    version = project.pyproject.table("tool", "pdm", "version")
    target = version.string("write_to")
    if not target or "version" in project.pyproject.table("project"):
        return {}
    source = path_in_tree(project, version, "write_to", as_named(project, root), target)
    return {posixpath.normpath(target): source}


def _bricks(project: Project) -> dict[str, str]:
    if not project.build_requirement("pdm-polylith-bricks"):
        return {}
    return brick_files(project, read_bricks(project), top_namespace(project))


def _doubts(project: Project, table: Table, by_chance: list[str]) -> Iterator[Doubt]:
    if contested := [path for path in by_chance if path.endswith(".py") or could_hold_modules(basename(path))]:
        reason = f"and includes both match {as_named(project, contested[0])}, and which wins varies from build to build"
        yield doubt_at(project, table, "excludes", reason)
    if table.boolean("run-setuptools"):
        yield doubt_at(project, table, "run-setuptools", "lets setuptools add files to the wheel")
    script = path_in_tree(project, table, "custom-hook", table.string("custom-hook") or "pdm_build.py")
    if project.tree.is_file(script):
        from nslint.backends.scripts import read_script

        yield from read_script(project, script).doubts
