"""Modules that are shipped, but not under the name by which they are imported."""

from __future__ import annotations

import re

from nslint.analysis.contents import InstallContents
from nslint.analysis.generated import is_made_by_protoc
from nslint.analysis.installation import FoundModule
from nslint.analysis.module_names import shows_name
from nslint.analysis.problems import Absence, Cause, Unknown
from nslint.analysis.similar_names import similar_module
from nslint.model.names import lineage, module_name, normalise, top_name
from nslint.model.paths import join

_SAYS_GENERATED = re.compile(rb"(?i)do not (?:edit|modify)|generated (?:by|from|with|code|file)|auto-?generated")
_HEADER_SIZE = 1000
_NAMES_OF_MAIN_MODULES = frozenset({"cli", "main", "__main__", "app", "commands"})


def misnamed(
    contents: InstallContents,
    importer: FoundModule,
    name: str,
    names: tuple[str, ...],
    otherwise: Absence | Unknown | None,
) -> Absence | Unknown | None:
    """For `from NAME import NAMES`, whose top-level name is not found. `otherwise` is the answer for any importer."""
    top = top_name(name)
    # In `from protos import tax_pb2`, it is the whole that tells which file is meant.
    for candidate in (
        name,
        *(f"{name}.{inner}" for inner in names if "_pb2" in inner or top in contents.names_in_checkout),
    ):
        neighbour = _neighbour_named(contents, importer, candidate)
        if neighbour and _is_neighbour_meant(contents, importer, candidate, neighbour, names):
            if contents.has_unlisted_requirements and not (is_made_by_protoc(candidate) or _shows(neighbour, names)):
                return Unknown(f"either {neighbour.name} may be meant, or an outside package that is listed elsewhere")
            return Absence(Cause.NEIGHBOUR, candidate, top, real_name=neighbour.name)
        if neighbour and isinstance(otherwise, Absence) and otherwise.cause is Cause.SIBLING:
            return Unknown(f"either a sibling's module or {neighbour.name} may be meant")
        if contents.folders_around(top) and (real_name := _name_of_path(contents, candidate)):
            return Absence(Cause.BY_PATH, candidate, top, real_name=real_name)
    return otherwise


def _neighbour_named(contents: InstallContents, importer: FoundModule, name: str) -> FoundModule | None:
    """The module that has this name if it is counted from one of the packages around the importer."""
    if not importer.package:
        return None
    for package in lineage(importer.package)[::-1] if is_made_by_protoc(name) else [importer.package]:
        full_name = f"{package}.{name}"
        if full_name != importer.name and contents.wheels.shipped.module(contents.folder, full_name):
            return importer.installation.route(full_name).target
    return None


def _is_neighbour_meant(
    contents: InstallContents, importer: FoundModule, name: str, neighbour: FoundModule, names: tuple[str, ...]
) -> bool:
    """A module is often named after the library that it wraps, and a script finds its neighbours by itself."""
    top = top_name(name)
    source, neighbours_source = (found.code.source() if found.code else b"" for found in (importer, neighbour))
    if b"__main__" in source or top in contents.wheels.namespaces:
        return False
    word = normalise(top).replace("-", "")
    if any(word in requirement.replace("-", "") for requirement in contents.outside_names):
        return False
    if is_made_by_protoc(name):
        return True
    if re.search(rb"(?:import|from)\s+%b\b" % re.escape(top.encode()), neighbours_source):
        return False  # it is such a wrapper
    if contents.is_self_contained:
        return True
    if all(_SAYS_GENERATED.search(text, 0, _HEADER_SIZE) for text in (source, neighbours_source)):
        return True
    return _shows(neighbour, names)


def _shows(neighbour: FoundModule, names: tuple[str, ...]) -> bool:
    """Whether the import takes names, and the neighbour has them all."""
    return bool(names) and all(shows_name(neighbour, taken) for taken in names)


def _name_of_path(contents: InstallContents, name: str) -> str | None:
    """The name that a file is shipped under, where `name` spells its path from the project's folder or one above it."""
    wheels, top = contents.wheels, top_name(name)
    if top == name or top in wheels.namespaces or wheels.shipped.holders(top):
        return None
    places = [join(folder, *name.split(".")[1:]) for folder in contents.folders_around(top)]
    files = (place + ending for place in places for ending in (".py", "/__init__.py"))
    file = next(filter(wheels.tree.is_file, files), None)
    if file is None or contents.has_requirement_named_for(name, top):
        return None
    shipped = (item for member in contents.install.members.values() for item in member.files.items())
    return next((module_name(path) for path, source in shipped if source == file), None)


def is_meant_as_own(contents: InstallContents, module: str) -> bool:
    """Whether the module that an entry point names can only be the project's, and not a dependency's."""
    wheels, folder, top = contents.wheels, contents.folder, top_name(module)
    if contents.is_self_contained:
        return True
    if contents.has_requirement_named_for(module, contents.first_missing(module)):
        return False
    places = [join(root, *module.split(".")) for root in (folder, join(folder, "src"))]
    if any(wheels.tree.is_file(place + ending) for place in places for ending in (".py", "/__init__.py")):
        return True
    if normalise(contents.distribution.name) in map(normalise, lineage(module)):
        return True
    if contents.relatives_of(top) or contents.unread_members:
        return False
    similar = similar_module(wheels, folder, module)
    if wheels.shipped.holds(folder, top) or (similar and top in ("src", top_name(similar))):
        return True
    # The outer packages were forgotten or renamed: `web.cli` or `shop.web.cli` for `acme.web.cli`.
    ending = "." + ".".join(module.split(".")[-2:])
    is_telling = "." in module or module in _NAMES_OF_MAIN_MODULES
    return is_telling and any(f".{own.name}".endswith(ending) for own in wheels.shipped.modules(folder))
