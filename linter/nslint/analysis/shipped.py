"""Which distribution's wheel holds which import name."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from nslint.importsystem.sources import precedence
from nslint.model.distribution import Distribution
from nslint.model.names import MODULE_SUFFIXES, module_stem, parent_name

INIT = "__init__"


class ShippedModule(NamedTuple):
    distribution: str  # its folder
    name: str
    source: str
    package: str  # where its relative imports start: for an `__init__.py`, its own name


class ShippedNames:
    def __init__(self, distributions: Iterable[Distribution]) -> None:
        # Distribution -> a folder of its wheel, as an import name -> a module directly in it -> its source file.
        self._packages: dict[str, dict[str, dict[str, str]]] = {}
        self._holders: dict[str, list[str]] = {}
        self._files: dict[str, list[ShippedModule]] = {}
        for distribution in distributions:
            self._add(distribution)

    @classmethod
    def joined(cls, parts: Iterable[ShippedNames]) -> ShippedNames:
        """For many installs of much the same wheels, so that each wheel is gone through once."""
        whole = cls(())
        for part in parts:
            whole._packages |= part._packages
            shared = {
                name: whole._holders[name] + part._holders[name] for name in whole._holders.keys() & part._holders
            }
            whole._holders |= part._holders
            whole._holders |= shared
        return whole

    def _add(self, distribution: Distribution) -> None:
        by_folder: dict[str, dict[str, str]] = {}
        for file, source in distribution.files.items():
            folder, _, file_name = file.rpartition("/")
            modules = by_folder.setdefault(folder, {})
            if file_name.endswith(MODULE_SUFFIXES) and (stem := module_stem(file_name)) and stem.isidentifier():
                modules[stem] = min(modules[stem], source, key=precedence) if stem in modules else source
        packages = self._packages[distribution.path] = {}
        names = set()
        for folder, modules in by_folder.items():
            if folder and not all(map(str.isidentifier, folder.split("/"))):
                continue
            package = folder.replace("/", ".")
            packages[package] = modules
            names.update([_child(package, stem) for stem in modules if stem != INIT])
            while package and (package := parent_name(package)) not in packages:
                packages[package] = {}
        for name in names.union(filter(None, packages)):
            self._holders.setdefault(name, []).append(distribution.path)

    def holders(self, name: str) -> Sequence[str]:
        """The distributions whose wheel has a module, or a folder of any files, under this name."""
        return self._holders.get(name, ())

    def files(self, name: str) -> Sequence[ShippedModule]:
        """Each wheel's file for an import name: a module, or an `__init__.py`."""
        if name not in self._files:
            self._files[name] = list(filter(None, (self.module(holder, name) for holder in self.holders(name))))
        return self._files[name]

    def modules(self, distribution: str) -> list[ShippedModule]:
        packages = self._packages[distribution]
        return [module_in(distribution, package, *item) for package in packages for item in packages[package].items()]

    def names_in(self, package: str) -> Sequence[str]:
        """The last parts of the names that any wheel has directly in a package, or at the top level."""
        return self._children.get(package, ())

    def modules_called(self, distribution: str, last_part: str) -> list[str]:
        packages = self._parents.get(last_part, ())
        return [name for package in packages if self.module(distribution, name := _child(package, last_part))]

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        children: dict[str, list[str]] = {}
        for name in sorted(self._holders):
            children.setdefault(parent_name(name), []).append(name.rpartition(".")[2])
        return children

    @cached_property
    def _parents(self) -> dict[str, list[str]]:
        parents: dict[str, list[str]] = {}
        for name in self._holders:
            parents.setdefault(name.rpartition(".")[2], []).append(parent_name(name))
        return parents

    def holds(self, distribution: str, name: str) -> bool:
        packages = self._packages[distribution]
        package, _, stem = name.rpartition(".")
        return name in packages or stem in packages.get(package, ())

    def packages(self, distribution: str) -> Mapping[str, Mapping[str, str]]:
        """For each folder of a wheel, its modules with their source files. The wheel's top is called ``."""
        return self._packages[distribution]

    def module(self, distribution: str, name: str) -> ShippedModule | None:
        """The file that runs for an import name. None for a folder without `__init__.py`."""
        packages = self._packages[distribution]
        if name and (source := packages.get(name, {}).get(INIT)):
            return ShippedModule(distribution, name, source, name)
        package, _, stem = name.rpartition(".")
        source = packages.get(package, {}).get(stem)
        return ShippedModule(distribution, name, source, package) if source else None


def module_in(distribution: str, package: str, stem: str, source: str) -> ShippedModule:
    return ShippedModule(distribution, package if stem == INIT else _child(package, stem), source, package)


def _child(package: str, stem: str) -> str:
    return f"{package}.{stem}" if package else stem
