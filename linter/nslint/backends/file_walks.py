"""The ways in which backends list files: walks and globs, done on the tree."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from nslint.files.tree import Tree
from nslint.model.paths import ROOT, join, leaves_tree, parent, prefix

has_wildcard = re.compile(r"[*?[]").search
_is_plain_name = re.compile(r"[\w-][\w.-]*").fullmatch


def reached_by_walk(paths: Iterable[str], top: str, is_pruned: Callable[[str], bool]) -> list[str]:
    """The paths that a walk from `top` reaches when it does not enter the folders that `is_pruned`."""
    reached = {top: True, ROOT: True}

    def is_reached(folder: str) -> bool:
        unknown = []
        while folder not in reached:
            unknown.append(folder)
            folder = parent(folder)
        answer = reached[folder]
        for below in reversed(unknown):
            answer = reached[below] = answer and not is_pruned(below)
        return answer

    return [path for path in paths if is_reached(parent(path))]


def walk_without_links(tree: Tree, folder: str) -> Sequence[str]:
    """The files that `os.walk` and pathlib's `**` find: they enter no link to a folder."""
    paths = tree.walk(folder)
    return reached_by_walk(paths, folder, tree.links.__contains__) if tree.links else paths


def files_at(tree: Tree, path: str) -> Sequence[str]:
    """Return the path itself for a file, and the files below it for a folder."""
    return (path,) if tree.is_file(path) else walk_without_links(tree, path)


def is_bytecode(path: str) -> bool:
    return path.endswith(".pyc") or "/__pycache__/" in path


def glob(tree: Tree, base: str, pattern: str, *, like_shell: bool = False) -> list[str]:
    """Return the files and folders that match a pattern, sorted.

    As `pathlib.Path.glob` does it, or with `like_shell` as the `glob` module: there wildcards pass over names that
    start with a dot, and `**` follows links.
    """
    name = pattern.removeprefix("**/")
    if name != pattern and _is_plain_name(name) and not (like_shell or tree.links):
        return _named(tree, base, name)
    if pattern.startswith("/"):
        return []
    parts = [part for part in pattern.split("/") if part not in ("", ".")]
    found = {base}
    for index, part in enumerate(parts, 1):
        files_too = index == len(parts) and not pattern.endswith("/")
        if part == "**":
            found = _descendants(tree, found, files_too, like_shell)
        else:
            found = _children(tree, found, part, files_too, like_shell)
    return sorted(found)


def _children(tree: Tree, folders: set[str], part: str, files_too: bool, like_shell: bool) -> set[str]:
    """Return the entries of these folders that match one part of a pattern."""
    if not has_wildcard(part):
        paths = (join(folder, part) for folder in folders)
        inside = (path for path in paths if not leaves_tree(path))
        return {path for path in inside if (files_too and tree.is_file(path)) or tree.is_dir(path)}
    skips_hidden = like_shell and not part.startswith(".")
    return {
        prefix(folder) + name
        for folder in folders
        for name in _names(tree, folder, files_too, skips_hidden)
        if fnmatchcase(name, part)
    }


def _named(tree: Tree, base: str, name: str) -> list[str]:
    """Find the matches of `**/name`, the commonest pattern, without listing every folder."""
    found = set()
    start, part = len(prefix(base)), f"/{name}/"
    for path in tree.walk(base):
        if name in path:
            text, index = f"/{path}/", start
            while (index := text.find(part, index) + 1) > 0:
                found.add(path[: index - 1 + len(name)])
    return sorted(found)


def _descendants(tree: Tree, folders: set[str], files_too: bool, like_shell: bool) -> set[str]:
    found = set(folders)
    pending = list(folders)
    while pending:
        folder = pending.pop()
        for name in _names(tree, folder, files_too, like_shell):
            path = prefix(folder) + name
            if path in found:
                continue
            if tree.is_file(path):
                found.add(path)
            elif like_shell or path not in tree.links:
                found.add(path)
                pending.append(path)
    return found


def _names(tree: Tree, folder: str, files_too: bool, skips_hidden: bool) -> Iterator[str]:
    listing = tree.listdir(folder)
    names = listing.folders | listing.files if files_too else listing.folders
    return (name for name in names if not (skips_hidden and name.startswith(".")))
