"""Path patterns, matched one folder at a time so that no pattern takes long."""

from __future__ import annotations

from fnmatch import fnmatchcase

from nslint.files.tree import Tree
from nslint.model.paths import join, leaves_tree, prefix


def glob(tree: Tree, folder: str, pattern: str, *, recursive: bool, hidden: bool) -> list[str]:
    """The files and folders that `glob.glob` finds. `hidden`: whether wildcards match names that start with a dot."""
    found = {folder}
    parts = pattern.split("/")
    for position, part in enumerate(parts, 1):
        folders = [path for path in found if tree.is_dir(path)]
        if part == "**" and recursive:
            found = set(folders)
            while folders:
                below = set(_children(tree, folders.pop(), "*", hidden)) - found
                folders += filter(tree.is_dir, below)
                found |= below if position == len(parts) else set(filter(tree.is_dir, below))
        elif set(part) & set("*?["):
            found = {path for each in folders for path in _children(tree, each, part, hidden)}
        else:
            named = [join(each, part) for each in folders]
            found = {path for path in named if not leaves_tree(path) and (tree.is_file(path) or tree.is_dir(path))}
    return sorted(found)


def _children(tree: Tree, folder: str, pattern: str, hidden: bool) -> list[str]:
    files, folders = tree.listdir(folder)
    names = [name for name in (*files, *folders) if hidden or pattern[0] == "." or name[0] != "."]
    return [prefix(folder) + name for name in names if fnmatchcase(name, pattern)]


def matches(path: str, pattern: str) -> bool:
    """Whether a whole path fits a pattern in which `**` stands for any number of folders."""
    names = path.split("/")
    reached = {0}
    for part in pattern.split("/"):
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {index + 1 for index in reached if index < len(names) and fnmatchcase(names[index], part)}
        if not reached:
            return False
    return len(names) in reached
