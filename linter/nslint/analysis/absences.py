"""Why a clean install of a distribution lacks a module. The answer is None for an outside package's module."""

from __future__ import annotations

from functools import cache

from nslint.analysis.contents import InstallContents
from nslint.analysis.generated import Generated, is_made_by_protoc
from nslint.analysis.installation import FoundModule
from nslint.analysis.misnamed import is_meant_as_own, misnamed
from nslint.analysis.outside import absence_of_outside_package, condition_for, doubt_about_sibling
from nslint.analysis.problems import Absence, Cause, Unknown
from nslint.analysis.source_folders import unshipped_source
from nslint.model.distribution import Distribution
from nslint.model.names import lineage, normalise, parent_name, top_name
from nslint.model.paths import is_within
from nslint.pysource.conditions import ANY_PYTHON
from nslint.requirements.import_names import names_that_may_provide

Answer = Absence | Unknown | None


class Absences:
    def __init__(self, contents: InstallContents) -> None:
        self._contents = contents
        self._wheels = contents.wheels
        self._shipped = contents.wheels.shipped
        self._shown = contents.wheels.settings.viewpoint.path
        self._generated = Generated(contents.wheels)
        self.of_module = cache(self._of_module)
        self.doubt_about = cache(self._doubt_about)

    def of_import(self, name: str, missing: str, importer: FoundModule, names: tuple[str, ...]) -> Answer:
        """For `import NAME`, or `from NAME import NAMES`, in a module of the distribution."""
        answer = self.of_module(name, missing)
        if names and ("." in missing or self._shipped.holders(missing) or any(map(is_made_by_protoc, names))):
            answer = self._of_inner_module(name, missing, names) or answer
        if "." not in missing and not (isinstance(answer, Absence) and answer.cause is Cause.LEFT_OUT):
            answer = misnamed(self._contents, importer, name, names, answer)
        if isinstance(answer, Absence) and self._is_rewritten(importer, name):
            return Unknown("Polylith's `top-namespace` rewrites this import when it builds the wheel")
        return answer

    def of_entry_point(self, name: str, missing: str) -> Answer:
        """An import may be meant for any outside package. An entry point is mostly meant for the project's code."""
        answer = self.of_module(name, missing)
        if isinstance(answer, Absence) or self._shipped.holders(name) or not is_meant_as_own(self._contents, name):
            return answer
        distribution = self._contents.distribution
        if reason := self._generated.way_to_make(distribution, name):
            return Unknown(reason)
        source = unshipped_source(self._wheels, distribution, name)
        return Absence(Cause.LEFT_OUT if source else Cause.NOWHERE, name, missing, distribution.path, source or "")

    def _of_inner_module(self, package: str, missing: str, names: tuple[str, ...]) -> Answer:
        """In `from acme import core`, it is `acme.core` that tells which sibling is meant."""
        inner = (f"{package}.{name}" for name in names)
        answers = (
            self.of_module(name, missing) for name in inner if self._shipped.holders(name) or is_made_by_protoc(name)
        )
        return next(filter(None, answers), None)

    def _is_rewritten(self, importer: FoundModule, name: str) -> bool:
        """Whether borrowed code is put into a package of the project's, where the name is found too."""
        is_borrowed = not is_within(importer.module.origin or "", importer.distribution)
        rewritten = f"{top_name(importer.name)}.{top_name(name)}"
        is_predicted = not self._contents.distribution.is_installed
        return is_borrowed and is_predicted and self._shipped.holds(importer.distribution, rewritten)

    def _of_module(self, name: str, missing: str) -> Answer:
        """For `import NAME`, wherever the statement stands. `missing` is the part of the name that is not found."""
        absent = Absence(Cause.NOWHERE, name, missing)
        if "." in missing or missing in self._contents.names_in_checkout or self._shipped.holders(missing):
            if answer := self._left_out(absent):
                return answer
            if siblings := self._siblings_with(absent):
                return self._undeclared(absent, siblings)
        if "." in missing:
            return self._below_package(absent)
        return self._at_top_level(absent)

    def _doubt_about(self, folder: str) -> Unknown | None:
        """Why the files of a member may not be those that get installed."""
        member = self._wheels.distributions[folder]
        if folder != self._contents.folder and self._contents.install.wants_another_release(folder):
            return Unknown(
                f"{self._contents.distribution.name} requires another release of {member.name} than this one"
            )
        return None

    # The source exists

    def _left_out(self, absent: Absence) -> Answer:
        contents, parent = self._contents, parent_name(absent.missing)
        others = (*contents.holders(parent), *filter(contents.brings, self._wheels.emptied)) if parent else ()
        for folder in dict.fromkeys((contents.folder, *others)):
            owner = self._wheels.distributions[folder]
            source = unshipped_source(self._wheels, owner, absent.name)
            if source is None:
                continue
            if not parent and contents.has_requirement_named_for(absent.name, absent.missing):
                return None
            if not parent and self._is_supplied_by_users(owner, absent.missing):
                return Unknown(f"most projects that require {owner.name} have a module of that name, and may supply it")
            if owner.doubts or owner.is_empty:
                reason = f"{self._shown(source)} is not among the files that the wheel of {owner.name} is known to hold"
                return Unknown(reason, empty_wheel="" if owner.doubts else folder)
            return self.doubt_about(folder) or absent._replace(cause=Cause.LEFT_OUT, owner=folder, source=source)
        return None

    def _is_supplied_by_users(self, library: Distribution, name: str) -> bool:
        """Whether most of the siblings that require it have a top-level module of that name, as `config` may be."""
        folders = self._wheels.requirers.get(normalise(library.name), ())
        users = [self._wheels.distributions[folder] for folder in folders if folder in self._wheels.distributions]
        supplying = sum(
            self._shipped.holds(user.path, name) or unshipped_source(self._wheels, user, name) is not None
            for user in users
        )
        return supplying > 1 and 2 * supplying > len(users)

    # A sibling ships it

    def _siblings_with(self, absent: Absence) -> list[str]:
        """The siblings that ship the module, or else the one in whose own package it would lie."""
        shipped = self._shipped
        if holders := shipped.holders(absent.name):
            with_code = [file.distribution for file in shipped.files(absent.name)] or holders
            names = {normalise(step) for step in lineage(absent.name)}
            return [folder for folder in with_code if self._name_of(folder) in names] or list(with_code)
        for package in reversed(lineage(absent.name)[absent.missing.count(".") : -1]):
            if holders := shipped.holders(package):
                is_own = len(holders) == 1 and bool(shipped.files(package)) and not self._contents.is_shared(package)
                is_telling = "." in package or normalise(package) == self._name_of(holders[0])
                return list(holders) if is_own and is_telling else []
        return self._hosts_that_bind(absent.name) if absent.name == absent.missing else []

    def _hosts_that_bind(self, name: str) -> list[str]:
        """Where the install has only a folder of a package, the siblings whose `__init__.py` for it defines a name."""
        package, _, attribute = name.rpartition(".")
        inits = (file for file in self._shipped.files(package) if not self._contents.brings(file.distribution))
        codes = {init.distribution: self._wheels.reader.code(init.source) for init in inits}
        return [folder for folder, code in codes.items() if attribute in code.bindings(ANY_PYTHON).positions]

    def _undeclared(self, absent: Absence, siblings: list[str]) -> Answer:
        contents, sibling = self._contents, self._wheels.distributions[siblings[0]]
        is_named_for_it = normalise(sibling.name) in {normalise(step) for step in lineage(absent.name)}
        if not is_named_for_it and contents.has_requirement_named_for(absent.name, absent.missing):
            return None
        if len(set(map(self._name_of, siblings))) > 1:
            if not self._shipped.files(absent.name) and contents.relatives_of(top_name(absent.name)):
                return None  # a folder of a namespace, which those outside requirements fill as well
            return Unknown("several siblings ship it, and none of them is required")
        if not is_named_for_it and absent.missing in self._wheels.settings.application_names:
            return Unknown(f"{sibling.name} ships it, under a name that any application may have")
        if not contents.install.is_known:
            return Unknown(f"only a build can tell whether {contents.distribution.name} requires {sibling.name}")
        if not sibling.metadata.name_known and contents.install.outside:
            return Unknown(
                f"only a build can tell the name of the project in {self._shown(sibling.path)}, which has it"
            )
        if any(normalise(member.name) == normalise(sibling.name) for member in contents.install.members.values()):
            return Unknown(f"two distributions here are called {sibling.name}")
        if normalise(sibling.name) in (contents.all_from_outside or ()):
            return Unknown(f"an outside requirement brings a release of {sibling.name}", is_likely_to_work=True)
        return absent._replace(
            cause=Cause.SIBLING,
            owner=sibling.path,
            doubt=doubt_about_sibling(contents, sibling, absent.name),
            condition=condition_for(contents, sibling.name),
        )

    def _name_of(self, folder: str) -> str:
        return normalise(self._wheels.distributions[folder].name)

    # Nothing here has it

    def _below_package(self, absent: Absence) -> Answer:
        contents, name, missing = self._contents, absent.name, absent.missing
        package, _, last = missing.rpartition(".")
        owner, is_shared = contents.owner_of(missing), contents.is_shared(package)
        if contents.has_requirement_named_for(name, missing):
            return absence_of_outside_package(contents, absent)
        if is_shared and contents.relatives_of(top_name(name), last):
            return None  # as `apache-airflow-task-sdk` has `airflow.sdk`
        if owner is None and (not contents.is_self_contained or contents.has_unlisted_requirements):
            return self._in_open_namespace(absent)
        for folder in [owner] if owner else contents.install.members:
            if doubt := self.doubt_about(folder):
                return doubt
            member = self._wheels.distributions[folder]
            if reason := self._generated.way_to_make(member, name):
                gitignore = self._generated.excluding_gitignore(member, name) if owner else None
                return (
                    absent._replace(cause=Cause.IGNORED, owner=owner, source=gitignore)
                    if gitignore
                    else Unknown(reason)
                )
        if owner is None and (set_aside := self._set_aside_with(name)):
            return Unknown(f"{self._shown(set_aside)} ships it, and is not checked")
        portions = contents.relatives_of(package) if is_shared or normalise(package) in contents.outside_names else []
        doubt_sentence = f"Its requirement {portions[0]} may bring another part of {package}." if portions else ""
        return absent._replace(owner=owner, doubt=doubt_sentence)

    def _in_open_namespace(self, absent: Absence) -> Answer:
        """A package that anybody may fill. Its other portions are outside packages, unless a module here was one."""
        contents, package = self._contents, parent_name(absent.missing)
        if contents.unread_members:
            return Unknown(f"only a build can tell what {contents.unread_members[0]} ships")
        folders = (self._shipped.packages(holder).get(package, {}) for holder in contents.holders(package))
        has_loose_modules = any(modules.keys() - {"__init__"} for modules in folders)
        if contents.relatives_of(top_name(package)) and not has_loose_modules:
            return None
        return Unknown(f"no distribution here ships it, and one from outside may add it to {package}")

    def _at_top_level(self, absent: Absence) -> Answer:
        contents = self._contents
        if self._wheels.has_unread_distributions:
            providers = names_that_may_provide(absent.name)
            if unread := next((name for name in contents.unread_members if normalise(name) in providers), None):
                return Unknown(f"only a build can tell what {unread} ships")
        if normalise(absent.missing) in self._wheels.member_names and (answer := self._of_renamed_package(absent)):
            return answer
        return absence_of_outside_package(contents, absent)

    def _of_renamed_package(self, absent: Absence) -> Answer:
        """A member of the install bears the name of a package that it does not ship, and no other would."""
        contents = self._contents
        folders = (folder for folder in contents.install.members if self._name_of(folder) == normalise(absent.missing))
        member = self._wheels.distributions.get(next(folders, ""))
        if member is None or member.is_empty or contents.relatives_of(absent.missing):
            return None
        if reason := self._generated.way_to_make(member, absent.name):
            return Unknown(reason)
        return self.doubt_about(member.path) or absent._replace(owner=member.path)

    def _set_aside_with(self, name: str) -> str | None:
        paths = [name.replace(".", "/") + ending for ending in (".py", "/__init__.py")]
        others = (member for member in self._wheels.repository.distributions if member.set_aside)
        return next((member.path for member in others if any(path in member.files for path in paths)), None)
