"""The install that `check --venv` asks about. All that there is to import is in sight, whoever requires it."""

from __future__ import annotations

from functools import cached_property

from nslint.analysis.clean_installation import CleanInstallations
from nslint.analysis.installation import FoundModule, SimulatedInstallation
from nslint.analysis.misnamed import misnamed
from nslint.analysis.problems import Absence, Cause, Unknown
from nslint.importsystem.interpreter import Interpreter, Module
from nslint.importsystem.sources import Sources
from nslint.importsystem.stdlib import is_private_or_for_one_platform
from nslint.model.names import lineage, normalise, required_name, top_name
from nslint.pysource.conditions import Conditions

# Extras that nobody installs in order to use a distribution.
_FOR_DEVELOPERS = frozenset({"dev", "develop", "test", "tests", "testing", "doc", "docs", "lint", "typing", "types"})


class EnvironmentInstallation(SimulatedInstallation):
    def __init__(self, clean: CleanInstallations) -> None:
        wheels, repository = clean.wheels, clean.wheels.repository
        assert repository.only_environment is not None
        by_path = {member.path: member for member in repository.distributions}
        sources = Sources(repository.tree, repository.distributions)
        python = Interpreter.of(sources, repository.python, repository.only_environment, by_path)
        conditions = Conditions([(*repository.python, 0), (*repository.python, 99)], repository.is_for_windows)
        super().__init__(python, wheels.reader, conditions)
        self.viewpoint = wheels.settings.viewpoint
        self.has_lazy_imports = repository.python >= (3, 15)
        self._clean = clean
        self._wheels = wheels

    def find(self, name: str) -> Module:
        return Module(name, "stdlib") if is_private_or_for_one_platform(top_name(name)) else super().find(name)

    def absence(
        self, name: str, missing: str, importer: FoundModule | None, names: tuple[str, ...] = ()
    ) -> Absence | Unknown | None:
        wheels = self._wheels
        if wheels.shipped.holders(missing):
            return None  # it is installed, and hidden or damaged, which other rules report
        if missing == "distutils" and wheels.shipped.holders("_distutils_hack"):
            return None  # setuptools' start-up file supplies it
        endings = tuple("/" + step.replace(".", "/") for step in lineage(missing))
        if unreadable := next((folder for folder in wheels.tree.unlisted if folder.endswith(endings)), None):
            return Unknown(f"{self.viewpoint.path(unreadable)} cannot be read")
        above = self.route(missing).files
        owner = above[-1].distribution if above and not above[-1].module.extended else None
        if owner is None and (editable := self._editable_in_doubt):
            return Unknown(f"the start-up code of {editable} was not understood, and may supply it")
        absent = Absence(Cause.NOWHERE, name, missing, owner)
        if importer is None or importer.distribution not in wheels.distributions:
            return absent
        return self._for_installed_importer(absent, importer, names)

    def _for_installed_importer(
        self, absent: Absence, importer: FoundModule, names: tuple[str, ...]
    ) -> Absence | Unknown:
        """Explain an absence by what the importer's own distribution ships, or requires through an extra."""
        wheels, name, missing = self._wheels, absent.name, absent.missing
        member = wheels.distributions[importer.distribution]
        if "." not in missing and member.path in wheels.from_index:
            if wheels.shipped.modules_called(member.path, missing):
                return Unknown(f"{member.name} has a module of that name inside, which it may put on sys.path")
        elif "." not in missing and (meant := misnamed(self._clean[member.path].contents, importer, name, names, None)):
            return meant
        if absent.owner is None and self._has_absent_extra(member.path, missing):
            return absent._replace(condition="It may come with an extra that is not installed.")
        return absent

    def has_metadata(self, distribution: str) -> bool | Unknown:
        is_installed = normalise(distribution) in self._wheels.member_names
        return is_installed or Unknown(f"it asks for the version of {distribution}, which was not found installed")

    @cached_property
    def _editable_in_doubt(self) -> str | None:
        members = self._wheels.distributions.values()
        return next((member.name for member in members if member.doubts and "editable" in member.installs), None)

    def _has_absent_extra(self, folder: str, module: str) -> bool:
        word = normalise(top_name(module))
        return any(
            (extra not in _FOR_DEVELOPERS or word in name) and name not in self._wheels.member_names
            for extra, requirements in self._wheels.distributions[folder].metadata.extras.items()
            for name in map(required_name, requirements)
        )
