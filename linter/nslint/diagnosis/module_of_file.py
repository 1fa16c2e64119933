"""The import name that a file or folder is meant to have."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nslint.diagnosis.members import Member, Members
from nslint.files.tree import Tree
from nslint.installed.shell import Shell, lies_in
from nslint.model.names import module_name
from nslint.model.paths import ROOT, basename, join, leaves_tree, parent, relative

_SIGN_OF_A_SCRIPT = re.compile(rb"\A#!|^if __name__ *== *[\"']__main__", re.MULTILINE)


def module_of_file(shell: Shell, members: Members, path: str) -> str | None:
    """Return the import name of a file or folder, or None for a script, which is started and not imported."""
    file = join(path, "__init__.py") if shell.tree.is_dir(path) else path
    return next(filter(None, map(module_name, _paths_from_a_root(shell, members, file))), None)


def _paths_from_a_root(shell: Shell, members: Members, file: str) -> Iterator[str]:
    """Yield the file's path from each folder that may be meant for `sys.path`, the likeliest first."""
    member = None if shell.is_installed(file) else members.around(file)
    if member:
        for shipped, source in member.distribution.files.items():
            if members.path(member, source) == file:
                yield shipped
    places = [location.place for location in shell.python.startup.sys_path.items]
    for place in sorted(places, key=len, reverse=True):
        if place != ROOT and lies_in(file, place):
            yield relative(file, place)
    yield from _paths_by_layout(shell.tree, member, file)


def _paths_by_layout(tree: Tree, member: Member | None, file: str) -> Iterator[str]:
    """Guess from the folders around a file what its path from `sys.path` is meant to be."""
    is_in_package = tree.is_file(join(parent(file), "__init__.py"))
    if not is_in_package and tree.is_file(file) and _SIGN_OF_A_SCRIPT.search(tree.read(file)):
        return
    if "/src/" in f"/{file}":
        yield f"/{file}".rpartition("/src/")[2]
    if member and is_in_package and member.folder != ROOT:
        yield relative(file, member.folder)
    if not leaves_tree(file):
        yield file
    if is_in_package:
        top = file
        while tree.is_file(join(parent(top), "__init__.py")) and parent(top) not in (ROOT, top):
            top = parent(top)
        yield basename(top) + file.removeprefix(top)
