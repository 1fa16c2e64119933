"""Projects that import a member which they require, and of which uv installs only the dependencies."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from nslint.analysis.wheels import Wheels
from nslint.files.toml import Table
from nslint.model.names import normalise, required_name, top_name
from nslint.model.paths import ancestors, join
from nslint.model.support import is_among_support, is_support
from nslint.pysource.actions import Import


class UninstalledMember(NamedTuple):
    name: str
    folder: str
    requirer: str  # the folder of the project that requires it
    imports: tuple[tuple[str, str], ...]  # each file of that project that imports it, with the module that it imports


def uninstalled_members(wheels: Wheels) -> Iterator[UninstalledMember]:
    pyprojects = wheels.repository.pyprojects
    virtual = {
        normalise(name): folder
        for folder, pyproject in pyprojects.items()
        if pyproject.peek(bool, "tool", "uv", "package") is False and (name := pyproject.peek(str, "project", "name"))
    }
    if not virtual:
        return
    set_aside = {member.path for member in wheels.repository.distributions if member.set_aside}
    for requirer in sorted(pyprojects.keys() - (set_aside - wheels.repository.applications)):
        stated = pyprojects[requirer].peek(list, "project", "dependencies") or ()
        for name in (required_name(text) for text in stated if isinstance(text, str)):
            if virtual.get(name, requirer) == requirer or not _is_taken_as_it_is(wheels, requirer, name):
                continue
            if imports := tuple(_imports_of(wheels, requirer, _top_level_names(wheels, virtual[name]))):
                yield UninstalledMember(name, virtual[name], requirer, imports)


def _is_taken_as_it_is(wheels: Wheels, requirer: str, name: str) -> bool:
    """Whether the nearest source for a name is the local project, and does not ask for it to be built after all."""
    pyprojects: list[Table] = list(
        filter(None, map(wheels.repository.pyprojects.get, (requirer, *ancestors(requirer))))
    )
    for pyproject in pyprojects:
        for key, source in (pyproject.peek(dict, "tool", "uv", "sources") or {}).items():
            if normalise(key) == name and isinstance(source, dict):
                return bool(source.get("workspace") or source.get("path")) and source.get("package") is not True
    return False


def _top_level_names(wheels: Wheels, folder: str) -> set[str]:
    names = set()
    for root in (folder, join(folder, "src")):
        files, folders = wheels.tree.listdir(root)
        names |= {file.removesuffix(".py") for file in files if file.endswith(".py")}
        names |= {name for name in folders if any(path.endswith(".py") for path in wheels.tree.walk(join(root, name)))}
    return {name for name in names if name != "src" and not is_support(name)}


def _imports_of(wheels: Wheels, folder: str, names: set[str]) -> Iterator[tuple[str, str]]:
    """Each file of a project that always imports one of these top-level names, which it has not got itself."""
    names = names - _top_level_names(wheels, folder)
    if not names:
        return
    for path in wheels.tree.walk(folder):
        owner = next((above for above in ancestors(path) if above in wheels.repository.pyprojects), None)
        if not path.endswith(".py") or owner != folder or is_among_support(path):
            continue
        code = wheels.reader.code(path)
        if code.hook_text:
            continue
        for action in code.actions:
            if isinstance(action, Import) and not action.level and top_name(action.module) in names:
                yield path, action.module
