"""The files that pytest imports while it collects, in its order."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from nslint.environments.pytest_settings import PytestSettings
from nslint.files.tree import Tree
from nslint.model.errors import FileError
from nslint.model.paths import ancestors, basename, is_within, join, matches_glob, parent, prefix, relative
from nslint.pysource.parsing import parse_python

_IGNORE_LISTS = ("collect_ignore", "collect_ignore_glob")
_IGNORE_HOOK = b"pytest_ignore_collect"


class CollectedFile(NamedTuple):
    path: str
    is_certain: bool  # false below a conftest.py that decides in code what is collected


class _Ignores(NamedTuple):
    """What the nearest conftest.py that has each list leaves out."""

    paths: tuple[str, ...] = ()
    globs: tuple[str, ...] = ()
    are_known: bool = True


def collected_files(tree: Tree, settings: PytestSettings) -> list[CollectedFile]:
    starts = settings.arguments or _matching(tree, settings.test_paths) or [settings.folder]
    collector = _Collector(tree, settings)
    # The conftest.py files around each start, and in its `test*` folders, are read before anything is collected.
    early = [folder for start in starts for folder in _early_folders(tree, start)]
    files = [CollectedFile(path, True) for folder in early for path in collector.conftests_down_to(folder)]
    for start in starts:
        if tree.is_dir(start):
            files += collector.below(start)
        elif start.endswith(".py"):
            files.append(CollectedFile(start, True))
    first_seen: dict[str, CollectedFile] = {}
    for file in files:
        first_seen.setdefault(file.path, file)
    return list(first_seen.values())


def _matching(tree: Tree, globs: list[str]) -> list[str]:
    """Return the folders and files that the globs match, glob by glob."""
    matches: list[str] = []
    for glob in globs:
        fixed, *_ = (place for place in (glob, *ancestors(glob)) if set(place).isdisjoint("*?["))
        if fixed != glob:
            places = {place for path in tree.walk(fixed) for place in (path, *ancestors(path))}
            matches += sorted(place for place in places if _glob_finds(glob, place, fixed))
        elif tree.is_dir(glob) or tree.is_file(glob):
            matches.append(glob)
    return matches


def _glob_finds(glob: str, place: str, fixed: str) -> bool:
    """Whether a glob finds a place. `fixed` is the glob's start, up to its first wildcard.

    No wildcard matches a name that starts with a dot.
    """
    if place == fixed or not is_within(place, fixed):
        return place == fixed and relative(glob, fixed) == "**"
    wanted, parts = relative(glob, fixed).split("/"), relative(place, fixed).split("/")
    return matches_glob(wanted, parts) and all(part in wanted for part in parts if part.startswith("."))


def _early_folders(tree: Tree, start: str) -> list[str]:
    if not tree.is_dir(start):
        return [parent(start)]
    return [start, *(prefix(start) + name for name in sorted(tree.listdir(start).folders) if name.startswith("test"))]


class _Collector:
    def __init__(self, tree: Tree, settings: PytestSettings) -> None:
        self._tree = tree
        self._settings = settings

    def conftests_down_to(self, folder: str) -> list[str]:
        above_limit = set(ancestors(self._settings.conftest_limit))
        places = [place for place in (folder, *ancestors(folder)) if place not in above_limit]
        return [path for place in reversed(places) if (path := self._conftest_in(place))]

    def below(self, start: str) -> Iterator[CollectedFile]:
        ignores = _Ignores()
        for conftest in self.conftests_down_to(start):
            ignores = self._with_ignores_of(conftest, ignores)
        return self._walk(start, ignores)

    def _walk(self, folder: str, ignores: _Ignores) -> Iterator[CollectedFile]:
        """Yield a folder's conftest.py, then what its files and folders hold, in the order of their names."""
        if conftest := self._conftest_in(folder):
            yield CollectedFile(conftest, ignores.are_known)
            ignores = self._with_ignores_of(conftest, ignores)
        files, folders = self._tree.listdir(folder)
        for name in sorted(files | folders):
            path = prefix(folder) + name
            if name in folders:
                if not self._is_ignored(path, ignores) and not _matches(path, self._settings.skipped_folders):
                    yield from self._walk(path, ignores)
            elif self._is_test_file(path) and not self._is_ignored(path, ignores):
                yield CollectedFile(path, ignores.are_known)

    def _conftest_in(self, folder: str) -> str | None:
        path = prefix(folder) + "conftest.py"
        return path if self._settings.reads_conftest and self._tree.is_file(path) else None

    def _is_test_file(self, path: str) -> bool:
        return path.endswith(".py") and _matches(path, self._settings.python_files)

    def _is_ignored(self, path: str, ignores: _Ignores) -> bool:
        globs = (*self._settings.ignored_globs, *ignores.globs)
        return path in self._settings.ignored or path in ignores.paths or any(fnmatchcase(path, glob) for glob in globs)

    def _with_ignores_of(self, conftest: str, inherited: _Ignores) -> _Ignores:
        try:
            source = self._tree.read(conftest)
            if b"collect_ignore" not in source and _IGNORE_HOOK not in source:
                return inherited
            module = parse_python(source, conftest)
        except FileError:
            return inherited._replace(are_known=False)
        lists = _literal_lists(module, parent(conftest))
        mentions = sum(isinstance(node, ast.Name) and node.id in _IGNORE_LISTS for node in ast.walk(module))
        return _Ignores(
            lists.get("collect_ignore", inherited.paths),
            lists.get("collect_ignore_glob", inherited.globs),
            inherited.are_known and mentions == len(lists) and _IGNORE_HOOK not in source,
        )


def _literal_lists(module: ast.Module, folder: str) -> dict[str, tuple[str, ...]]:
    """The ignore lists that a conftest.py sets to plain strings, as paths from the root."""
    lists = {}
    for statement in module.body:
        match statement:
            case ast.Assign([ast.Name(name)], ast.List(items) | ast.Tuple(items)) if name in _IGNORE_LISTS:
                texts = [item.value for item in items if isinstance(item, ast.Constant)]
                if len(texts) == len(items):
                    lists[name] = tuple(join(folder, str(text)) for text in texts)
    return lists


def _matches(path: str, patterns: list[str]) -> bool:
    """Match a path as pytest does for `python_files`: a pattern with a slash is held against the path's end."""
    return any(
        fnmatchcase("/" + path, "*/" + pattern) if "/" in pattern else fnmatchcase(basename(path), pattern)
        for pattern in patterns
    )
