"""Advice on how to get some modules into a wheel, such that it keeps all that it has and gains no docs or samples."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress

from nslint.backends.advice import advise, patterns_for, patterns_in_words
from nslint.evidence import Evidence
from nslint.files.toml import toml_literal
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.names import importable_names, lineage, module_name, parent_name, top_name
from nslint.model.paths import ROOT, basename, join, parent
from nslint.model.viewpoint import Viewpoint
from nslint.model.wording import listed
from nslint_rules.common.projects import Projects

_MOST_ENTRIES = 10  # the next check names the rest


def how_to_ship(evidence: Evidence, distribution: Distribution, missing: Mapping[str, str]) -> str:
    """Say how to ship the `missing` modules, given by name and source file. Empty if no way is known."""
    selection = distribution.selection
    if not selection.is_default and (loose := top_level_modules(distribution, missing)):
        key = "tool.setuptools.py-modules" if distribution.project_file.endswith(".toml") else "py_modules"
        advice = f"add {listed(loose, None)} to `{key}`"
        others = {name: source for name, source in missing.items() if name not in loose}
        further = how_to_ship(evidence, distribution, others) if others else ""
        return f"{advice}, and {further}" if further else advice
    if selection.hint_widens_search:
        return f"{selection.hint}, {limited_search(distribution, missing)}"
    hint = _how_to_list(distribution, missing) if selection.listing else selection.hint
    if not selection.is_default:
        return hint
    # A first list takes the place of the backend's own choice, so it has to name that too.
    shipped = {name: source for path, source in distribution.files.items() if (name := module_name(path))}
    if settings := _settings_for(evidence, distribution, {**shipped, **missing}):
        return settings
    hint = hint or "add it to the project's packages"
    return f"{hint}, together with {listed(sorted(set(map(top_name, shipped))), None)}" if shipped else hint


def _how_to_list(distribution: Distribution, missing: Mapping[str, str]) -> str:
    present = importable_names(distribution.files)
    entries = {_list_entry(distribution, name, source, present) for name, source in missing.items()}
    return f"add {listed(sorted(entries), _MOST_ENTRIES)} to {distribution.selection.listing}"


def _list_entry(distribution: Distribution, module: str, source: str, present: Collection[str]) -> str:
    """What ships a module: for setuptools its package, and else the outermost folder or file that the wheel lacks."""
    is_package = basename(source) == "__init__.py"
    if distribution.backend == "setuptools":
        return toml_literal(module if is_package else parent_name(module))
    outermost = next((name for name in lineage(module) if name not in present), module)
    if distribution.backend == "hatchling" and distribution.selection.listing.endswith(".packages"):
        outermost = top_name(module)  # it ships each entry at the top level
    entry = outermost.replace(".", "/") + (".py" if outermost == module and not is_package else "")
    root = Viewpoint(distribution.path).path(join(parent(source), *[".."] * (module.count(".") + is_package)))
    if distribution.backend != "poetry":
        return toml_literal(join(root, entry))
    source_root = "" if root == ROOT else f", from = {toml_literal(root)}"
    return f"`{{ include = {toml_literal(entry)}{source_root} }}`"


def top_level_modules(distribution: Distribution, modules: Mapping[str, str]) -> list[str]:
    """Of these modules, those that lie in no package. No list of packages makes setuptools ship one."""
    loose = (name for name, source in modules.items() if "." not in name and basename(source) == f"{name}.py")
    return sorted(loose) if distribution.backend == "setuptools" else []


def limited_search(distribution: Distribution, missing: Iterable[str] = ()) -> str:
    """The patterns that keep setuptools' search for namespace packages from taking every folder."""
    names = filter(None, (module_name(path) for path in distribution.files if "/" in path))
    return "with " + patterns_in_words("include", patterns_for({*map(top_name, names), *map(top_name, missing)}))


def _settings_for(evidence: Evidence, distribution: Distribution, modules: Mapping[str, str]) -> str | None:
    """The settings that ship all these modules, if they lie in one folder under their import names."""
    project = Projects(evidence).project(distribution)
    for root in (*distribution.source_roots, distribution.path):
        if project and all(source.startswith(join(root, *name.split("."))) for name, source in modules.items()):
            outermost = sorted({_outermost_package(evidence, root, name) for name in modules})
            with suppress(FileError):
                advice = advise(project, distribution.project_file, root, outermost)
                return advice.text if advice else None
    return None


def _outermost_package(evidence: Evidence, root: str, module: str) -> str:
    """The first regular package on the way to a module, or else the module."""
    inits = {name: join(root, *name.split("."), "__init__.py") for name in lineage(module)}
    return next((name for name, init in inits.items() if evidence.tree.is_file(init)), module)
