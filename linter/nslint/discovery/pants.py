"""A Pants repository: its source roots, divided among the `python_distribution` targets of its BUILD files.

Pants infers from imports what a wheel holds and requires, which is not followed here. A target is taken to hold the
modules below its folder, and is checked as Pants runs code: with the source roots on `sys.path`.
"""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from nslint.files.toml import Table, read_toml
from nslint.files.tree import Tree
from nslint.model.distribution import Distribution, Doubt, Metadata
from nslint.model.errors import FileError
from nslint.model.installs import Install
from nslint.model.names import module_name, top_name
from nslint.model.paths import ROOT, ancestors, basename, is_within, parent, prefix, relative
from nslint.model.support import is_support
from nslint.pysource.parsing import parse_python

PANTS = "pants"  # in place of a backend's name
SETTINGS_FILE = "pants.toml"

_DEFAULT_ROOT_PATTERNS = ("/", "src", "src/python", "src/py")
_TARGET = "python_distribution"


class _PantsTarget(NamedTuple):
    name: str
    build_file: str


class PantsReading(NamedTuple):
    distributions: dict[str, Distribution]  # by folder: the targets, and the source roots for what no target holds
    doubts: list[Doubt]


def read_pants(tree: Tree, projects: Mapping[str, Distribution]) -> PantsReading:
    """Read the targets. `projects` have project files, which say more than a BUILD file unless they name no code."""
    try:
        roots = _SourceRoots(tree, read_toml(tree, SETTINGS_FILE).table("source"))
    except FileError as error:
        doubt = Doubt(error.path, error.line, error.reason, "correct it, or its code stays unchecked")
        return PantsReading({}, [doubt])
    paths = _paths_outside(projects.values(), tree)
    targets, doubts = _targets(tree, paths)
    projects = {folder: project for folder, project in projects.items() if project.files or folder not in targets}
    modules = _modules_by_holder(paths, roots, targets, projects)
    _share_inits(modules, targets, tree)

    # A source root without a target matters only for the packages that it shares, or where there is nothing else.
    has_only_roots = not targets and not projects
    shared = _shared_packages([*modules.values(), *(project.files for project in projects.values())])
    found = {}
    for folder, files in modules.items():
        if folder in targets or has_only_roots or shared & _packages_in(files):
            found[folder] = _distribution(folder, files, targets.get(folder))
    return PantsReading(found, doubts)


def _paths_outside(projects: Iterable[Distribution], tree: Tree) -> list[str]:
    """Return the files that lie in no project below the root that ships something."""
    inner = (project.path for project in projects if project.files and project.path != ROOT)
    described = {path for folder in inner for path in tree.walk(folder)}
    return [path for path in tree.walk(ROOT) if path not in described]


def _shared_packages(file_lists: Iterable[Iterable[str]]) -> set[str]:
    counts = Counter(name for files in file_lists for name in _packages_in(files))
    return {name for name, count in counts.items() if count > 1}


def _modules_by_holder(
    paths: Iterable[str], roots: _SourceRoots, targets: Collection[str], projects: Mapping[str, Distribution]
) -> dict[str, dict[str, str]]:
    """For the folder of each target, and else of each source root: import path -> source file."""
    taken = {source for project in projects.values() for source in project.files.values()}
    modules: dict[str, dict[str, str]] = {}
    for path in paths:
        root = roots.of(parent(path)) if path.endswith(".py") and path not in taken else None
        if root is not None and _is_source(import_path := relative(path, root)):
            owner = next((above for above in ancestors(path) if above in targets or above in projects), root)
            holder = root if owner == ROOT and owner not in targets else owner
            if holder not in projects:
                modules.setdefault(holder, {})[import_path] = path
    return modules


def with_emptied_targets(edited: Distribution, before: Distribution, tree: Tree) -> Distribution:
    """Add a doubt for each BUILD file that an edit leaves without sources, which Pants complains of."""
    emptied = set(map(parent, before.files.values())) - set(map(parent, edited.files.values()))
    build_files = [prefix(folder) + name for folder in sorted(emptied) for name in tree.listdir(folder).files]
    doubts = [Doubt(path, 1, "its targets would have no source file left") for path in filter(_is_build, build_files)]
    return replace(edited, doubts=(*edited.doubts, *doubts))


