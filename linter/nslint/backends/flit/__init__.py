"""flit-core: one module or package, shipped whole."""

from __future__ import annotations

import re

from nslint.backends.assembly import assemble, editable_install, path_lines
from nslint.backends.file_walks import files_at, is_bytecode
from nslint.backends.metadata import entry_points, python_specifiers, read_extras, read_metadata
from nslint.backends.project import Project
from nslint.backends.refusals import refusal, refuse_before
from nslint.backends.releases import BackendRelease
from nslint.files.toml import Table
from nslint.model.distribution import Distribution, Metadata, Selection
from nslint.model.paths import is_within, prefix, relative


def read(project: Project) -> Distribution:
    flit = project.pyproject.table("tool", "flit")
    if "metadata" in flit and "project" not in project.pyproject:
        table, key = flit.table("metadata"), "module"
        module = table.string(key)
        if not module:
            raise refusal(
                table,
                key,
                "is missing, so the project does not build",
                "give the import name of the project's package there",
            )
        metadata = _read_old_metadata(flit, module)
    else:
        metadata = read_metadata(project.pyproject)
        table, key = flit.table("module"), "name"
        module = table.string(key) or metadata.name.replace("-", "_")
        if key not in table and module.endswith("_stubs") and metadata.name.endswith("-stubs"):
            module = module.removesuffix("_stubs") + "-stubs"

    if "." in module:
        refuse_before(project, BackendRelease("flit-core", "3.5"), table, key)
    root, location = _locate(project, module, table, key)
    start = len(prefix(root))
    paths = [
        *files_at(project.tree, location),
        *(path for path in _version_files(project) if is_within(path, location)),
    ]
    return assemble(
        project,
        "flit",
        metadata,
        files={path[start:]: path for path in paths if not is_bytecode(path)},
        editable=editable_install(f"{module}.pth", path_lines([root])),
        source_roots=[root],
        selection=Selection(
            cause=f"flit ships one module or package, here {module}",
            hint=f"move the code into {module}, or name a package that holds it all in {table.dotted(key)}",
        ),
    )


def _locate(project: Project, module: str, table: Table, key: str) -> tuple[str, str]:
    """The source root, and the module's folder or file in it."""
    stem = "/".join(filter(None, re.split(r"[./]", module)))
    found = [
        (project.path(root), path)
        for root in (".", "src")
        for suffix, exists in (("", project.tree.is_dir), (".py", project.tree.is_file))
        if stem and exists(path := project.path(root, stem + suffix))
    ]
    if not found:
        places = f"{stem}/, {stem}.py, src/{stem}/ or src/{stem}.py"
        complaint = f"must name the module to ship: there is no {places}, so flit does not build"
        hint = "give the import name of the project's package there"
        raise refusal(table, key, complaint, hint, missing=project.path(stem), finds_no_code=True)
    if len(found) > 1:
        places = " and ".join(relative(path, project.folder) for _, path in found)
        raise refusal(
            table,
            key,
            f"is ambiguous: {module} could be {places}, so flit does not build",
            "delete or rename all but one",
        )
    return found[0]


def _version_files(project: Project) -> list[str]:
    """flit_scm has setuptools-scm write the version into the package before flit runs."""
    if project.backend != "flit_scm":
        return []
    table = project.pyproject.table("tool", "setuptools_scm")
    return [project.path(path) for key in ("write_to", "version_file") if (path := table.string(key))]


def _read_old_metadata(flit: Table, module: str) -> Metadata:
    """`[tool.flit.metadata]`, which flit-core reads before version 4."""
    table = flit.table("metadata")
    others = flit.table("entrypoints")
    groups = {"console_scripts": flit.string_table("scripts")} | {name: others.string_table(name) for name in others}
    return Metadata(
        name=table.string("dist-name") or module,
        requires=tuple(table.strings("requires") or ()),
        entry_points=entry_points(groups, flit.path),
        extras=read_extras(table.table("requires-extra")),
        classifiers=tuple(table.strings("classifiers") or ()),
        requires_python=python_specifiers(table.peek(str, "requires-python")),
    )
