"""Explain an import step by step: where Python looked, what it found, and why that won."""

from __future__ import annotations

from collections.abc import Sequence

from nslint.importsystem.interpreter import Interpreter, Module
from nslint.importsystem.locations import Entry, SiteFolder
from nslint.importsystem.sources import Sources
from nslint.model.environments import Environment
from nslint.model.explanations import Explanation, ImportStep, Look, ModuleTrace, PathEntry
from nslint.model.installs import Plan
from nslint.model.names import parent_name
from nslint.model.viewpoint import AT_ROOT, Viewpoint
from nslint.repository import Repository


def explain_imports(
    repository: Repository, environment: Environment, modules: Sequence[str], viewpoint: Viewpoint = AT_ROOT
) -> Explanation:
    """Trace some imports in an environment. `viewpoint` is for the paths in sentences: fields start at the root."""
    return trace_imports(interpreter_of(repository, environment), environment.plan, modules, viewpoint)


def interpreter_of(repository: Repository, environment: Environment) -> Interpreter:
    planned = {folder for _, folder in environment.plan}
    by_path = {member.path: member for member in repository.distributions if member.path in planned}
    return Interpreter.of(Sources(repository.tree, by_path.values()), repository.python, environment, by_path)


def trace_imports(
    python: Interpreter, plan: Plan, modules: Sequence[str], viewpoint: Viewpoint = AT_ROOT
) -> Explanation:
    startup = python.startup
    sys_path = []
    for location in startup.sys_path.items:
        has_one_owner = location.owners and not isinstance(location, SiteFolder)
        owner = location.owners[0] if has_one_owner else None
        sys_path.append(PathEntry(location.place, owner, startup.added_by[location.place]))

    meta_path = [finder.label for finder in startup.front]
    meta_path += ["BuiltinImporter", "FrozenImporter", "PathFinder"]
    meta_path += [finder.label for finder in startup.back]

    traces = []
    for name in modules:
        steps = tuple(_step(python, module, viewpoint) for module in python.trace(name))
        traces.append(ModuleTrace(name, python.import_module(name).origin, steps))
    return Explanation(plan=plan, sys_path=tuple(sys_path), meta_path=tuple(meta_path), modules=tuple(traces))


def _step(python: Interpreter, module: Module, viewpoint: Viewpoint) -> ImportStep:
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
        reason=_reason(python, module, viewpoint),
    )


def _look(entry: Entry, module: Module, joined: frozenset[str]) -> Look | None:
    if entry.kind == "stdlib":
        return None
    owner = entry.owners[0] if entry.owners else None
    if entry.origin and module.entry and entry.place == module.entry.place:
        return Look(entry.place, owner, entry.kind, "wins", entry.finder)
    return Look(entry.place, owner, entry.kind, "joins" if entry.place in joined else "hidden", entry.finder)


def _reason(python: Interpreter, module: Module, viewpoint: Viewpoint) -> str:
    """Say in a sentence why one step of an import ends as it does."""
    above, entry = parent_name(module.name), module.entry
    if module.pinned_by:
        return f"The -nspkg.pth file of {module.pinned_by} made this package at start-up, so no __init__.py runs."
    if entry is None:
        if above and python.import_module(above).result == "module":
            return f"{above} is a single file, not a package, so nothing can be imported from below it."
        searched = f"{above}.__path__" if above else "sys.path"
        return f"Nothing on {searched} has this name: ModuleNotFoundError."
    if module.result == "stdlib":
        return "The standard library has this name, and comes before everything that is installed."
    if module.result == "raises":
        file = viewpoint.path(entry.origin or "")
        return f"{file} imports pkg_resources, which setuptools no longer ships: ModuleNotFoundError."
    reason = _why_it_wins(python, module, viewpoint)
    if entry.finder:
        return f"It comes from {entry.finder}, code that the install runs as Python starts. {reason}"
    return reason


def _why_it_wins(python: Interpreter, module: Module, viewpoint: Viewpoint) -> str:
    if module.result == "namespace":
        for offer in python.offers(module.name):
            if offer.origin:
                later = f"asks {offer.finder}" if offer.finder else "searches the path"
                return (
                    f"Python has a namespace package before it {later}, so {viewpoint.path(offer.origin)} never runs."
                )
        return "None of these folders has an __init__.py, so Python joins them into one package."
    if module.result == "module":
        return "Python takes the first file of this name, or folder with an __init__.py."
    if module.extended:
        return "The first __init__.py runs, and its extend_path adds the other folders of this name."
    return "The first folder with an __init__.py wins, and Python ignores every other folder of this name."
