"""Whether a project can be installed beside the portions that an environment already has of its packages."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from nslint.diagnosis.members import Member, Members
from nslint.importsystem.interpreter import Module
from nslint.installed.shell import Shell, lies_in
from nslint.installed.shell_installs import ShellInstalls
from nslint.model.installs import PathLine
from nslint.model.names import importable_names, parent_name
from nslint.model.paths import join, parent


class Clash(NamedTuple):
    """An `__init__.py` that would part an editable install from the other portions of its package."""

    file: str
    lost: str  # the module that would not import
    wheel_fits: bool  # the others are all in site-packages, where a wheel joins them


def clashes_of(shell: Shell, installs: ShellInstalls, members: Members, member: Member) -> Iterator[Clash]:
    """Yield the clashes that an editable install of a member would have with what is installed."""
    editable, files = member.distribution.installs.get("editable"), member.distribution.files
    if editable is None or not all(isinstance(line, PathLine) for line in editable.lines):
        return  # an import hook serves its modules whichever folder wins
    shipped = importable_names(files)
    for name in sorted(set(map(parent_name, shipped)) - {""}):
        package = shell.python.import_module(name)
        if others := dict(_modules_of_others(shell, installs, member, package, shipped)):
            own_init = files.get(f"{name.replace('.', '/')}/__init__.py")
            if clash := _clash_at(shell, package, own_init and members.path(member, own_init), others, shipped):
                yield clash


def _clash_at(
    shell: Shell, package: Module, own_init: str | None, others: dict[str, str], shipped: set[str]
) -> Clash | None:
    """Return the clash at one package. `others` maps the modules that others have there to their folders."""
    their_init = None if package.extended else package.origin
    overwrites_code = bool(own_init and their_init and shell.sources.code(their_init).matters)
    wheel_fits = all(map(shell.site_of, others.values())) and not overwrites_code
    if own_init and shell.sources.code(own_init).effect == "plain":
        return Clash(own_init, min(others), wheel_fits)
    if their_init:
        return Clash(their_init, min(module for module in shipped if parent_name(module) == package.name), wheel_fits)
    return None


def _modules_of_others(
    shell: Shell, installs: ShellInstalls, member: Member, package: Module, shipped: set[str]
) -> Iterator[tuple[str, str]]:
    """What other distributions have installed directly in a package, each with its folder."""
    earlier = installs.named(member.name)
    own_folders = [member.folder, *filter(None, [earlier and earlier.project])]
    for location in package.path.items:
        place, is_in_site = location.place, shell.site_of(location.place) is not None
        search_folder = join(parent(place), *[".."] * package.name.count("."))
        is_where_python_starts = shell.roles.get(search_folder, "PYTHONPATH") != "PYTHONPATH"
        is_own_source = any(lies_in(place, folder) for folder in own_folders)
        if not is_in_site and (is_where_python_starts or is_own_source):
            continue
        for last in location.names():
            module = f"{package.name}.{last}"
            if last.startswith("__") or module in shipped:
                continue
            is_left_by_earlier_install = is_in_site and earlier and earlier in installs.listing(module)
            if not is_left_by_earlier_install:
                yield module, place
