"""The install that `check` asks about: one distribution's wheel in an empty environment, with what it requires."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from nslint.analysis.absences import Absences
from nslint.analysis.contents import InstallContents
from nslint.analysis.installation import FoundModule, Installation
from nslint.analysis.problems import Absence, Cause, Problem, Unknown
from nslint.analysis.wheels import Wheels
from nslint.importsystem.interpreter import Interpreter, Module
from nslint.importsystem.locations import SITE_PACKAGES, Entry
from nslint.importsystem.stdlib import in_any_standard_library
from nslint.model.names import normalise, top_name
from nslint.model.settings import PythonVersion
from nslint.pysource.conditions import Conditions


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
        python = Interpreter(wheels.sources, oldest, (), site=_WheelsFolder(self.contents))
        super().__init__(python, wheels.reader, conditions)
        self.viewpoint = wheels.settings.viewpoint
        self.has_lazy_imports = oldest >= (3, 15)
        self.is_followed = folder not in wheels.from_index
        self.absences = Absences(self.contents)
        self._siblings = siblings

    def find(self, name: str) -> Module:
        top = top_name(name)
        if top in in_any_standard_library() and not self.contents.holds(top):
            return Module(name, "stdlib")
        if "." not in name and not self.contents.wheels.shipped.holders(name):
            return Module(name, "missing")  # an outside package, as most are
        return super().find(name)

    def home_of(self, module: Module) -> Installation:
        """A module is followed once, in the install of its own distribution. What fails there may work here."""
        return self._siblings[module.entry.owners[0]] if module.entry and module.origin else self

    def absence(
        self, name: str, missing: str, importer: FoundModule | None, names: tuple[str, ...] = ()
    ) -> Absence | Unknown | None:
        if importer is None:
            return self.absences.of_entry_point(name, missing)
        return self.absences.of_import(name, missing, importer, names)

    def doubt_about(self, found: FoundModule) -> Unknown | None:
        return self.absences.doubt_about(found.distribution) if found.module.origin else None

    def doubt_about_presence(self, found: FoundModule) -> Unknown | None:
        contents = self.contents
        if not found.module.origin or contents.brings(found.distribution):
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


class _WheelsFolder(NamedTuple):
    """A folder of site-packages, looked up in the index of all wheels. Merging each install's would take too long."""

    contents: InstallContents
    package: str = ""

    @property
    def place(self) -> str:
        return f"{SITE_PACKAGES}/{self.package.replace('.', '/')}".rstrip("/")

    @property
    def owners(self) -> tuple[str, ...]:
        return ()

    def names(self) -> Iterable[str]:
        return ()  # only a long search path is indexed

    def find(self, name: str) -> Entry | None:
        part = name.rpartition(".")[2]
        name = f"{self.package}.{part}" if self.package else part
        # `from .__init__ import x` runs the package's own file again, as a module.
        file = self.contents.file(self.package if part == "__init__" else name)
        if file and file.package != name:
            return Entry("module", file.source, file.source, (), (file.distribution,))
        child = _WheelsFolder(self.contents, name)
        if file:
            return Entry("package", child.place, file.source, (child,), (file.distribution,))
        if name == "pkg_resources":  # a rule of its own speaks for the namespaces that need it
            return Entry("stdlib", self.place)
        return Entry("portion", child.place, None, (child,)) if self.contents.holds(name) else None
