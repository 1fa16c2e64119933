"""The files that `packages`, `include` and `exclude` choose for the wheel or the sdist."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from nslint.backends.file_walks import files_at, glob, is_bytecode
from nslint.backends.project import Project
from nslint.backends.refusals import refusal, refuse_before
from nslint.backends.releases import BackendRelease, pin_before
from nslint.backends.settings import one_or_more_strings, path_in_tree, strings_or_tables
from nslint.files.toml import Table
from nslint.model.names import underscored
from nslint.model.paths import basename, is_within, join, parent, prefix

Archive = Literal["wheel", "sdist"]

POETRY_2 = BackendRelease("poetry-core", "2")
_KNOWS_TO = BackendRelease("poetry-core", "1.9")
_CORRECT_ENTRY = "correct that entry of tool.poetry.packages, or remove it"


class _Package(NamedTuple):
    root: str
    files: Sequence[str]
    target: str = ""  # what is put before each path in the wheel


class PoetrySelection(NamedTuple):
    files: dict[str, str]  # path in the wheel -> source file
    excluded: set[str]
    roots: list[str]  # the folders that the packages are taken from
    is_listed: bool  # whether `packages` chose them, and not the project's name
    stays_inside: bool  # whether all packages lie in the project's folder
    idle: frozenset[str]  # the files of the packages that `exclude` leaves no module of


def select(project: Project, table: Table, project_name: str, archive: Archive) -> PoetrySelection:
    listed = [entry for entry in table.tables("packages") if _is_for(archive, entry, by_default=True)]
    packages = [_listed_package(project, entry) for entry in listed]
    packages = packages or [_default_package(project, table, underscored(project_name))]
    included = _matched_files(project, _includes(project, table, archive))
    excluded = set(_matched_files(project, table.strings("exclude") or ())).difference(included)
    files: dict[str, str] = {}
    seen = set(excluded)  # a file ships once, where its first entry puts it
    for root, paths, target in [*packages, _Package(project.folder, included)]:
        start = len(prefix(root))
        if project.tree.links:
            paths = _resolved(project, table, root, paths)
        files |= {target + path[start:]: path for path in paths if path not in seen}
        seen.update(paths)
    return PoetrySelection(
        files,
        excluded,
        roots=sorted({package.root for package in packages}),  # poetry-core writes them in no fixed order
        is_listed=bool(listed),
        stays_inside=all(is_within(package.files[0], project.folder) for package in packages if package.files),
        idle=frozenset(path for package in packages if _is_emptied(package, excluded) for path in package.files),
    )


def _is_emptied(package: _Package, excluded: set[str]) -> bool:
    modules = [path for path in package.files if path.endswith(".py")] if excluded else []
    return bool(excluded) and excluded.issuperset(modules or package.files)


def _is_for(archive: Archive, entry: Table, *, by_default: bool) -> bool:
    formats = one_or_more_strings(entry, "format")
    return by_default if formats is None else archive in formats


def _includes(project: Project, table: Table, archive: Archive) -> list[str]:
    if "include" not in table:
        return []
    bare, entries = strings_or_tables(table, "include")
    # Since poetry-core 2, an entry without a format is only for the sdist.
    by_default = archive == "sdist" or bool(pin_before(project, POETRY_2))
    stated = [entry.string("path") or "" for entry in entries if _is_for(archive, entry, by_default=by_default)]
    return bare + stated if by_default else stated


def _resolved(project: Project, table: Table, root: str, paths: Sequence[str]) -> list[str]:
    """Replace each linked file by what it leads to, since poetry-core ships it under that name."""
    resolved = [project.tree.real_path(path) for path in paths]
    for path, real in zip(paths, resolved, strict=True):
        if not is_within(real, root):
            link, folder = project.written(path), project.written(root)
            complaint = f"holds {link}, a link that leaves {folder}/, so poetry does not build"
            raise refusal(table, "packages", complaint, "replace the link by a copy")
    return resolved


def _matched_files(project: Project, patterns: Sequence[str]) -> list[str]:
    matches = (match for pattern in patterns if pattern for match in glob(project.tree, project.folder, pattern))
    return [
        path
        for match in matches
        if is_within(match, project.folder)
        for path in files_at(project.tree, match)
        if path == match or not is_bytecode(path)
    ]


def _listed_package(project: Project, entry: Table) -> _Package:
    pattern, source, target = entry.string("include"), entry.string("from") or "", entry.string("to")
    if not pattern:
        raise refusal(entry, "include", "is missing, so poetry does not build", "name the package's folder there")
    if target is not None:
        refuse_before(project, _KNOWS_TO, entry, "to")
    root = path_in_tree(project, entry, "from", source)
    matches = glob(project.tree, root, pattern)
    if not matches:
        path = path_in_tree(project, entry, "include", source, pattern)
        complaint = f"is {pattern!r}, which matches nothing in {project.written(root)}/, so poetry does not build"
        raise refusal(entry, "include", complaint, _CORRECT_ENTRY, missing=path, finds_no_code=True)
    if not all(is_within(match, root) for match in matches):
        complaint = f"is {pattern!r}, which lies outside {project.written(root)}/, so poetry does not build"
        raise refusal(entry, "include", complaint, _CORRECT_ENTRY)
    return _Package(root, _package_files(project, matches, entry, "include"), prefix(join(target)) if target else "")


def _default_package(project: Project, table: Table, name: str) -> _Package:
    for root in (project.folder, project.path("src")):
        folder, module = join(root, name), join(root, f"{name}.py")
        is_folder, is_module = project.tree.is_dir(folder), project.tree.is_file(module)
        if is_folder and is_module:
            raise refusal(
                table,
                "packages",
                f"must choose between {name}/ and {name}.py, or poetry does not build",
                "delete or rename one of them",
            )
        if is_folder or is_module:
            return _Package(root, _package_files(project, [folder if is_folder else module], table, "packages"))
    places = f"{name}/, {name}.py, src/{name}/ or src/{name}.py"
    hint = "list the project's packages there"
    raise refusal(
        table,
        "packages",
        f"names nothing for the wheel and there is no {places}, so poetry does not build",
        hint,
        missing=project.path(name),
        finds_no_code=True,
    )


def _package_files(project: Project, matches: list[str], table: Table, key: str) -> Sequence[str]:
    tree, first = project.tree, matches[0]
    if len(matches) > 1:  # poetry-core then looks for Python files only among the matches themselves
        files: Sequence[str] = [path for match in matches for path in files_at(tree, match)]
        tested: Sequence[str] = list(filter(tree.is_file, matches))
        first = parent(first)
    elif tree.is_file(first):
        return [] if is_bytecode(first) else matches
    else:
        files = tested = tree.walk(first)
    is_stubs = first.endswith("-stubs") and all(path.endswith((".pyi", "/py.typed")) for path in tested)
    if not is_stubs and not any(path.endswith(".py") for path in tested):
        complaint = f"finds no Python file in {basename(first)}, so poetry does not build"
        raise refusal(table, key, complaint, _CORRECT_ENTRY, missing=join(first, "__init__.py"), finds_no_code=True)
    return [path for path in files if not is_bytecode(path)]
