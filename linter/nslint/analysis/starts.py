"""The modules that the users of a distribution import: its packages, and the targets of its entry points."""

from __future__ import annotations

import keyword
from functools import cache
from typing import Literal, NamedTuple

from nslint.analysis.shipped import INIT, module_in
from nslint.analysis.wheels import Wheels
from nslint.model.distribution import Distribution, EntryPoint
from nslint.model.names import normalise, parent_name
from nslint.model.support import is_support

_MAIN_MODULES = ("__main__", "main", "app", "wsgi", "asgi")

StartKind = Literal[
    "main package",  # the one that bears the distribution's name, or else its only one
    "package",
    "command",
    "every module",  # it stands for all modules with code of a package whose `__init__.py` has none
    "plugin",  # an entry point that is no command
    "module",  # one that none of the others loads
]

_OFFERED_INSIDE_PACKAGE = frozenset(
    {"testing", "test_utils", "scripts", "build", "setup", "dist", "doc", "documentation"}
)


class Start(NamedTuple):
    distribution: str
    module: str
    role: StartKind
    entry_point: EntryPoint | None = None
    package: str = ""  # for "every module"


def starts_of(wheels: Wheels, distribution: Distribution) -> list[Start]:
    """Return a distribution's packages, then its commands, then those of its other entry points that name a module."""
    packages = packages_of(wheels, distribution)
    has_main = len(packages) == 1 or (bool(packages) and normalise(packages[0]) == normalise(distribution.name))
    starts = [Start(distribution.path, name, "package") for name in packages]
    if has_main:
        starts[0] = starts[0]._replace(role="main package")
    starts += (Start(distribution.path, name, "package") for name in _main_modules(wheels, distribution, packages))
    for entry_point in sorted(distribution.metadata.entry_points, key=lambda entry_point: not is_command(entry_point)):
        if all(map(str.isidentifier, entry_point.module.split("."))):
            role: StartKind = "command" if is_command(entry_point) else "plugin"
            starts.append(Start(distribution.path, entry_point.module, role, entry_point))
    return starts


def _main_modules(wheels: Wheels, distribution: Distribution, packages: list[str]) -> list[str]:
    """The modules that a server or `python -m` starts in an application that has no command."""
    names = (f"{package}.{stem}" for package in packages for stem in _MAIN_MODULES)
    found = [name for name in names if wheels.shipped.module(distribution.path, name)]
    if not found or any(map(is_command, distribution.metadata.entry_points)):
        return []
    return found if wheels.roles[distribution.path].role == "application" else []


def packages_of(wheels: Wheels, distribution: Distribution) -> list[str]:
    """The outermost packages and modules that are the distribution's own, apart from tests and private ones.

    The one that bears the distribution's name comes first.
    """
    own_name = normalise(distribution.name)
    outermost = _outermost_with_code(wheels, distribution)
    wanted = [name for name in outermost if normalise(name) == own_name or not _is_for_developers(name)]
    public = [name for name in wanted if not name.rpartition(".")[2].startswith("_")]
    return sorted(public or wanted, key=lambda name: (normalise(name) != own_name, name))


def _outermost_with_code(wheels: Wheels, distribution: Distribution) -> list[str]:
    """Go down through a wheel's namespace levels, and return the first package or module on each way."""
    packages = wheels.shipped.packages(distribution.path)
    children: dict[str, list[str]] = {}
    for name in filter(None, packages):
        children.setdefault(parent_name(name), []).append(name)
    found, pending, own_name = [], [""] if packages else [], normalise(distribution.name)
    while pending:
        package = pending.pop()
        modules = packages[package]
        if package and INIT in modules and not _is_placeholder(wheels, package, modules[INIT]):
            found.append(package)
            continue
        pending += children.get(package, ())
        # In a folder that merely lacks its `__init__.py`, importing the package runs none of the modules.
        is_namespace = not package or INIT in modules or len(wheels.shipped.holders(package)) > 1
        loose = (module_in(distribution.path, package, *item).name for item in modules.items())
        found += [name for name in loose if name != package and (is_namespace or normalise(name) == own_name)]
    return found


def is_command(entry_point: EntryPoint) -> bool:
    return entry_point.group in ("console_scripts", "gui_scripts")


@cache
def is_meant_for_import(module: str) -> bool:
    """Tests and samples are not, and no import statement can name a folder such as `lambda`."""
    return not any(is_support(part) or keyword.iskeyword(part) for part in module.split("."))


@cache
def is_judged(module: str) -> bool:
    """Whether its imports count though nothing loads it. Inside a package, `testing` or `scripts` is code on offer."""
    package, _, last = module.rpartition(".")
    if package and not is_judged(package):
        return False
    return is_meant_for_import(last) or (bool(package) and last in _OFFERED_INSIDE_PACKAGE)


def _is_placeholder(wheels: Wheels, package: str, init: str) -> bool:
    """Whether an `__init__.py` only marks a folder that several distributions fill."""
    if len(wheels.shipped.holders(package)) < 2 and wheels.sources.effect(init) == "plain":
        return False
    return wheels.sources.code(init).substance != "code"


def _is_for_developers(name: str) -> bool:
    return name.endswith("__main__") or any(map(is_support, name.split(".")))
