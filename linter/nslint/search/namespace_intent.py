"""Tell a top-level name that distributions share on purpose from one that they merely all happen to use."""

from __future__ import annotations

import ast
from collections.abc import Collection

from nslint.discovery.deployments import image_file
from nslint.importsystem.sources import Sources
from nslint.model.distribution import Distribution
from nslint.model.installs import NamespaceLine
from nslint.model.names import module_name, normalise, parent_name, top_name
from nslint.model.support import is_support
from nslint.pysource.parsing import parse_python
from nslint.search.graph import Graph
from nslint.search.names import NameNode, NameTree


class Purposes:
    def __init__(
        self,
        graph: Graph,
        sources: Sources,
        names: NameTree,
        namespaces: Collection[str],
        application_names: Collection[str],
    ) -> None:
        """`namespaces` are names known to be shared. `application_names` never count as shared by layout alone."""
        self._graph = graph
        self._sources = sources
        self._names = names
        self._declared = {top_name(name) for name in namespaces}
        self._application_names = application_names
        self._sharers: dict[str, int] = {}

    def sharers(self, name: str) -> int:
        """Return the mask of the distributions that share a name on purpose.

        Under a namespace that is every distribution, less those that only reserve the name or one above it. Under any
        other name it is none.
        """
        if name not in self._sharers:
            node = self._names.by_name.get(name)
            if "." in name:
                sharers = self.sharers(parent_name(name))
            else:
                sharers = self._graph.everyone if node is not None and self._is_namespace(node) else 0
            if sharers and node is not None and ("." not in name or len(node.shipped) > 1):
                sharers &= ~sum(1 << member for member in node.shipped if self._only_reserves(node, member))
            self._sharers[name] = sharers
        return self._sharers[name]

    def _is_namespace(self, node: NameNode) -> bool:
        if node.name in self._declared:
            return True
        if node.name in self._application_names:
            return False
        folders = [member for member, entry in node.shipped.items() if entry.kind != "module"]
        if any(self._sets_up_namespace(node, member) for member in folders):
            return True
        if not self._has_common_module(node):
            return any(self._looks_like_portion(node, member, has_common_module=False) for member in folders)
        # Applications that were copied from one template look like this too, and one of many may match by chance.
        portions = sum(self._looks_like_portion(node, member, has_common_module=True) for member in folders)
        return 2 * portions >= len(folders)

    def _sets_up_namespace(self, node: NameNode, member: int) -> bool:
        """Whether a distribution calls `extend_path` or `declare_namespace` there, or sets `namespace_packages`."""
        if any(self._sources.effect(file) in ("extends", "raises") for file in node.files_of(member)):
            return True
        wheel = self._graph.members[member].installs.get("wheel")
        lines = wheel.lines if wheel else ()
        return any(isinstance(line, NamespaceLine) and line.name == node.name for line in lines)

    def _has_common_module(self, node: NameNode) -> bool:
        """Whether two wheels have the same single file directly below the name, as applications have a `main.py`."""
        folders = [folder for entry in node.shipped.values() for folder in entry.locations]
        entries = ((part, folder.find(part)) for folder in folders for part in set(folder.names()) - {"__init__"})
        modules = [part for part, entry in entries if entry and entry.kind == "module"]
        return len(modules) > len(set(modules))

    def _looks_like_portion(self, node: NameNode, member: int, has_common_module: bool) -> bool:
        """Whether a distribution's name and layout are those of one part of a larger package."""
        distribution = self._graph.members[member]
        name, top = normalise(distribution.name), normalise(node.name)
        is_named_after_top = name.startswith(top + "-")  # `acme-tax` for `acme`
        lies_wholly_below = self._lies_wholly_below(distribution, node.name)
        if not is_named_after_top and not lies_wholly_below:
            return False
        is_native = node.shipped[member].origin is None
        modules = (module_name(path) for path in self._names.wheel_paths(member, node.name))
        if not is_native and (name == top or all(module in (None, node.name) for module in modules)):
            return False  # it is the package itself, or a variant of that
        if not is_native and image_file(self._sources.tree, distribution.path):
            return False  # a service's own package, whose name is the product's or a template's
        if self._has_namesake_below(node, member, name.removeprefix(top + "-")):
            return True
        if is_named_after_top and is_native:
            return True
        # A folder of loose modules, such as `functions/`, may merely lack its `__init__.py`.
        has_loose_modules = sum(path.count("/") == 1 for path in self._names.wheel_paths(member, node.name)) > 1
        return (is_named_after_top or (is_native and not has_loose_modules)) and not has_common_module

    @staticmethod
    def _lies_wholly_below(distribution: Distribution, top: str) -> bool:
        others = {top_name(name) for path in distribution.files if (name := module_name(path))} - {top}
        return all(map(is_support, others)) and not (others and is_support(top))

    def _has_namesake_below(self, node: NameNode, member: int, name: str) -> bool:
        """Whether a package or module below the name is called after the distribution, as `acme.tax` after `tax`."""
        modules = filter(None, map(module_name, self._names.wheel_paths(member, node.name)))
        parts = {normalise(part) for module in modules for part in module.split(".")[1:]}
        return any(f"-{part}-" in f"-{name}-" for part in parts - {normalise(node.name)})

    def _only_reserves(self, node: NameNode, member: int) -> bool:
        """Whether a distribution has the level's own name, and ships one file that offers nothing."""
        distribution, file = self._graph.members[member], node.shipped[member].origin
        if file is None or normalise(distribution.name) != normalise(node.name):
            return False
        if len(distribution.importable_files()) > 1 or self._sources.read_error(file):
            return False
        source = self._sources.read(file)
        return source is not None and not any(map(_offers_something, ast.walk(parse_python(source, file))))


def _offers_something(node: ast.AST) -> bool:
    """Whether a node defines more than a placeholder does, which may have a version, and may warn or raise."""
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return node.id == "__path__" or not node.id.startswith("_")
    return isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef))
