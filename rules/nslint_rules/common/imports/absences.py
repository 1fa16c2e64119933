"""Why a clean install of a distribution lacks a module, where that is certain."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from functools import cache, cached_property, partial

from nslint.analysis.shipped import ShippedModule
from nslint.evidence import Evidence
from nslint.importsystem.stdlib import standard_library
from nslint.model.distribution import Distribution
from nslint.model.names import lineage, normalise, parent_name, top_name
from nslint.model.paths import is_within
from nslint_rules.common.imports.bindings import Bindings, extends_sys_path, registers_module
from nslint_rules.common.imports.causes import Absence, Cause
from nslint_rules.common.imports.contents import Contents, is_shared
from nslint_rules.common.imports.generated import Generated
from nslint_rules.common.imports.installed import InstalledModules
from nslint_rules.common.imports.misnamed import is_neighbour_meant, name_of_path, neighbour_named
from nslint_rules.common.imports.source_folders import SourceFolders

_ON_EVERY_PACKAGE = frozenset({"__name__", "__path__", "__doc__", "__file__", "__package__", "__spec__", "__loader__"})


class Absences:
    """Each answer is None where the import works, or where that cannot be known."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._scan = evidence.import_scan
        self._folders = SourceFolders(evidence)
        self._installed = InstalledModules(evidence)
        self.generated = Generated(evidence)
        self.contents = cache(partial(Contents, evidence))
        self.of_module = cache(self._of_module)
        self._bindings = cache(lambda source, package: Bindings(evidence.read(source), package))

    def of_import(self, importer: ShippedModule, name: str, attributes: Sequence[str] = ()) -> Absence | None:
        """For `import NAME`, or for the first half of `from NAME import ATTRIBUTES`, in a shipped module."""
        contents = self.contents(importer.distribution)
        if self.is_standard(name) or contents.holders(name):
            return None
        absence = self.of_module(importer.distribution, name)
        if absence is None or absence.cause is not Cause.LEFT_OUT:
            absence = self._for_importer(contents, importer, name, attributes)
        return None if absence is None or self._is_supplied(contents, importer, absence) else absence

    def of_name(self, importer: ShippedModule, package: str, name: str) -> Absence | None:
        """For `from PACKAGE import NAME`, where the package is there. The name may be a module, or an attribute."""
        contents, full_name = self.contents(importer.distribution), f"{package}.{name}"
        if name in _ON_EVERY_PACKAGE or contents.holders(full_name) or not contents.is_package(package):
            return None
        inits = [self._bindings(source, package) for source in contents.sources(package)]
        absence = self._in_host(contents, package, name) or self._as_module(importer, full_name, inits)
        return None if absence is None or any(init.include(name) for init in inits) else absence

    def _as_module(self, importer: ShippedModule, full_name: str, inits: Sequence[Bindings]) -> Absence | None:
        may_be_attribute = any(init.are_dynamic for init in inits)
        is_spelled_as_module = not inits or full_name.rpartition(".")[2].islower()
        is_shipped = bool(self._scan.shipped.holders(full_name))
        if not may_be_attribute and (is_spelled_as_module or is_shipped):
            return self.of_import(importer, full_name)
        # Only a source file that the wheel leaves out shows that a module is meant.
        has_source = self._folders.unshipped_source(self._scan.distributions[importer.distribution], full_name)
        return self.of_import(importer, full_name) if has_source else None

    def _of_module(self, folder: str, name: str) -> Absence | None:
        """For `import NAME` after a clean install of a distribution, wherever the statement stands."""
        contents = self.contents(folder)
        if self.is_standard(name) or contents.holders(name):
            return None
        absent = Absence(Cause.NOWHERE, name, contents.first_missing(name))
        if self._evidence.is_installed_environment:
            absence = self._in_environment(contents, absent)
        elif left_out := self._left_out(contents, absent):
            absence = left_out if self._is_certain(contents, left_out) else None
        elif shipped_name := self._name_in_sibling(absent):
            absence = self._in_sibling(contents, absent, shipped_name)
        else:
            absence = self._nowhere(contents, absent)
        return None if absence is None or contents.is_made_at_run_time(absent.missing) else absence

    def is_standard(self, name: str) -> bool:
        return top_name(name) in self._standard_names

    @cached_property
    def _standard_names(self) -> frozenset[str]:
        private_or_platform = sys.stdlib_module_names - standard_library(sys.version_info[:2])
        return standard_library(self._evidence.repository.python).union(private_or_platform, ("__main__",))

    # What depends on the importing module

    def _for_importer(
        self, contents: Contents, importer: ShippedModule, name: str, attributes: Sequence[str]
    ) -> Absence | None:
        """The importer may mean a module that is shipped under another name."""
        general = self.of_module(contents.folder, name)
        is_in_sibling = general is not None and general.cause is Cause.SIBLING
        if self._evidence.is_installed_environment and (general is None or is_in_sibling):
            return general
        neighbour = neighbour_named(contents, importer, name)
        if neighbour and is_neighbour_meant(contents, importer, name, neighbour, attributes):
            return Absence(Cause.NEIGHBOUR, name, top_name(name), real_name=neighbour.name)
        if neighbour and is_in_sibling:
            return None  # either may be meant
        if real_name := name_of_path(contents, name):
            return Absence(Cause.BY_PATH, name, top_name(name), real_name=real_name)
        return general

    def _is_supplied(self, contents: Contents, importer: ShippedModule, absence: Absence) -> bool:
        # Polylith's `top-namespace` puts borrowed code into a package of the project's, and adapts its imports.
        rewritten = f"{top_name(importer.name)}.{top_name(absence.name)}"
        is_borrowed = not contents.distribution.is_installed and not is_within(importer.source, importer.distribution)
        if is_borrowed and self._scan.shipped.holds(importer.distribution, rewritten):
            return True
        sources = list(map(self._evidence.read, contents.sources_down_to(importer.name)))
        # Vendored copies and generated modules are often reached that way.
        may_lie_inside = absence.cause in (Cause.NOWHERE, Cause.NEIGHBOUR) and absence.owner is None
        if may_lie_inside and any(map(extends_sys_path, sources)):
            return True
        return any(registers_module(source, name) for source in sources for name in {absence.name, absence.missing})

    # The causes

    def _left_out(self, contents: Contents, absent: Absence) -> Absence | None:
        parent = parent_name(absent.missing)
        for holder in (contents.folder, *(contents.holders(parent) if parent else ())):
            owner = contents.install.members[holder]
            if source := self._folders.unshipped_source(owner, absent.name):
                return absent._replace(cause=Cause.LEFT_OUT, owner=owner, source=source)
        return None

    def _is_certain(self, contents: Contents, left_out: Absence) -> bool:
        owner = left_out.owner
        if owner is None or owner.doubts or owner.is_empty or owner.metadata.is_private:
            return False
        if "." not in left_out.missing and contents.requires_outside_like(left_out.missing):
            return False
        return contents.install.fit(owner.path) == "meets"

    def _name_in_sibling(self, absent: Absence) -> str | None:
        """The name itself if a sibling ships it, or else the sibling's own package that it would lie in."""
        shipped = self._scan.shipped
        if shipped.holders(absent.name):
            return absent.name
        for package in reversed(lineage(absent.name)[absent.missing.count(".") : -1]):
            if holders := shipped.holders(package):
                is_own = len(holders) == 1 and shipped.module(holders[0], package) is not None
                is_telling = "." in package or normalise(package) == normalise(
                    self._scan.distributions[holders[0]].name
                )
                return package if is_own and is_telling and not is_shared(self._evidence, package) else None
        return None

    def _in_sibling(self, contents: Contents, absent: Absence, shipped_name: str) -> Absence | None:
        if not contents.install.is_known:
            return None
        shipped = self._scan.shipped
        holders = [self._scan.distributions[each] for each in shipped.holders(shipped_name)]
        with_code = [each for each in holders if shipped.module(each.path, shipped_name)] or holders
        names = {normalise(step) for step in lineage(shipped_name)}
        candidates = [each for each in with_code if normalise(each.name) in names] or with_code
        if len({normalise(each.name) for each in candidates}) > 1:
            return None  # any of several would do, so none is known to be meant
        if "." not in absent.missing and normalise(candidates[0].name) not in names:
            is_generic = absent.missing in self._evidence.settings.application_names
            if is_generic or contents.requires_outside_named(absent.missing):
                return None
        return absent._replace(cause=Cause.SIBLING, owner=candidates[0])

    def _in_host(self, contents: Contents, package: str, name: str) -> Absence | None:
        """Where a sibling's `__init__.py` defines a name, in a package of which the install has only a folder."""
        if not contents.install.is_known:
            return None
        shipped = self._scan.shipped
        others = (each for each in shipped.holders(package) if each not in contents.install.members)
        inits = filter(None, (shipped.module(holder, package) for holder in others))
        hosts = [init.distribution for init in inits if self._bindings(init.source, package).include(name)]
        if len(hosts) != 1:
            return None
        return Absence(Cause.SIBLING, package, f"{package}.{name}", self._scan.distributions[hosts[0]])

    def _nowhere(self, contents: Contents, absent: Absence) -> Absence | None:
        if "." not in absent.missing:
            return None
        owner = contents.owner(absent.missing)
        if owner is None and (not contents.is_self_contained or self._is_set_aside(absent.name)):
            return None
        possible_owners: list[Distribution] = [owner] if owner else list(contents.install.members.values())
        if any(contents.install.fit(each.path) != "meets" for each in possible_owners):
            return None
        if not any(self.generated.may_be(each, absent.name) for each in possible_owners):
            return absent._replace(owner=owner)
        gitignore = self.generated.excluding_gitignore(owner, absent.name) if owner else None
        return absent._replace(cause=Cause.IGNORED, owner=owner, source=gitignore) if gitignore else None

    def _is_set_aside(self, name: str) -> bool:
        paths = [name.replace(".", "/") + ending for ending in (".py", "/__init__.py")]
        others = (each for each in self._evidence.repository.distributions if each.path not in self._scan.distributions)
        return any(path in each.files for each in others for path in paths)

    def _in_environment(self, contents: Contents, absent: Absence) -> Absence | None:
        if self._scan.shipped.holders(absent.name):
            return self._in_sibling(contents, absent, absent.name)
        missing = self._installed.first_missing(absent.name)
        if missing is None:
            return None
        owner = contents.owner(missing)
        if owner is None and self._installed.may_be_unseen(missing):
            return None
        return Absence(Cause.NOWHERE, absent.name, missing, owner)
