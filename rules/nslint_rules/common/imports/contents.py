"""The modules that a clean install of one distribution holds, and what may come from outside the repository."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, cached_property

from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.names import lineage, normalise, parent_name, top_name
from nslint.model.paths import ancestors, join
from nslint.requirements.clean_install import CleanInstall
from nslint_rules.common.imports.bindings import may_provide_module


class Contents:
    def __init__(self, evidence: Evidence, folder: str) -> None:
        self.evidence = evidence
        self.folder = folder
        self._scan = evidence.import_scan
        self._shipped = evidence.import_scan.shipped
        self.distribution = self._scan.distributions[folder]
        self.holders = cache(self._holders)

    @cached_property
    def install(self) -> CleanInstall:
        return self._scan.requirements.clean_install([self.folder])

    @cached_property
    def with_extras(self) -> CleanInstall:
        return self._scan.requirements.clean_install([self.folder], with_extras=True)

    @cached_property
    def folders_around(self) -> dict[str, list[str]]:
        """The folders in the project's own folder and in those above it, by name."""
        found: dict[str, list[str]] = {}
        for above in (self.folder, *ancestors(self.folder)):
            for name in self.evidence.tree.listdir(above).folders:
                found.setdefault(name, []).append(join(above, name))
        return found

    # What it holds

    def _holders(self, name: str) -> list[str]:
        """The installed distributions that have a module or a folder of this name."""
        if self._shipped.module(self.folder, name):
            return [self.folder]
        return [each for each in self._shipped.holders(name) if each in self.install.members]

    def first_missing(self, name: str) -> str:
        """For an absent module, the outermost part of its name that is absent."""
        return next(step for step in lineage(name) if not self.holders(step))

    def is_package(self, name: str) -> bool:
        return any(name in self._shipped.packages(holder) for holder in self.holders(name))

    def sources(self, name: str) -> list[str]:
        """The files that may run for an import name."""
        modules = (self._shipped.module(holder, name) for holder in self.holders(name))
        return [module.source for module in modules if module]

    def sources_down_to(self, name: str) -> Iterator[str]:
        """Those of the packages above it as well."""
        return (source for step in lineage(name) if step for source in self.sources(step))

    def is_made_at_run_time(self, missing: str) -> bool:
        """Whether the code above a module may supply it, as `six` does `six.moves`."""
        parent, evidence = parent_name(missing), self.evidence
        if parent and not self.is_package(parent) and None in map(evidence.read, self.sources(parent)):
            return True  # a compiled module may have modules inside
        return any(
            evidence.path_effect(path) == "unknown" or may_provide_module(evidence.read(path), missing)
            for path in self.sources_down_to(parent)
        )

    def owner(self, missing: str) -> Distribution | None:
        """The distribution whose own package a name lies in, so that nothing from outside can supply it."""
        for package in reversed(lineage(missing)[:-1]):
            holders = self.holders(package)
            if len(holders) != 1 or is_shared(self.evidence, package):
                return None
            holder, init = self._scan.distributions[holders[0]], self._shipped.module(holders[0], package)
            if init and self.evidence.path_effect(init.source) != "plain":
                return None
            if init or normalise(package) == normalise(holder.name):
                # `acme-core` may well install into the `acme` of a distribution that requires it.
                is_required = any(f"{normalise(missing)}-".startswith(f"{each}-") for each in self._outside_names)
                return None if is_required else holder
        return None

    # What lies outside the repository

    @cached_property
    def is_self_contained(self) -> bool:
        """Whether all that the distribution may bring, with any extra, is in sight."""
        install = self.with_extras
        are_read = all(each.path in self._scan.distributions and not each.doubts for each in install.members.values())
        return install.is_known and are_read and not install.outside

    def requires_outside_like(self, top: str) -> bool:
        """Whether an outside requirement is named like a top-level module, as `pyyaml` is like `yaml`."""
        word = normalise(top).replace("-", "")
        return any(word in each.replace("-", "") for each in self._outside_names)

    def requires_outside_named(self, top: str) -> bool:
        """The same, for the few spellings that leave little doubt."""
        word = normalise(top)
        return not self._outside_names.isdisjoint((word, f"py{word}", f"python-{word}", f"{word}-python"))

    def outside_relative(self, name: str) -> str | None:
        """An outside requirement that bears a module's top-level name, and so may well build on its distribution."""
        top = normalise(top_name(name))
        return min((each for each in self.install.outside_names if f"-{top}-" in f"-{each}-"), default=None)

    @cached_property
    def _outside_names(self) -> set[str]:
        return self.with_extras.outside_names


def is_shared(evidence: Evidence, package: str) -> bool:
    return package in evidence.namespaces or package in evidence.shared_levels
