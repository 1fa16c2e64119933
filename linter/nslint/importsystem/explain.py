"""An import, step by step."""

from __future__ import annotations

from collections.abc import Sequence

from nslint.importsystem.interpreter import Interpreter, Module
from nslint.importsystem.locations import Entry, SiteFolder
from nslint.importsystem.sources import Sources
from nslint.model.environments import Environment
from nslint.model.explanations import Explanation, ImportStep, Look, ModuleTrace, PathEntry
from nslint.model.installs import Plan
from nslint.model.names import parent_name
from nslint.repository import Repository


def explain_imports(repository: Repository, environment: Environment, modules: Sequence[str]) -> Explanation:
    return trace_imports(interpreter_of(repository, environment), environment.plan, modules)


def interpreter_of(repository: Repository, environment: Environment) -> Interpreter:
    planned = {folder for _, folder in environment.plan}
    by_path = {each.path: each for each in repository.distributions if each.path in planned}
    return Interpreter.of(Sources(repository.tree, by_path.values()), repository.python, environment, by_path)


def trace_imports(python: Interpreter, plan: Plan, modules: Sequence[str]) -> Explanation:
    startup = python.startup
    return Explanation(
        plan=plan,
        sys_path=tuple(
            PathEntry(
                location.place,
                location.owners[0] if location.owners and not isinstance(location, SiteFolder) else None,
                startup.added_by[location.place],
            )
            for location in startup.sys_path.items
        ),
        meta_path=(
            *(finder.label for finder in startup.front),
            *("BuiltinImporter", "FrozenImporter", "PathFinder"),
            *(finder.label for finder in startup.back),
        ),
        modules=tuple(
            ModuleTrace(name, python.import_module(name).origin, tuple(_step(python, s) for s in python.trace(name)))
            for name in modules
        ),
    )


def _step(python: Interpreter, module: Module) -> ImportStep:
    locations = tuple(location.place for location in module.path.items)
    joined = frozenset(locations)
    looks: dict[str, Look] = {}
    for entry in python.offers(module.name):
        if look := _look(entry, module, joined):
            looks.setdefault(look.place, look)
    return ImportStep(
        name=module.name,
        result=module.result,
        origin=module.origin,
        search_locations=locations,
        searched=tuple(location.place for location in python.search_path(module.name).items),
        looks=tuple(looks.values()),
        reason=_reason(python, module),
    )


def _look(entry: Entry, module: Module, joined: frozenset[str]) -> Look | None:
    if entry.kind == "stdlib":
        return None
    owner = entry.owners[0] if entry.owners else None
    if entry.origin and module.entry and entry.place == module.entry.place:
        return Look(entry.place, owner, entry.kind, "wins", entry.finder)
    return Look(entry.place, owner, entry.kind, "joins" if entry.place in joined else "hidden", entry.finder)


def _reason(python: Interpreter, module: Module) -> str:
    above, entry = parent_name(module.name), module.entry
    if module.pinned_by:
        return f"The -nspkg.pth file of {module.pinned_by} made this package at start-up, so no __init__.py runs."
    if entry is None:
        if above and python.import_module(above).result == "module":
            return f"{above} is a single file, not a package, so nothing can be imported from below it."
        return f"Nothing on {above + '.__path__' if above else 'sys.path'} has this name: ModuleNotFoundError."
    if module.result == "stdlib":
        return "The standard library has this name, and comes before everything that is installed."
    if module.result == "raises":
        return f"{entry.origin} imports pkg_resources, which setuptools no longer ships: ModuleNotFoundError."
    served = f"It comes from {entry.finder}, code that the install runs as Python starts. " if entry.finder else ""
    if module.result == "namespace":
        if unasked := next((offer for offer in python.offers(module.name) if offer.origin), None):
            later = f"asks {unasked.finder}" if unasked.finder else "searches the path"
            return f"{served}Python has a namespace package before it {later}, so {unasked.origin} never runs."
        return served + "None of these folders has an __init__.py, so Python joins them into one package."
    if module.result == "module":
        return served + "Python takes the first file of this name, or folder with an __init__.py."
    if module.extended:
        return served + "The first __init__.py runs, and its extend_path adds the other folders of this name."
    return served + "The first folder with an __init__.py wins, and Python ignores every other folder of this name."