class _SourceRoots:
    def __init__(self, tree: Tree, settings: Table) -> None:
        self._tree = tree
        self._patterns = _list_option(settings, "root_patterns", _DEFAULT_ROOT_PATTERNS)
        self._markers = _list_option(settings, "marker_filenames", ())
        self._known: dict[str, str | None] = {}

    def of(self, folder: str) -> str | None:
        """Return the nearest source root at or above a folder."""
        if folder not in self._known:
            if self._is_root(folder):
                self._known[folder] = folder
            else:
                self._known[folder] = None if folder == ROOT else self.of(parent(folder))
        return self._known[folder]

    def _is_root(self, folder: str) -> bool:
        """Whether a folder has a marker file or matches a pattern. One without a leading `/` matches its end."""
        location = PurePosixPath("/", folder)
        is_marked = not self._tree.listdir(folder).files.isdisjoint(self._markers)
        return is_marked or any(location.match(pattern) for pattern in self._patterns if PurePosixPath(pattern).parts)


def _list_option(settings: Table, key: str, default: Collection[str]) -> list[str]:
    """Read a list option. Pants takes a list, or `KEY.add` and `KEY.remove` to change the default one."""
    if settings.peek(dict, key) is None:
        stated = settings.strings(key)
        return list(default) if stated is None else stated
    changes = settings.table(key)
    return [
        value for value in (*default, *(changes.strings("add") or ())) if value not in (changes.strings("remove") or ())
    ]


def _is_build(path: str) -> bool:
    return basename(path).partition(".")[0] == "BUILD"


def _targets(tree: Tree, paths: Iterable[str]) -> tuple[dict[str, _PantsTarget], list[Doubt]]:
    """By folder, the first target that builds a distribution."""
    targets: dict[str, _PantsTarget] = {}
    doubts = []
    for path in paths:
        try:
            if "BUILD" in path and _is_build(path) and _TARGET.encode() in (source := tree.read(path)):
                for name in _distribution_names(parse_python(source, path)):
                    targets.setdefault(parent(path), _PantsTarget(name or parent(path), path))
        except FileError as error:
            doubts.append(Doubt(error.path, error.line, error.reason, "correct it, or its targets stay unread"))
    return targets, doubts


def _distribution_names(build_file: ast.Module) -> Iterator[str | None]:
    """The name that each target provides, if it is written out. A macro counts if it is named after the target."""
    for call in ast.walk(build_file):
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and call.func.id.endswith(_TARGET):
            name = _argument(_argument(call, "provides"), "name")
            yield name.value if isinstance(name, ast.Constant) and isinstance(name.value, str) else None


def _argument(call: ast.expr | None, keyword: str) -> ast.expr | None:
    if not isinstance(call, ast.Call):
        return None
    return next((argument.value for argument in call.keywords if argument.arg == keyword), None)


def _is_source(import_path: str) -> bool:
    """Whether a file is a module to import: no test file, and not among a source root's tests and scripts."""
    file_name = basename(import_path)
    is_test = (
        file_name in ("conftest.py", "tests.py") or file_name.startswith("test_") or file_name.endswith("_test.py")
    )
    name = module_name(import_path)
    return name is not None and not is_test and not is_support(top_name(name))


def _packages_in(files: Iterable[str]) -> set[str]:
    return {path.partition("/")[0] for path in files if "/" in path}


def _share_inits(modules: dict[str, dict[str, str]], targets: Collection[str], tree: Tree) -> None:
    """Give each target the `__init__.py` files above it, as Pants does whichever target owns them."""
    shared: set[str] = set()
    for folder in modules.keys() & set(targets):
        files = modules[folder]
        for root in _roots_of(files):
            above = [step for step in ancestors(folder) if step != root and is_within(step, root)]
            inits = [path for step in above if tree.is_file(path := f"{step}/__init__.py")]
            files.update((relative(path, root), path) for path in inits)
            shared.update(inits)
    for root in modules.keys() - set(targets):
        if shared.issuperset(modules[root].values()):
            del modules[root]


def _roots_of(files: Mapping[str, str]) -> list[str]:
    return sorted({source.removesuffix(path).rstrip("/") or ROOT for path, source in files.items()})


def _distribution(folder: str, files: dict[str, str], target: _PantsTarget | None) -> Distribution:
    roots = tuple(_roots_of(files))
    return Distribution(
        path=folder,
        backend=PANTS,
        project_file=target.build_file if target else SETTINGS_FILE,
        metadata=Metadata(target.name if target else folder, requires_known=False),
        files=files,
        installs={"path": Install(python_path=roots)},
        source_roots=roots,
    )
