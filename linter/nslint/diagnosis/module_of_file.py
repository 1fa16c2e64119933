"""The import name that a file or folder is meant to have."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nslint.diagnosis.members import Members
from nslint.installed.shell import Shell, lies_in
from nslint.model.names import module_name
from nslint.model.paths import ROOT, basename, join, leaves_tree, parent, relative

_SIGN_OF_A_SCRIPT = re.compile(rb"\A#!|^if __name__ *== *[\"']__main__", re.MULTILINE)


def module_of_file(shell: Shell, members: Members, path: str) -> str | None:
    """None for a script, which is started and not imported."""
    file = join(path, "__init__.py") if shell.tree.is_dir(path) else path
    return next(filter(None, map(module_name, _paths_from_a_root(shell, members, file))), None)


def _paths_from_a_root(shell: Shell, members: Members, file: str) -> Iterator[str]:
    """The file's path from each folder that may be meant for `sys.path`, the likeliest first."""
    tree, member = shell.tree, None if shell.is_installed(file) else members.around(file)
    if member:
        sources = member.distribution.files.items()
        yield from (shipped for shipped, source in sources if members.path(member, source) == file)
    places = (location.place for location in shell.python.startup.sys_path.items)
    searched = [place for place in places if place != ROOT and lies_in(file, place)]
    yield from (relative(file, place) for place in sorted(searched, key=len, reverse=True))
    is_in_package = tree.is_file(join(parent(file), "__init__.py"))
    if not is_in_package and tree.is_file(file) and _SIGN_OF_A_SCRIPT.search(tree.read(file)):
        return
    if "/src/" in f"/{file}":
        yield f"/{file}".rpartition("/src/")[2]
    top = file
    while tree.is_file(join(parent(top), "__init__.py")) and parent(top) not in (ROOT, top):
        top = parent(top)
    if member and is_in_package and member.folder != ROOT:
        yield relative(file, member.folder)
    if not leaves_tree(file):
        yield file
    if is_in_package:
        yield basename(top) + file.removeprefix(top)
