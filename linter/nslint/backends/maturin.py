"""maturin: one compiled module, with the whole top-level package that holds it."""

from __future__ import annotations

from collections.abc import Iterator

from nslint.backends.assembly import assemble, editable_install, modules_among, path_lines
from nslint.backends.file_walks import files_at, glob
from nslint.backends.gitignore import matching
from nslint.backends.metadata import read_metadata
from nslint.backends.project import Project
from nslint.backends.refusals import refusal
from nslint.backends.settings import doubt_at, one_or_more_strings, path_in_tree, strings_or_tables
from nslint.files.toml import Table, read_toml
from nslint.model.distribution import Distribution, Selection
from nslint.model.names import underscored
from nslint.model.paths import is_within, join, parent, relative


def read(project: Project) -> Distribution:
    tree = project.tree
    table = project.pyproject.table("tool", "maturin")
    listed = table.strings("python-packages") or []
    root, manifest = _layout(project, table, listed)
    cargo = read_toml(tree, manifest)
    metadata = read_metadata(project.pyproject, cargo.table("package").string("name"))
    module = table.string("module-name") or cargo.table("lib").string("name") or metadata.name
    parts = module.split(".")
    bindings = table.string("bindings") or _detected_bindings(project, cargo)
    if not all((part.replace("-", "_") if bindings == "bin" else part).isidentifier() for part in parts):
        raise refusal(
            table,
            "module-name",
            f"must be an import name, which {module!r} is not, or maturin does not build",
            "write it with `_` for `-`",
        )

    package = join(root, parts[0])
    is_crate = tree.is_file(join(package, "Cargo.toml")) and not tree.is_file(join(package, "__init__.py"))
    is_mixed = tree.is_dir(package) and not is_crate
    if "python-source" in table and not tree.is_dir(package):
        raise refusal(
            table,
            "python-source",
            f"holds no folder {parts[0]}, so maturin does not build",
            "name the folder that holds the Python package there",
            missing=package,
        )
    folders = [*([package] if is_mixed else ()), *(join(root, name) for name in listed)]
    walked = [path for folder in folders if is_within(folder, root) for path in files_at(tree, folder)]
    found = {relative(path, root): path for path in walked if is_within(path, project.folder)}
    found |= _included(project, table, root)
    excluded = _excluded(project, table, list(found.values()))

    built = {path: join(root, path) for path in _built_files(parts, bindings, is_mixed)}
    lines = path_lines([root] if is_mixed or listed else [])
    editable = editable_install(f"{underscored(metadata.name)}.pth", lines, {} if is_mixed else built)
    unknown = "is uniffi, whose generator names the Python modules"
    return assemble(
        project,
        "maturin",
        metadata,
        files={path: source for path, source in found.items() if source not in excluded} | built,
        editable=editable,
        source_roots=[root] if lines else [],
        selection=Selection(
            modules_among(excluded),
            f"maturin ships only the package {parts[0]}",
            f"list the other top-level packages in {table.dotted('python-packages')}",
        ),
        doubts=[doubt_at(project, table, "bindings", unknown)] if bindings == "uniffi" else (),
    )


def _layout(project: Project, table: Table, listed: list[str]) -> tuple[str, str]:
    """The folder of the Python packages, and the crate's manifest."""
    is_file = project.tree.is_file
    source = table.string("python-source")
    name = (project.pyproject.table("project").string("name") or "").replace("-", "_")
    has_rust_folder = is_file(project.path("rust/Cargo.toml"))
    if (
        source is None
        and has_rust_folder
        and any(is_file(project.path("src", n, "__init__.py")) for n in [name, *listed])
    ):
        source = "src"
    manifest = table.string("manifest-path") or ("rust/Cargo.toml" if has_rust_folder and source else "Cargo.toml")
    if not is_file(path_in_tree(project, table, "manifest-path", manifest)):
        complaint = f"must name the crate: there is no {manifest}, so maturin does not build"
        raise refusal(table, "manifest-path", complaint, "name its Cargo.toml there", missing=project.path(manifest))
    return path_in_tree(project, table, "python-source", source or "."), project.path(manifest)


def _detected_bindings(project: Project, cargo: Table) -> str:
    """Only direct dependencies are seen. A library without a known one most likely reaches PyO3 through another."""
    if "uniffi" in cargo.table("dependencies"):
        return "uniffi"
    kinds = cargo.table("lib").strings("crate-type") or ()
    has_program = "bin" in cargo or project.tree.is_file(join(parent(cargo.path), "src/main.rs"))
    return "bin" if has_program and "cdylib" not in kinds else "pyo3"


def _built_files(parts: list[str], bindings: str, is_mixed: bool) -> list[str]:
    name = parts[-1]
    folder = "/".join(parts[:-1] or parts) if is_mixed else name
    if bindings == "cffi":
        return [join(folder, name if is_mixed else "", file) for file in ("__init__.py", "ffi.py")]
    if bindings.startswith("pyo3"):
        return [f"{folder}/{name}.so", *(() if is_mixed else [f"{folder}/__init__.py"])]
    return []


def _patterns(table: Table, key: str) -> Iterator[str]:
    patterns, entries = strings_or_tables(table, key)
    yield from patterns
    for entry in entries:
        if "wheel" in (one_or_more_strings(entry, "format") or ["wheel"]) and "from" not in entry:
            yield entry.string("path") or ""


def _included(project: Project, table: Table, root: str) -> dict[str, str]:
    files: dict[str, str] = {}
    for pattern in _patterns(table, "include"):
        if ".." in pattern.split("/"):
            raise refusal(
                table,
                "include",
                f"holds {pattern!r}, outside the project, so maturin does not build",
                "move the files into the project",
            )
        for base in (project.folder, root):
            if matches := list(filter(project.tree.is_file, glob(project.tree, base, pattern))):
                files |= {relative(path, root if is_within(path, root) else base): path for path in matches}
                break
    return files


def _excluded(project: Project, table: Table, paths: list[str]) -> set[str]:
    by_name = {relative(path, project.folder): path for path in paths if is_within(path, project.folder)}
    return {by_name[name] for name in matching(list(_patterns(table, "exclude")), by_name, table.path)}
