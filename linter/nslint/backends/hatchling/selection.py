"""The files that hatchling's walk of the project takes. Paths are relative to the project."""

from __future__ import annotations

from collections.abc import Collection

from nslint.backends.file_walks import reached_by_walk
from nslint.backends.hatchling.exclusions import standing_exclusions
from nslint.backends.hatchling.hooks import Hooks
from nslint.backends.hatchling.layout import HatchlingLayout
from nslint.backends.hatchling.options import HatchlingOptions
from nslint.backends.project import Project
from nslint.files.tree import Tree
from nslint.model.paths import ROOT, is_within, parent, prefix

_LITTER = frozenset(
    {"__pycache__", ".venv", ".git", ".hg", ".hatch", ".tox", ".nox", ".pixi"}
    | {".ruff_cache", ".pytest_cache", ".mypy_cache", ".DS_Store"}
)


def walk(project: Project, top: str, generated: Collection[str]) -> list[str]:
    """Return the tree paths of the files below a folder once the hooks have run, less what hatchling always skips."""
    tree = project.tree
    paths = tree.walk(top)
    if generated:
        written = _with_linked_names(tree, {project.path(path) for path in generated})
        paths = sorted({*paths, *(path for path in written if path.startswith(prefix(top)))})
    start = len(prefix(top))
    suspects = (path for path in paths if "/." in path or "__pycache__" in path or path[0] == ".")
    litter = {path for path in suspects if not _LITTER.isdisjoint(path[start:].split("/"))}
    kept = [path for path in paths if path not in litter]
    return _once_each(tree, kept) if tree.links else kept


def _with_linked_names(tree: Tree, paths: set[str]) -> set[str]:
    """Add the other paths under which links show these files."""
    linked: set[str] = set()
    for link, target in tree.links.items():
        linked.update(link + path[len(target) :] for path in paths if is_within(path, target))
    return paths | linked


def _once_each(tree: Tree, paths: list[str]) -> list[str]:
    """Keep one name of each folder that links give several, since hatchling enters it only under the first."""
    names: dict[str, list[str]] = {}
    for folder in set(map(parent, paths)):
        names.setdefault(tree.real_path(folder), []).append(folder)
    entered = {min(folders, key=lambda folder: folder.split("/")) for folders in names.values()}
    return [path for path in paths if parent(path) in entered]


def select(
    project: Project,
    options: HatchlingOptions,
    layout: HatchlingLayout,
    hooks: Hooks,
    reserved: Collection[str],
    among: set[str] | None = None,
) -> tuple[list[str], set[str]]:
    """The files that ship, in hatchling's order, and those that an exclusion or .gitignore keeps out.

    `reserved` paths in the wheel are left to forced files. `among` are the only files to consider, where it is given.
    """
    exclusions = standing_exclusions(project, options)
    start = len(prefix(project.folder))
    shipped: list[str] = []
    left_out: set[str] = set()
    for top in layout.walked or [ROOT]:
        if project.tree.is_file(project.path(top)) or top in hooks.written:
            shipped.append(top)
            continue
        if among is None:
            folders = _anchored_folders(project, options, hooks) if top == ROOT and not layout.walked else None
            places = map(project.path, folders or [top])
            found = {path[start:] for place in places for path in walk(project, place, hooks.written)}
        else:
            found = {path for path in among if path.startswith(prefix(top))}
        if not layout.walked:
            found = _outside_pruned_folders(options, layout, found, exclusions, reserved)
        wanted = _wanted(options, layout, found)
        excluded = options.matched("exclude", _beside(wanted, found), exclusions)
        taken = wanted - excluded
        taken |= options.matched("artifacts", found) | found.intersection(hooks.generated)
        shipped += sorted(taken, key=lambda path: (path.split("/")[:-1], path))
        left_out |= excluded.difference(taken, hooks.versions)
    return [path for path in shipped if not reserved or layout.wheel_path(path) not in reserved], left_out


def _anchored_folders(project: Project, options: HatchlingOptions, hooks: Hooks) -> set[str] | None:
    """The top folders to which patterns such as `/acme` confine the wheel. The rest may be a whole monorepo."""
    include = options.strings("include")
    if not include or project.tree.links:  # of a folder's several names, only the first is entered
        return None
    patterns = [*include, *(options.strings("artifacts") or ()), *(f"/{path}" for path in hooks.generated)]
    folders = {pattern.split("/")[1] if pattern.startswith("/") else "" for pattern in patterns}
    is_confined = all(name.isidentifier() and project.tree.is_dir(project.path(name)) for name in folders)
    return folders if is_confined else None


def _wanted(options: HatchlingOptions, layout: HatchlingLayout, found: set[str]) -> set[str]:
    if layout.is_missing:
        return set()
    wanted = found if layout.walked or not options.strings("include") else options.matched("include", found)
    if options.boolean("only-packages"):
        return {path for path in wanted if f"{prefix(parent(path))}__init__.py" in found}
    return wanted


def _beside(wanted: set[str], found: set[str]) -> Collection[str]:
    """Return the files in the same top folders as the wanted ones. The rest can be a whole monorepo."""
    if len(wanted) == len(found):
        return wanted
    tops = {path.partition("/")[0] for path in wanted}
    return [path for path in found if path.partition("/")[0] in tops]


def _outside_pruned_folders(
    options: HatchlingOptions,
    layout: HatchlingLayout,
    found: set[str],
    exclusions: list[str],
    reserved: Collection[str],
) -> set[str]:
    """Drop the files in folders that hatchling does not enter as it walks the whole project."""
    pruned = {f"{path}/" for path in reserved}
    if options.boolean("skip-excluded-dirs"):
        folders = {path[: index + 1] for path in found for index, letter in enumerate(path) if letter == "/"}
        pruned |= folders if layout.is_missing else options.matched("exclude", folders, exclusions)
    return set(reached_by_walk(found, ROOT, lambda folder: f"{folder}/" in pruned)) if pruned else found
