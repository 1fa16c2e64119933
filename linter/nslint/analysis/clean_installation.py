"""The install that `check` asks about: one distribution's wheel in an empty environment, with what it requires."""

from __future__ import annotations

from functools import cache
from typing import Literal

from nslint.analysis.absences import Absences
from nslint.analysis.contents import InstallContents
from nslint.analysis.installation import FoundModule, Installation
from nslint.analysis.outside import lacks_extra_of
from nslint.analysis.problems import Absence, Cause, Problem, Unknown
from nslint.analysis.shipped import INIT
from nslint.analysis.wheels import Wheels
from nslint.importsystem.interpreter import Module
from nslint.importsystem.locations import Entry
from nslint.importsystem.stdlib import in_any_standard_library, standard_library
from nslint.model.names import normalise, top_name
from nslint.model.settings import PythonVersion
from nslint.pysource.conditions import Conditions
from nslint.requirements.import_names import names_that_may_provide


class CleanInstallations:
    """One for each distribution, made when it is needed."""

    def __init__(self, wheels: Wheels) -> None:
        self.wheels = wheels
        self._installations: dict[str, CleanInstallation] = {}

    def __getitem__(self, folder: str) -> CleanInstallation:
        if folder not in self._installations:
            pythons = self.wheels.requirements.pythons_of(folder)
            self._installations[folder] = CleanInstallation(self, folder, pythons[0], _conditions_for(pythons))
        return self._installations[folder]


@cache  # what a module binds is remembered by its conditions
def _conditions_for(pythons: tuple[PythonVersion, ...]) -> Conditions:
    return Conditions([(*pythons[0], 0), (*pythons[-1], 99)])


class CleanInstallation(Installation):
    def __init__(
        self, siblings: CleanInstallations, folder: str, oldest: PythonVersion, conditions: Conditions
    ) -> None:
        wheels = siblings.wheels
        self.contents = InstallContents(wheels, folder)
        super().__init__(wheels.sources, wheels.reader, conditions)
        self._standard_library = standard_library(oldest)
        self.viewpoint = wheels.settings.viewpoint
        self.has_lazy_imports = oldest >= (3, 15)
        self.is_followed = folder not in wheels.from_index
        self.absences = Absences(self.contents)
        self._siblings = siblings

    def find(self, name: str) -> Module:
        """All wheels are unpacked into one folder, so no `__path__` matters, and the index of their names tells all."""
        contents, top = self.contents, top_name(name)
        if top in self._standard_library or (top in in_any_standard_library() and not contents.holds(top)):
            return Module(name, "stdlib")
        package, _, last = name.rpartition(".")
        above = self.route(package).target if package else None
        if above and not above.module.has_submodules:
            return Module(name, "missing")
        # `from .__init__ import x` runs the package's own file again, as a module.
        file = contents.file(package if last == INIT else name)
        if file is None:
            return Module(name, "namespace" if contents.holds(name) else "missing")
        kind: Literal["package", "module"] = "package" if file.package == name else "module"
        return Module(name, kind, Entry(kind, file.source, file.source, (), (file.distribution,)))

    def home_of(self, module: Module) -> Installation:
        """A module is followed once, in the install of its own distribution. What fails there may work here."""
        return self._siblings[module.entry.owners[0]] if module.entry else self

    def absence(
        self, name: str, missing: str, importer: FoundModule | None, names: tuple[str, ...] = ()
    ) -> Absence | Unknown | None:
        if importer is None:
            return self.absences.of_entry_point(name, missing)
        return self.absences.of_import(name, missing, importer, names)

    def doubt_about(self, found: FoundModule) -> Unknown | None:
        is_top_module = "." not in found.name and not found.module.has_submodules
        if is_top_module and not names_that_may_provide(found.name).isdisjoint(self.contents.install.outside_names):
            return Unknown(f"a requirement may bring a package {found.name}, which Python prefers to this module")
        return self.absences.doubt_about(found.distribution) if found.module.origin else None

    def doubt_about_presence(self, found: FoundModule) -> Unknown | None:
        contents = self.contents
        if contents.brings(found.distribution):
            return None
        sibling = contents.wheels.distributions[found.distribution]
        return Unknown(f"only a build can tell whether {contents.distribution.name} requires {sibling.name}")

    def optional_sibling_with(self, name: str, importer: FoundModule, names: tuple[str, ...]) -> Installation | None:
        stop = self.route(name).stop
        absence = self.absence(name, stop.name, importer, names) if stop else None
        if not isinstance(absence, Absence) or absence.cause is not Cause.SIBLING or not absence.owner:
            return None
        with_extras = self.contents.with_extras
        is_this_release = absence.owner in with_extras.members and not with_extras.wants_another_release(absence.owner)
        return self._siblings[absence.owner] if is_this_release else None

    def suffers(self, problem: Problem) -> bool:
        if problem.frames and self.absences.doubt_about(problem.frames[-1].distribution):
            return False
        absence = problem.absence
        if absence is None or absence.cause in (Cause.NEIGHBOUR, Cause.BY_PATH):
            return True
        stop = self.route(absence.name).stop
        here = self.absences.of_module(absence.name, stop.name) if stop else None
        if stop and here is None and problem.frames:
            sibling = self.contents.wheels.distributions.get(problem.frames[-1].distribution)
            return sibling is not None and lacks_extra_of(self.contents, sibling, absence)
        return isinstance(here, Absence) and (bool(absence.doubt) or not here.doubt)

    def has_metadata(self, distribution: str) -> bool | Unknown:
        install = self.contents.with_extras
        members = {normalise(member.name) for member in install.members.values()}
        if normalise(distribution) in members | install.outside_names:
            return True
        name = self.contents.distribution.name
        return Unknown(f"it asks for the version of {distribution}, which is neither {name} nor required by it")

    def serves(self, hook: FoundModule, importer: FoundModule | None) -> bool:
        return importer is not None and hook.distribution == importer.distribution
