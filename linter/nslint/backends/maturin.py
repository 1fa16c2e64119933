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
    table = project.pyproject.table("tool", "maturin")
    listed = table.strings("python-packages") or []
    root, manifest = _layout(project, table, listed)
    cargo = read_toml(project.tree, manifest)
    metadata = read_metadata(project.pyproject, cargo.table("package").string("name"))
    module = table.string("module-name") or cargo.table("lib").string("name") or metadata.name
    bindings = table.string("bindings") or _detected_bindings(project, cargo)
    parts = _name_parts(table, module, bindings)
    is_mixed = _has_python_package(project, table, root, parts[0])

    packages = [parts[0], *listed] if is_mixed else listed
    found = _package_files(project, root, packages) | _included(project, table, root)
    excluded = _excluded(project, table, list(found.values()))
    built = {path: join(root, path) for path in _built_files(parts, bindings, is_mixed)}
    lines = path_lines([root] if packages else [])
    unknown = "is uniffi, whose generator names the Python modules"
    return assemble(
        project,
        "maturin",
        metadata,
        files={path: source for path, source in found.items() if source not in excluded} | built,
        editable=editable_install(f"{underscored(metadata.name)}.pth", lines, {} if is_mixed else built),
        source_roots=[root] if lines else [],
        selection=Selection(
            modules_among(excluded),
            f"maturin ships only the package {parts[0]}",
            f"list the other top-level packages in {table.dotted('python-packages')}",
        ),
        doubts=[doubt_at(project, table, "bindings", unknown)] if bindings == "uniffi" else (),
    )


def _name_parts(table: Table, module: str, bindings: str) -> list[str]:
    spelled = module.replace("-", "_") if bindings == "bin" else module  # a program's name may have dashes
    if not all(part.isidentifier() for part in spelled.split(".")):
        complaint = f"must be an import name, which {module!r} is not, or maturin does not build"
        raise refusal(table, "module-name", complaint, "write it with `_` for `-`")
    return module.split(".")


def _has_python_package(project: Project, table: Table, root: str, name: str) -> bool:
    """Whether the project is what maturin calls mixed: the compiled module goes into a package of Python files."""
    tree, package = project.tree, join(root, name)
    if "python-source" in table and not tree.is_dir(package):
        complaint = f"holds no folder {name}, so maturin does not build"
        hint = "name the folder that holds the Python package there"
        raise refusal(table, "python-source", complaint, hint, missing=package)
    is_crate = tree.is_file(join(package, "Cargo.toml")) and not tree.is_file(join(package, "__init__.py"))
    return tree.is_dir(package) and not is_crate


def _package_files(project: Project, root: str, packages: list[str]) -> dict[str, str]:
    folders = [join(root, name) for name in packages]
    paths = [path for folder in folders if is_within(folder, root) for path in files_at(project.tree, folder)]
    return {relative(path, root): path for path in paths if is_within(path, project.folder)}


def _layout(project: Project, table: Table, listed: list[str]) -> tuple[str, str]:
    """The folder of the Python packages, and the crate's manifest."""
    is_file = project.tree.is_file
    source = table.string("python-source")
    name = (project.pyproject.table("project").string("name") or "").replace("-", "_")
    has_rust_folder = is_file(project.path("rust/Cargo.toml"))
    inits_in_src = (project.path("src", package, "__init__.py") for package in [name, *listed])
    if source is None and has_rust_folder and any(map(is_file, inits_in_src)):
        source = "src"
    manifest = table.string("manifest-path") or ("rust/Cargo.toml" if has_rust_folder and source else "Cargo.toml")
    if not is_file(path_in_tree(project, table, "manifest-path", manifest)):
        complaint = f"must name the crate: there is no {manifest}, so maturin does not build"
        raise refusal(table, "manifest-path", complaint, "name its Cargo.toml there", missing=project.path(manifest))
    return path_in_tree(project, table, "python-source", source or "."), project.path(manifest)


def _detected_bindings(project: Project, cargo: Table) -> str:
    """Guess the bindings from the crate's direct dependencies. A library with none known likely uses PyO3."""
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
