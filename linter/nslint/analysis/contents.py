"""What a clean install of one distribution holds, and what may come into it from outside the repository."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache, cached_property, partial

from nslint.analysis.shipped import ShippedModule
from nslint.analysis.wheels import Wheels
from nslint.discovery.signs import without_comments
from nslint.model.names import lineage, normalise, top_name
from nslint.model.paths import ancestors, prefix
from nslint.requirements.clean_install import CleanInstall
from nslint.requirements.import_names import names_that_may_provide


class InstallContents:
    def __init__(self, wheels: Wheels, folder: str) -> None:
        self.wheels = wheels
        self.folder = folder
        self.distribution = wheels.distributions[folder]
        self._shipped = wheels.shipped
        self.brings = cache(partial(wheels.requirements.brings, folder))  # whether it installs the sibling in a folder

    @cached_property
    def install(self) -> CleanInstall:
        return self.wheels.requirements.clean_install([self.folder])

    @cached_property
    def with_extras(self) -> CleanInstall:
        return self.wheels.requirements.clean_install([self.folder], with_extras=True)

    # What it holds

    def holders(self, name: str) -> list[str]:
        """The installed distributions that have a module or a folder of this name."""
        return [holder for holder in self._shipped.holders(name) if self.brings(holder)]

    def holds(self, name: str) -> bool:
        holders = self._shipped.holders(name)
        if self._shipped.holds(self.folder, name) or any(map(self.brings, holders)):
            return True
        return bool(holders) and self._may_bring_any(name)

    def _may_bring_any(self, name: str) -> bool:
        """Whether only a build can tell the requirements, so that the sibling which has a name may be among them."""
        is_known = self.wheels.requirements.are_known(self.folder)
        return not is_known and top_name(name) not in self.wheels.settings.application_names

    def file(self, name: str) -> ShippedModule | None:
        """The file that runs for an import name. Where wheels write over one another's, that with the most to lose."""
        shipped = self._shipped.files(name)
        if len(shipped) < 2:
            return (
                shipped[0] if shipped and (self.brings(shipped[0].distribution) or self._may_bring_any(name)) else None
            )
        files = self.wheels.files_brought(self.folder, name)
        if len(files) < 2:
            return files[0] if files else None
        read = self.wheels.sources.read
        return max(files, key=lambda file: (len(read(file.source) or b""), file.distribution == self.folder))

    def first_missing(self, name: str) -> str:
        """For an absent module, the outermost part of its name that is absent."""
        return next((step for step in lineage(name) if not self.holds(step)), name)

    def is_shared(self, package: str) -> bool:
        """Whether distributions fill a package together, so that some of it may lie in another repository."""
        wheels, init = self.wheels, self.file(package)
        if package in wheels.namespaces or len(self.holders(package)) > 1:
            return True
        if init and wheels.sources.effect(init.source) != "plain":
            return True
        if len(self._shipped.holders(package)) < 2:
            return False
        # Two services can each have a package `app`. A shared package has no code, and gives its portions their names.
        is_in_name = f"-{normalise(top_name(package))}-" in f"-{normalise(self.distribution.name)}-"
        return init is None or (is_in_name and not wheels.sources.code(init.source).matters)

    def owner_of(self, missing: str) -> str | None:
        """The distribution in whose own package a name would lie, so that no other is expected to supply it."""
        for package in reversed(lineage(missing)[:-1]):
            init = self.file(package)
            namesakes = [holder for holder in self.holders(package) if self._bears_name(holder, package)]
            if self.is_shared(package):
                is_host = init is not None and self.wheels.sources.code(init.source).substance == "code"
                return init.distribution if init and is_host else next(iter(namesakes), None)
            if init or namesakes:
                return init.distribution if init else namesakes[0]
        return None

    def _bears_name(self, folder: str, package: str) -> bool:
        return normalise(self.wheels.distributions[folder].name) == normalise(package)

    def folders_around(self, name: str) -> list[str]:
        """The folders of this name in the project's own folder, and in those above it."""
        return [prefix(above) + name for above, folders in self._folders_above.items() if name in folders]

    @cached_property
    def _folders_above(self) -> dict[str, frozenset[str]]:
        return {above: self.wheels.tree.listdir(above).folders for above in (self.folder, *ancestors(self.folder))}

    @cached_property
    def names_in_checkout(self) -> set[str]:
        """The top-level names that import where the project's tests run, shipped or not."""
        roots = self.distribution.source_roots
        listings = [self.wheels.tree.listdir(root) for root in roots]
        names = {name.removesuffix(".py") for files, folders in listings for name in files | folders}
        return names.union(self.wheels.tree.listdir(self.folder).folders, *(root.split("/") for root in roots))

    @cached_property
    def maybe_bundled(self) -> dict[str, str]:
        """The packages that the build may copy into the wheel from elsewhere, each with the file that shows it."""
        tree, pyproject = self.wheels.tree, self.wheels.repository.pyprojects.get(self.folder)
        patterns = (pyproject.peek(list, "tool", "maturin", "include") if pyproject else None) or ()
        files = {text.partition("/")[0]: self.distribution.project_file for text in patterns if isinstance(text, str)}
        for script in {doubt.path for doubt in self.distribution.doubts if doubt.path.endswith(".py")}:
            if "copytree" in (code := without_comments(tree, script)):
                files |= dict.fromkeys(re.findall(r"""["'](\w+)["'/]""", code), script)
        return {name: file for name, file in files.items() if not self._shipped.holds(self.folder, name)}

    # What lies outside the repository

    @cached_property
    def unread_members(self) -> list[str]:
        """The names of the distributions in the install, with any extra, of which only a build can tell the files."""
        members = self.with_extras.members.values()
        return [member.name for member in members if member.doubts or member.path not in self.wheels.distributions]

    @cached_property
    def is_self_contained(self) -> bool:
        """Whether all that the distribution may bring, with any extra, is in sight."""
        return self.with_extras.is_known and not self.unread_members and not self.with_extras.outside

    @property
    def has_unlisted_requirements(self) -> bool:
        return bool(self.wheels.roles.unlisted_requirements(self.folder))

    @cached_property
    def all_from_outside(self) -> frozenset[str] | None:
        """The names of all that outside requirements bring, however indirectly. None where no lock file tells."""
        if not self.install.outside:
            return frozenset()
        return self.wheels.locks.brought_by(self.folder, self.install.outside)

    def has_requirement_named_for(self, name: str, missing: str) -> bool:
        """Whether an outside requirement, of any extra, is named for the part of a module's name that is missing."""
        candidates = names_that_may_provide(name)
        if "." in missing:  # `pytest` is not named for `pytest.acme`
            candidates -= names_that_may_provide(missing.rpartition(".")[0])
        return not candidates.isdisjoint(self.outside_names)

    def relatives_of(self, *words: str, among: Iterable[str] | None = None) -> list[str]:
        """The outside requirements whose names hold all of these words, as `azure-core` holds `azure`."""
        parts = [f"-{normalise(word).strip('-')}-" for word in words]
        names = self.outside_names if among is None else among
        return sorted(name for name in names if all(part in f"-{name}-" for part in parts))

    @cached_property
    def outside_names(self) -> set[str]:
        return self.with_extras.outside_names
