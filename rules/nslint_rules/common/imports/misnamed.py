"""Modules that are shipped, but not under the name by which they are imported."""

from __future__ import annotations

import re
from collections.abc import Sequence

from nslint.analysis.shipped import ShippedModule
from nslint.model.names import lineage, module_name, top_name
from nslint.model.paths import join
from nslint_rules.common.imports.bindings import Bindings
from nslint_rules.common.imports.contents import Contents

_SAYS_GENERATED = re.compile(rb"(?i)do not (?:edit|modify)|generated (?:by|from|with|code|file)|auto-?generated")
_HEADER_SIZE = 1000


def is_made_by_protoc(name: str) -> bool:
    return name.endswith(("_pb2", "_pb2_grpc"))


def neighbour_named(contents: Contents, importer: ShippedModule, name: str) -> ShippedModule | None:
    """The module that has this name if it is counted from one of the packages around the importer."""
    if not importer.package or contents.holders(top_name(name)):
        return None
    shipped = contents.evidence.import_scan.shipped
    around = lineage(importer.package)[::-1] if is_made_by_protoc(name) else [importer.package]
    modules = (shipped.module(importer.distribution, f"{package}.{name}") for package in around)
    return next((each for each in modules if each and each != importer), None)


def is_neighbour_meant(
    contents: Contents, importer: ShippedModule, name: str, neighbour: ShippedModule, attributes: Sequence[str]
) -> bool:
    """A module is often named after the library that it wraps, and a script finds its neighbours by itself."""
    evidence, top = contents.evidence, top_name(name)
    source = evidence.read(importer.source) or b""
    above = [evidence.read(path) or b"" for path in contents.sources_down_to(importer.package)]
    if b"__main__" in source or any(b"sys.path" in each for each in (source, *above)):
        return False
    if top in evidence.namespaces or contents.requires_outside_like(top):
        return False
    if is_made_by_protoc(name) or contents.is_self_contained:
        return True
    if any(each.module == name and not each.level for each in evidence.import_scan.loading.imports(neighbour)):
        return False
    neighbours_source = evidence.read(neighbour.source) or b""
    if all(_SAYS_GENERATED.search(each, 0, _HEADER_SIZE) for each in (source, neighbours_source)):
        return True
    is_wrapper = re.search(rb"(?:import|from)\s+%b\b" % re.escape(top.encode()), neighbours_source)
    return bool(attributes) and not is_wrapper and all(map(Bindings(neighbours_source, "").include, attributes))


def name_of_path(contents: Contents, name: str) -> str | None:
    """The name that a file is shipped under, where `name` spells its path from the project's folder or one above it."""
    evidence, top = contents.evidence, top_name(name)
    if top == name or top in evidence.namespaces or evidence.import_scan.shipped.holders(top):
        return None
    places = [join(folder, *name.split(".")[1:]) for folder in contents.folders_around.get(top, ())]
    files = (place + ending for place in places for ending in (".py", "/__init__.py"))
    file = next(filter(evidence.tree.is_file, files), None)
    if file is None or contents.requires_outside_named(top):
        return None
    members = contents.install.members.values()
    return next((module_name(path) for each in members for path, source in each.files.items() if source == file), None)
