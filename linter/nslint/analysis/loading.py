"""Which modules run when a distribution's packages are imported, or its entry points loaded."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from nslint.analysis.shipped import INIT, ShippedModule, ShippedNames, module_in
from nslint.files.tree import Tree
from nslint.model.distribution import Distribution, EntryPoint
from nslint.model.errors import FileError
from nslint.model.names import lineage, normalise, parent_name
from nslint.model.support import is_support
from nslint.pysource.parsing import parse_python
from nslint.pysource.path_effect import classify
from nslint.pysource.statements import Import, quick_imports
from nslint.requirements.clean_install import Requirements


class Start(NamedTuple):
    """A module that the users of a distribution import: one of its packages, or the target of an entry point."""

    distribution: str
    module: str
    entry_point: EntryPoint | None = None


class Loading:
    def __init__(self, tree: Tree, shipped: ShippedNames, requirements: Requirements) -> None:
        self._tree = tree
        self._shipped = shipped
        self._requirements = requirements
        self._imports: dict[str, list[Import]] = {}
        self._modules_of = cache(lambda *question: tuple(self._find_modules(*question)))

    def packages(self, distribution: Distribution) -> list[str]:
        """The outermost packages and modules that are the distribution's own, apart from tests and private ones.

        The one that bears the distribution's name comes first.
        """
        packages = self._shipped.packages(distribution.path)
        children: dict[str, list[str]] = {}
        for name in filter(None, packages):
            children.setdefault(parent_name(name), []).append(name)
        found, pending, own_name = [], [""] if packages else [], normalise(distribution.name)
        while pending:
            package = pending.pop()
            modules = packages[package]
            if package and INIT in modules and not self._is_placeholder(package, modules[INIT]):
                found.append(package)
                continue
            pending += children.get(package, ())
            # In a folder that merely lacks its `__init__.py`, importing the package runs none of the modules.
            is_namespace = not package or INIT in modules or len(self._shipped.holders(package)) > 1
            loose = (module_in(distribution.path, package, *item).name for item in modules.items())
            found += [name for name in loose if name != package and (is_namespace or normalise(name) == own_name)]
        wanted = [name for name in found if normalise(name) == own_name or not _is_for_developers(name)]
        public = [name for name in wanted if not name.rpartition(".")[2].startswith("_")]
        return sorted(public or wanted, key=lambda name: (normalise(name) != own_name, name))

    def main_package(self, distribution: Distribution) -> str | None:
        """The package that bears the distribution's name, or else its only one."""
        packages = self.packages(distribution)
        is_named = bool(packages) and normalise(packages[0]) == normalise(distribution.name)
        return packages[0] if is_named or len(packages) == 1 else None

    def _is_placeholder(self, package: str, init: str) -> bool:
        """Whether an `__init__.py` only marks a folder that several distributions fill."""
        try:
            source = self._tree.read(init)
            if len(self._shipped.holders(package)) < 2 and b"extend_path" not in source:
                return False
            return classify(parse_python(source, init)).substance != "code"
        except (FileError, RecursionError):
            return False

    def starts(self, distribution: Distribution) -> list[Start]:
        """Its packages, then its commands, then its other entry points."""
        entry_points = sorted(distribution.metadata.entry_points, key=lambda each: not is_command(each))
        return [
            *(Start(distribution.path, name) for name in self.packages(distribution)),
            *(Start(distribution.path, each.module, each) for each in entry_points),
        ]

    def own_modules(self, distribution: Distribution) -> dict[ShippedModule, Start]:
        """The modules of a distribution that its own packages and entry points load, each with the first that does."""
        loaded: dict[ShippedModule, Start] = {}
        for start in self.starts(distribution):
            self.follow(start, loaded, into_siblings=False)
        return loaded

    def follow(self, start: Start, loaded: dict[ShippedModule, Start], *, into_siblings: bool) -> None:
        """Add to `loaded` the modules that importing `start` runs. Those that are there already are not entered."""
        pending = list(self._modules_of(start.module, start.distribution, into_siblings))
        while pending:
            module = pending.pop()
            if module not in loaded:
                loaded[module] = start
                for name in self._imported_names(module):
                    pending += self._modules_of(name, module.distribution, into_siblings)

    def imports(self, module: ShippedModule) -> list[Import]:
        """The imports that always run in a module; none where it is compiled or cannot be read."""
        if module.source not in self._imports:
            try:
                is_source = module.source.endswith(".py")
                found = quick_imports(self._tree.read_once(module.source), module.source) if is_source else []
            except FileError:
                found = []
            self._imports[module.source] = found
        return self._imports[module.source]

    def _imported_names(self, module: ShippedModule) -> Iterator[str]:
        if above := parent_name(module.name):
            yield above
        for statement in self.imports(module):
            if base := statement.absolute(module.package):
                yield base
                yield from (name for each in statement.names if self._shipped.holders(name := f"{base}.{each}"))

    def _find_modules(self, name: str, importer: str, into_siblings: bool) -> Iterator[ShippedModule]:
        """The innermost file that runs for an import. It leads on to the packages above it."""
        if not self._shipped.holders(name.partition(".")[0]):
            return
        for step in reversed(lineage(name)):
            module = self._shipped.module(importer, step)
            holders = self._shipped.holders(step)
            if module is None and into_siblings and len(holders) == 1:
                is_brought = self._requirements.brings(importer, holders[0])
                module = self._shipped.module(holders[0], step) if is_brought else None
            if module:
                yield module
                return


def is_command(entry_point: EntryPoint) -> bool:
    return entry_point.group in ("console_scripts", "gui_scripts")


def _is_for_developers(name: str) -> bool:
    return name.endswith("__main__") or any(map(is_support, name.split(".")))
