"""Why a clean install of a distribution lacks a module, where that is certain."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache, cached_property
from typing import NamedTuple

from nslint.evidence import Evidence
from nslint.imports.clean_install import CleanInstall
from nslint.imports.interpreter import Interpreter
from nslint.imports.shipped import ShippedModule, ShippedNames
from nslint.imports.sources import Sources
from nslint.imports.stdlib import standard_library
from nslint.model.distribution import Distribution
from nslint.model.names import lineage, normalise, parent_name, top_name
from nslint.model.paths import is_within
from nslint_rules.common.bindings import may_bind, may_provide_module
from nslint_rules.common.source_folders import SourceFolders


class Cause(Enum):
    SIBLING = auto()  # a sibling ships it, and the requirements do not bring that sibling
    LEFT_OUT = auto()  # the source file exists, and its distribution's wheel leaves it out
    NEIGHBOUR = auto()  # it is shipped inside a package, and imported as if it stood at the top
    NOWHERE = auto()


class Absence(NamedTuple):
    cause: Cause
    name: str  # the module that was asked for
    missing: str  # the outermost part of that name that is not there, which Python's error names
    owner: Distribution | None = None  # the distribution that ships it, or in whose package it would lie
    source: str = ""  # for LEFT_OUT, the file or folder; for NEIGHBOUR, the module's real name

    @property
    def is_excluded(self) -> bool:
        """Whether a setting leaves the source out on purpose."""
        excluded = self.owner.selection.excluded if self.owner else ()
        return self.source in excluded or any(path.startswith(f"{self.source}/") for path in excluded)


class Absences:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._scan = evidence.import_scan
        self._folders = SourceFolders(evidence)
        self.clean_install = cache(self._clean_install)

    @property
    def _shipped(self) -> ShippedNames:
        return self._scan.shipped

    def _clean_install(self, folder: str, with_extras: bool = False) -> CleanInstall:
        return self._scan.requirements.clean_install([folder], with_extras=with_extras)

    def of_module(self, folder: str, name: str, importer: ShippedModule | None = None) -> Absence | None:
        """For `import NAME` after a clean install of a distribution. None if it works, or if that cannot be known."""
        if top_name(name) in self._standard_names or self._holders(folder, name):
            return None
        missing = next(step for step in lineage(name) if not self._holders(folder, step))
        if self.is_made_at_run_time(folder, missing):
            return None
        if self._evidence.is_installed_environment:
            return self._in_environment(folder, name, importer)
        if importer and self._is_rewritten(importer, name):
            return None
        absent = Absence(Cause.NOWHERE, name, missing)
        if left_out := self._left_out(folder, absent):
            return left_out if self._is_certain(folder, left_out) else None
        if importer and (real_name := self._real_name(importer, name)):
            is_certain = self._is_bare_import(importer, name)
            return absent._replace(cause=Cause.NEIGHBOUR, source=real_name) if is_certain else None
        return self._in_sibling(folder, absent) if self._shipped.holders(name) else self._nowhere(folder, absent)

    def of_name(self, importer: ShippedModule, package: str, name: str) -> Absence | None:
        """For `from PACKAGE import NAME`, where the package is there. The name may be a module, or an attribute."""
        folder, full_name = importer.distribution, f"{package}.{name}"
        if self._holders(folder, full_name) or not self._is_package(folder, package):
            return None
        inits = list(self._sources(folder, package))
        bindings = {may_bind(self._evidence.read(init), package, name) for init in inits}
        if "yes" in bindings:
            return None
        if host := self._host_that_binds(package, name):
            return Absence(Cause.SIBLING, package, full_name, host)
        absence = self.of_module(folder, full_name, importer)
        if absence is None or absence.cause is Cause.LEFT_OUT:
            return absence
        is_attribute = absence.cause is Cause.NOWHERE and inits and not name.islower()
        return None if "perhaps" in bindings or is_attribute else absence

    # What the clean install holds

    def is_present(self, folder: str, name: str) -> bool:
        return bool(self._holders(folder, name))

    def _holders(self, folder: str, name: str) -> list[str]:
        if self._shipped.holds(folder, name) and self._shipped.module(folder, name):
            return [folder]
        install = self.clean_install(folder)
        return [each for each in self._shipped.holders(name) if each in install.members]

    def _sources(self, folder: str, name: str) -> Iterator[str]:
        modules = (self._shipped.module(holder, name) for holder in self._holders(folder, name))
        return (module.source for module in modules if module)

    def _is_package(self, folder: str, name: str) -> bool:
        return any(name in self._shipped.packages(holder) for holder in self._holders(folder, name))

    def is_made_at_run_time(self, folder: str, missing: str) -> bool:
        """Whether the code above a module may supply it, as `six` does `six.moves`."""
        parent = parent_name(missing)
        if parent and not self._is_package(folder, parent):  # a compiled module may have modules inside
            sources = [self._evidence.read(path) for path in self._sources(folder, parent)]
            if None in sources:
                return True
        above = (path for step in lineage(missing)[:-1] for path in self._sources(folder, step))
        return any(
            self._evidence.path_effect(path) == "unknown" or may_provide_module(self._evidence.read(path), missing)
            for path in above
        )

    def _is_rewritten(self, importer: ShippedModule, name: str) -> bool:
        """Polylith's `top-namespace` puts borrowed code into a package of the project's, and adapts its imports."""
        is_borrowed = not is_within(importer.source, importer.distribution)
        return is_borrowed and self._shipped.holds(importer.distribution, f"{top_name(importer.name)}.{top_name(name)}")

    @cached_property
    def _standard_names(self) -> frozenset[str]:
        private_or_platform = sys.stdlib_module_names - standard_library(sys.version_info[:2])
        return standard_library(self._evidence.repository.python).union(private_or_platform, ("__main__",))

    # The causes

    def _left_out(self, folder: str, absent: Absence) -> Absence | None:
        parent = parent_name(absent.missing)
        members = self.clean_install(folder).members
        for holder in (folder, *(self._holders(folder, parent) if parent else ())):
            if source := self._folders.unshipped_source(members[holder], absent.name):
                return absent._replace(cause=Cause.LEFT_OUT, owner=members[holder], source=source)
        return None

    def _is_certain(self, folder: str, left_out: Absence) -> bool:
        owner, install = left_out.owner, self.clean_install(folder)
        if owner is None or owner.doubts or owner.is_empty or owner.metadata.is_private:
            return False
        if "." not in left_out.missing and self._may_be_outside(folder, left_out.missing):
            return False
        return install.fit(owner.path) == "meets"

    def _real_name(self, importer: ShippedModule, name: str) -> str | None:
        """The name that a module really has, if it lies in one of the packages around its importer."""
        if not importer.package or self._holders(importer.distribution, top_name(name)):
            return None
        around = lineage(importer.package)[::-1] if name.endswith(("_pb2", "_pb2_grpc")) else [importer.package]
        real_names = (f"{package}.{name}" for package in around)
        own = (each for each in real_names if self._shipped.module(importer.distribution, each))
        return next((each for each in own if each != importer.name), None)

    def _is_bare_import(self, importer: ShippedModule, name: str) -> bool:
        """A module is often named after the library that it wraps, and a script finds its neighbours by itself."""
        folder, source = importer.distribution, self._evidence.read(importer.source) or b""
        above = [
            self._evidence.read(path) or b""
            for step in lineage(importer.package)
            for path in self._sources(folder, step)
        ]
        if b"__main__" in source or any(b"sys.path" in each for each in (source, *above)):
            return False
        if top_name(name) in self._evidence.namespaces or self._may_be_outside(folder, top_name(name)):
            return False
        return name.endswith(("_pb2", "_pb2_grpc")) or self.is_self_contained(folder)

    def _in_sibling(self, folder: str, absent: Absence) -> Absence | None:
        holders = [self._scan.distributions[each] for each in self._shipped.holders(absent.name)]
        with_code = [each for each in holders if self._shipped.module(each.path, absent.name)] or holders
        names = {normalise(step) for step in lineage(absent.name)}
        candidates = [each for each in with_code if normalise(each.name) in names] or with_code
        if len({normalise(each.name) for each in candidates}) > 1:
            return None  # any of several would do, so none is known to be meant
        if "." not in absent.missing and normalise(candidates[0].name) not in names:
            is_generic = absent.missing in self._evidence.settings.application_names
            if is_generic or self._may_be_outside(folder, absent.missing, exactly=True):
                return None
        return absent._replace(cause=Cause.SIBLING, owner=candidates[0])

    def _host_that_binds(self, package: str, name: str) -> Distribution | None:
        """The sibling whose `__init__.py` defines a name in a package that the importer only has a folder of."""
        inits = (self._shipped.module(holder, package) for holder in self._shipped.holders(package))
        hosts = [each for each in inits if each and may_bind(self._evidence.read(each.source), package, name) == "yes"]
        return self._scan.distributions[hosts[0].distribution] if len(hosts) == 1 else None

    def _nowhere(self, folder: str, absent: Absence) -> Absence | None:
        install = self.clean_install(folder)
        owner = self._owner(folder, absent.missing)
        if owner is None:
            is_in_namespace = "." in absent.missing
            if not is_in_namespace or not self.is_self_contained(folder) or self._is_set_aside(absent.name):
                return None
            suspects = list(install.members.values())
        else:
            suspects = [owner]
        if any(install.fit(each.path) != "meets" or self._folders.may_generate(each, absent.name) for each in suspects):
            return None
        return absent._replace(owner=owner)

    def _owner(self, folder: str, missing: str) -> Distribution | None:
        """The distribution whose own package a name lies in, so that nothing from outside can supply it."""
        for package in reversed(lineage(missing)[:-1]):
            holders = self._holders(folder, package)
            if len(holders) != 1 or package in self._evidence.namespaces or package in self._evidence.shared_levels:
                return None
            holder, init = self._scan.distributions[holders[0]], self._shipped.module(holders[0], package)
            if init and self._evidence.path_effect(init.source) != "plain":
                return None
            if init or normalise(package) == normalise(holder.name):
                # `acme-core` may well install into the `acme` of a distribution that requires it.
                outside = self.clean_install(folder, True).outside_names
                return None if any(f"{normalise(missing)}-".startswith(f"{each}-") for each in outside) else holder
        return None

    def _in_environment(self, folder: str, name: str, importer: ShippedModule | None) -> Absence | None:
        """What is installed is all that there is, whoever requires it."""
        if self._shipped.holders(name):
            missing = next(step for step in lineage(name) if not self._holders(folder, step))
            return self._in_sibling(folder, Absence(Cause.SIBLING, name, missing))
        last = self._interpreter.trace(name)[-1]
        if last.result != "missing" or self._is_made_at_run_time_by_any(last.name):
            return None
        absent = Absence(Cause.NOWHERE, name, last.name, self._owner(folder, last.name))
        if absent.owner is None and self._has_unseen_modules(last.name):
            return None
        real_name = self._real_name(importer, name) if importer and name.endswith(("_pb2", "_pb2_grpc")) else None
        return absent._replace(cause=Cause.NEIGHBOUR, source=real_name) if real_name else absent

    @cached_property
    def _interpreter(self) -> Interpreter:
        repository = self._evidence.repository
        assert repository.only_environment is not None
        by_path = {each.path: each for each in repository.distributions}
        sources = Sources(repository.tree, repository.distributions)
        return Interpreter.of(sources, repository.python, repository.only_environment, by_path)

    def _is_made_at_run_time_by_any(self, missing: str) -> bool:
        origins = (self._interpreter.import_module(step).origin for step in lineage(missing)[:-1])
        sources = (self._evidence.read(origin) for origin in origins if origin)
        return any(source is None or may_provide_module(source, missing) for source in sources)

    def _has_unseen_modules(self, missing: str) -> bool:
        """Whether start-up code that was not understood may supply a name, as that of setuptools does `distutils`."""
        if missing == "distutils" and self._shipped.holders("_distutils_hack"):
            return True
        return any(each.doubts and "editable" in each.installs for each in self._scan.distributions.values())

    # What lies outside the repository

    def is_self_contained(self, folder: str) -> bool:
        """Whether all that a distribution may bring, with any extra, is in sight."""
        install = self.clean_install(folder, True)
        are_read = all(each.path in self._scan.distributions and not each.doubts for each in install.members.values())
        return install.is_known and are_read and not install.outside

    def _may_be_outside(self, folder: str, top: str, *, exactly: bool = False) -> bool:
        """Whether an outside requirement is named like a top-level module, as `pyyaml` is like `yaml`."""
        word = normalise(top)
        outside = self.clean_install(folder, True).outside_names
        if exactly:
            return not outside.isdisjoint((word, f"py{word}", f"python-{word}", f"{word}-python"))
        return any(word.replace("-", "") in each.replace("-", "") for each in outside)

    def _is_set_aside(self, name: str) -> bool:
        paths = [name.replace(".", "/") + ending for ending in (".py", "/__init__.py")]
        others = (each for each in self._evidence.repository.distributions if each.path not in self._scan.distributions)
        return any(path in each.files for each in others for path in paths)
